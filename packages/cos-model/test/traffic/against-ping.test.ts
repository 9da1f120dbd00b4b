// Two simulators walk through the same random edits, one a step behind the other.
import { startSimulator } from "@pi-clavister/cos-simulator";
import { LEASED_IP, propertyOptions, SITES, SITES_TIME } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareTraffic, readConfiguration } from "../../src/index.ts";
import { formatAddress, parseAddress, parseNetwork } from "../../src/sets/addresses.ts";
import { has } from "../../src/sets/ranges.ts";
import { filter, NAT } from "./office.ts";

const now = new Date(2026, 0, 8, 12, 45);
/** One host behind each port, which no edit moves. */
const BYSTANDERS = ["198.51.100.200", "192.168.1.77", "172.16.0.77", "127.0.1.77"];
/** The simulator's first line never fails, so little gets in by this one. */
const STANDBY = "wan2";
const PORTS = [22, 25, 53, 80, 443, 500, 2222, 3389, 8003];
const SERVICES = ["icmp", ...PORTS.flatMap((port) => [`tcp/${port}`, `udp/${port}`])];

/** Each takes a function that picks one of a list, and the names in the site. */
const EDITS = [
  (_, { rule }) => inRules(`set ${rule} -disable`),
  (_, { rule }) => inRules(`set ${rule} Index=1`),
  (pick, { policy }) => inRules(`set ${policy} Service=${pick(["https", "ssh", "all_services"])}`),
  (_, { rule }) => inRules(`set ${rule} SourceInterface=any`),
  (pick, { policy }) => inRules(`set ${policy} SourceAddressTranslation=${pick(["None", "NAT"])}`),
  (pick, { policy }) => inRules(`set ${policy} ${forwardTo(pick)}`),
  (pick, { from, to }) =>
    inRules(
      `add IPPolicy Index=1 ${filter(from, to, pick(["https", "all_services"]))} ${pick(["", NAT, "Action=Deny", forwardTo(pick)])} Name=new`,
    ),
  (pick, { from }) =>
    inRules(
      `add IPRule Index=1 Action=SAT SATTranslateToIP=192.168.1.50 SATTranslateToPort=8000 ${filter(from, "any all-nets", pick(["https", "ssh"]))} Name=new`,
    ),
  (pick) => [`set IP4Address web_server Address=${pick(["172.16.0.11", "192.168.1.50", "10.20.0.30"])}`],
  (pick) => [`set IP4Address lan_net Address=${pick(["192.168.1.0/25", "192.168.0.0/23"])}`],
  (pick) => [
    "cc RoutingTable main",
    `add Route Interface=${pick(["lan", "dmz"])} Network=${pick(["10.20.0.0/25", "198.51.100.0/28", "172.16.0.8/29"])} Metric=${pick([3, 4, 5])}`,
    "cc",
  ],
  (pick) => [
    `add Access Action=${pick(["Drop", "Accept"])} Interface=${pick(["lan", "dmz"])} Network=lan_net Name=new`,
  ],
  (pick) => [`set RemoteMgmtSSH ssh_mgmt Interface=${pick(["any", "dmz"])} Network=all-nets`],
];
const inRules = (line) => ["cc IPRuleSet main", line, "cc"];
const forwardTo = (pick) =>
  `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=${pick(["192.168.1.50", "172.16.0.25"])} DestPortAction=SinglePort DestNewSinglePort=3389`;

/** `deny`, or the leaving interface and the translated ends. */
function outcomeIn(simulator, { inInterface, source, destination, service }) {
  const [protocol, port] = service.split("/");
  const options = port ? `-${protocol} -port=${port}` : "";
  const output = simulator.console([`ping ${destination} -srcif=${inInterface} -srcip=${source} ${options} -verbose`]);
  if (!output.includes("allowed") || output.includes("DROPPED")) return "deny";
  const [from = source, to = destination] = ["source", "destination"].map(
    (side) => output.match(`${side} translated to (\\S+)`)?.[1],
  );
  const [address, newPort = port] = to.includes(".") ? to.split(":") : [to];
  // The route that ping prints is that of the untranslated destination.
  const table = output.match(/PBR table "(\w+)"/)[1];
  const routed = address === destination ? output : simulator.console([`ping ${address} -pbr=${table} -verbose`]);
  return `by ${routed.match(/ via (\w+)/)[1]} from ${from} to ${address} ${port && newPort}`;
}

const itemsIn = (field) =>
  field
    .replace(/^any6?( except )?/, "")
    .split(",")
    .filter(Boolean);
const holds = (field, isIn) => field.startsWith("any") !== itemsIn(field).some(isIn);
const holdsAddress = (field, address) =>
  (!field.startsWith("any") || field.startsWith("any6") === address.includes(":")) &&
  holds(field, (item) => has(parseNetwork(item), parseAddress(address)));

function holdsService(field, service) {
  const [protocol, port = 8] = service.split("/");
  return holds(field, (item) => {
    const [name, span = "0-65535"] = item.split("/");
    const [first, last = first] = span.split("-").map(Number);
    const number = name === "proto" ? { icmp: 1, tcp: 6, udp: 17 }[protocol] : Number(port);
    return (name === "proto" || name === protocol) && first <= number && number <= last;
  });
}

const liesIn = (change, { inInterface, source, destination, service }) =>
  ["any", inInterface].includes(change.interface) &&
  (!change.leasedTo || destination === LEASED_IP) &&
  holdsAddress(change.source, source) &&
  holdsAddress(change.destination, destination) &&
  holdsService(change.service, service);

/** The packets that ping can send, among the site's own and those at the edges of the change. */
function packetsIn(change, { interfaces, hosts }) {
  const addresses = (field) =>
    [...itemsIn(field).flatMap((item) => parseNetwork(item).map((edge) => formatAddress(edge))), ...hosts].filter(
      (address) => holdsAddress(field, address),
    );
  const named = itemsIn(change.service).flatMap((item) => item.match(/^(tcp|udp)\/[1-9]\d*/)?.[0] ?? []);
  const service = [...named, ...SERVICES].find((each) => holdsService(change.service, each));
  const destinations = change.leasedTo ? [LEASED_IP] : addresses(change.destination).slice(0, 3);
  return (!service ? [] : change.interface === "any" ? interfaces : [change.interface]).flatMap((inInterface) =>
    addresses(change.source).flatMap((source) =>
      destinations.map((destination) => ({ inInterface, source, destination, service })),
    ),
  );
}

const { seed, numRuns } = propertyOptions(6);

test.each(Object.entries(SITES))(
  "on %s, the listed changes are those that ping sees",
  { timeout: 3_600_000 },
  async (name, site) => {
    const numbers = await fc.sample(fc.noBias(fc.nat()), {
      seed: seed + Object.keys(SITES).indexOf(name),
      numRuns: 400 * numRuns,
    });
    const pick = (list) => list[numbers.pop() % list.length];
    await using old = await startSimulator({ condition: SITES_TIME, configuration: site.configuration });
    await using current = await startSimulator({ condition: SITES_TIME, configuration: site.configuration });
    const interfaces = [...new Set(site.flows.map(({ inInterface }) => inInterface))];
    const hosts = [...new Set(site.flows.flatMap(({ source, destination }) => [source, destination])), ...BYSTANDERS];
    const rules = site.configuration.flatMap(
      (line) =>
        line
          .match(/^add (IPPolicy|IPRule) Name=(\w+)/)
          ?.slice(1)
          .join(" ") ?? [],
    );
    const history = [];
    let seen = 0;
    for (let step = 0; step < numRuns; step++) {
      const edit = pick(EDITS)(pick, {
        rule: pick(rules),
        policy: pick(rules.filter((rule) => rule.startsWith("IPPolicy"))),
        from: `${pick(["any", ...interfaces])} ${pick(["all-nets", "all-nets", "lan_net"])}`,
        to: `${pick(["any", "core", ...interfaces])} ${pick(["all-nets", "all-nets", "web_server"])}`,
      }).map((line) => line.replace("Name=new", `Name=new${step}`));
      history.push(...edit);
      current.commitAlone(edit);
      const [before, after] = [old, current].map(({ committedXml }) => readConfiguration(committedXml));
      const traffic = compareTraffic(before, after, { now });
      const outcomesOf = (packet) => [old, current].map((simulator) => outcomeIn(simulator, packet));
      const kindOf = ([was, is]) =>
        was === is ? "same" : was === "deny" ? "opens" : is === "deny" ? "closes" : "redirects";
      const about = (subject) => `${JSON.stringify(subject)} after\n${history.join("\n")}\n`;

      const mixed = Array.from({ length: 25 }, () => {
        const { inInterface, source } = pick(site.flows);
        const destination = pick(hosts.filter((host) => host.includes(":") === source.includes(":")));
        return { inInterface, source, destination, service: pick(site.flows).service };
      });
      for (const packet of [...site.flows, ...mixed]) {
        const outcomes = outcomesOf(packet);
        const kind = kindOf(outcomes);
        if (kind === "same") continue;
        const listed = [...traffic[kind], ...traffic.unknown.filter(({ direction }) => direction === kind)];
        expect(
          listed.some((change) => liesIn(change, packet)),
          about({ packet, outcomes }),
        ).toBe(true);
        seen++;
      }
      // What depends on a condition need not differ under the one that holds in the simulator.
      for (const kind of ["opens", "closes", "redirects"])
        for (const change of traffic[kind].filter(
          (each) => !each.dependsOn && !each.when && each.interface !== STANDBY,
        )) {
          const packets = packetsIn(change, { interfaces, hosts });
          const differs = (packet) => kindOf(outcomesOf(packet)) === kind;
          if (packets.length > 0) expect(packets.some(differs), about(change)).toBe(true);
        }
      old.commitAlone(edit);
    }
    expect(seen).toBeGreaterThan(0);
  },
);
