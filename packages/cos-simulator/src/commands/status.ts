import { Refusal } from "../command-line.ts";
import { childrenOf, resolve } from "../configuration.ts";
import { type Command, table } from "./command.ts";

/** A command whose output never changes, so that tests can compare it across runs. */
function fixed(summary: string, output: string, usage?: string): Command {
  return { summary, usage, run: () => output.split("\n") };
}

export const STATUS: Record<string, Command> = {
  cfglog: fixed("Show the log of the last reconfiguration.", "Configuration done"),
  dconsole: fixed("Show the diagnostic console.", "2026-01-05 08:30:00 System started"),
  blacklist: fixed(
    "Show the blacklist.",
    "The blacklist is empty.",
    "[-show] [-black] [-white] [-dynamic] [-listtime] [-creationtime] [-info] [-all]",
  ),
  neighborcache: fixed("Show the neighbours.", "Contents of Active Neighbor Cache [Active:0]"),
  hwm: fixed("Show the hardware sensors.", "No sensors are configured.", "[-all] [-verbose]"),
  ipsectunnels: {
    summary: "Show the configured IPsec tunnels.",
    usage: "[-num=<n>]",
    run: ({ firewall }) =>
      table(
        ["No", "Name", "Local Net", "Remote Net", "Remote GW"],
        childrenOf(firewall.running, "IPsecTunnel").map(({ properties }, index) => [
          `${index + 1}`,
          ...["Name", "LocalNetwork", "RemoteNetwork", "RemoteEndpoint"].map((name) => properties[name] ?? ""),
        ]),
      ),
  },
  ls: {
    summary: "List the files that SCP can reach.",
    usage: "[<Directory>]",
    run({ firewall }, { words: [directory] }): string[] {
      if (directory === undefined) return ["config.bak", "script/"];
      if (!/^script\/?$/.test(directory)) throw new Refusal(`Directory "${directory}" not found`);
      return [...firewall.scripts.keys()];
    },
  },
  echo: { summary: "Print text.", usage: "[<Text>]...", run: (_cli, { words }) => [words.join(" ")] },
  ifstat: {
    summary: "Show the state of the Ethernet interfaces.",
    usage: "[<Interface>]",
    run({ firewall: { running } }, { words: [name] }): string[] {
      const link = "1000 Mbps Full Duplex";
      if (name === undefined) {
        const rows = childrenOf(running, "Ethernet").map(({ properties }) => [properties.Name ?? "", link]);
        return table(["Iface", "Link Status"], rows);
      }
      if (!resolve(running, ["Ethernet"], name)) throw new Refusal(`Interface "${name}" not found`);
      return [
        `Iface ${name}`,
        '  Media        : "Autonegotiated"',
        `  Link Status  : ${link}`,
        "  Receive Mode : Normal",
      ];
    },
  },
  sessionmanager: {
    summary: "Show this management session.",
    usage: "[-list]",
    run: ({ firewall, username, administrator, via }) =>
      table(
        ["User", "Database", "IP", "Type", "Mode", "Access"],
        [[username, "AdminUsers", firewall.clientAddress, via, "console", administrator ? "admin" : "audit"]],
      ),
  },
  userauth: {
    summary: "Show authenticated users.",
    usage: "[-list] [-num=<n>] [-privilege] [-verbose]",
    details: `
Lists the users who have logged in through an authentication rule.
Administrators of the firewall itself are not included.

Options:
  -list
      List the users, with their address and interface.
      This is the default.

  -num=<n>
      Show at most this many users.

  -privilege
      List the groups that rules refer to.

  -verbose
      Also show how long each login has left.

Notes:
  A user leaves the list when the idle timeout or the session
  timeout runs out, whichever comes first.

  Users of a local database are edited in its context.

See also: cc, show`,
    run: () => table(["Login", "IP Address", "Iface", "Privileges"], [["guest1", "192.168.1.120", "lan", "guests"]]),
  },
};
