// The commands that show the device's condition.
import { formatTime, localTime, timeOf } from "../clock.ts";
import { enabledChildrenOf } from "../configuration.ts";
import type { Firewall } from "../firewall.ts";
import { answers, expandAddresses } from "../traffic/matching.ts";
import { type Command, numberOption, type Reply, table } from "./command.ts";

const STARTED_AT = Date.now();
const DAY_SECONDS = 86_400;
const UNKNOWN_LAYOUT = ["State dump, format 7", "0x1f 0x00 0x2a"];

/** A command whose layout the `statusLayouts` switch can take away. */
function laidOut(command: Command): Command {
  return {
    ...command,
    run: (cli, args) =>
      cli.firewall.quirks.statusLayouts === "unknown" && !args.options.has("sync")
        ? UNKNOWN_LAYOUT
        : command.run(cli, args),
  };
}

function describeTime({ running, condition, quirks }: Firewall): string {
  const { text, standard, summer } = localTime(running, timeOf(condition));
  if (quirks.clockZone === "hidden") return text;
  const minutes = quirks.clockZone === "standard" ? standard : standard + summer;
  return `${text} (UTC${minutes < 0 ? "-" : "+"}${formatTime(Math.abs(minutes) * 60_000).slice(11, 16)})`;
}

function synchronise({ condition }: Firewall): Reply {
  const [local, difference] = [timeOf(condition), condition.clockOffsetMs];
  condition.clockOffsetMs = 0;
  const lines = [
    "Attempting to synchronize system time...",
    "",
    `Server time: ${formatTime(local - difference)} (UTC+00:00)`,
    `Local time: ${formatTime(local)} (UTC+00:00) (diff: ${Math.round(difference / 1000)})`,
    "",
    "Local time successfully changed to server time.",
  ];
  return { lines, asynchronous: true };
}

/** A tunnel is up if its peer is one host that answers. The inactive node of a pair has none. */
function establishedTunnels({ running, membership }: Firewall): string[][] {
  return (membership().active ? enabledChildrenOf(running, "IPsecTunnel") : []).flatMap(({ properties }) => {
    const [local = "", remote = "", peer = ""] = ["LocalNetwork", "RemoteNetwork", "RemoteEndpoint"].map(
      (name) => expandAddresses(running, properties[name])[0],
    );
    return /^[^/-]+$/.test(peer) && answers(peer) ? [[properties.Name ?? "", local, remote, peer]] : [];
  });
}

export const VITALS: Record<string, Command> = {
  about: laidOut({
    summary: "Show the firmware version.",
    run: ({ firewall }) => [
      `Clavister cOS Core ${firewall.condition.firmware} (simulated)`,
      "Build: pi-clavister simulator",
    ],
  }),
  stats: laidOut({
    summary: "Show general statistics.",
    run({ firewall: { condition } }): string[] {
      const { uptimeSeconds, cpuPercent, connections, clockStandsAt = STARTED_AT } = condition;
      return [
        `Uptime             : ${Math.floor(uptimeSeconds / DAY_SECONDS)} days, ${formatTime(uptimeSeconds * 1000).slice(11)}`,
        `Last Event         : ${formatTime(clockStandsAt - uptimeSeconds * 1000)}: Restart`,
        `CPU Load           : ${cpuPercent}%, 1%`,
        `Connections        : ${connections} out of 256000`,
        "Fragments          : 0 out of 1024 (0 lingering)",
        "Buffers allocated  : 20000",
        "Buffers memory     : 20000 x 2652 = 51796 KB",
        "Buffer usage       : 3%",
        "Fragbufs allocated : 32",
      ];
    },
  }),
  ha: laidOut({
    summary: "Show the high availability status.",
    run({ firewall }): string[] {
      if (enabledChildrenOf(firewall.running, "HighAvailability")[0]?.properties.Enabled !== "Yes")
        return ["This device is a standalone system (HA not configured)"];
      const { master, active, peerAlive } = firewall.membership();
      return [
        `This device is a HA ${master ? "MASTER" : "SLAVE"}`,
        `This device is currently ${active ? "ACTIVE (will" : "INACTIVE (won't"} forward traffic)`,
        `This device has been ${active ? "active" : "inactive"}: ${firewall.condition.uptimeSeconds} sec`,
        `HA cluster peer is ${peerAlive ? "ALIVE" : "DEAD"}`,
      ];
    },
  }),
  time: laidOut({
    summary: "Show or synchronise the clock.",
    usage: "[-sync] [-force]",
    writes: (options) => options.has("sync"),
    run: ({ firewall }, { options }) =>
      options.has("sync") ? synchronise(firewall) : [`System time is ${describeTime(firewall)}`],
  }),
  license: laidOut({
    summary: "Show the licence.",
    usage: "[-show]",
    run: ({ firewall: { condition } }) => [
      "Registration key : 0000-1111-2222-3333",
      "Issued date      : 2020-01-01",
      `Expiration date  : ${condition.licenceEnds}`,
      `Status           : ${condition.licenceState}`,
    ],
  }),
  ipsecstats: laidOut({
    summary: "Show the established IPsec tunnels.",
    usage: "[-u] [-verbose] [-num=<n>]",
    run({ firewall }, { options }): string[] {
      const rows = establishedTunnels(firewall);
      const most = numberOption(options, "num", 20, 100_000);
      return [
        "--- IPsec SAs:",
        "Displaying one line per SA-bundle",
        ...table(["VPN Tunnel", "Local net", "Remote net", "Remote GW"], rows.slice(0, most)),
        ...(rows.length > most ? [`(${rows.length - most} more)`] : []),
      ];
    },
  }),
};
