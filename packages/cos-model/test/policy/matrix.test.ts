import { startSimulator } from "@pi-clavister/cos-simulator";
import { propertyOptions, SITES } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Policy, readConfiguration } from "../../src/index.ts";

const triplesOf = (policy) => {
  const names = new Map(policy.inventory().rules.map(({ index, name }) => [index, name]));
  return policy
    .matrix()
    .cells.flatMap(({ from, to, rules }) => rules.map((index) => `${from} ${to} ${names.get(index)}`));
};

test.each(Object.entries(SITES))(
  "on the site %s, the matrix has each connection that the simulator opens",
  async (_, site) => {
    await using simulator = await startSimulator({ configuration: site.configuration });
    const policy = new Policy(readConfiguration(simulator.committedXml));
    const rules = new Set(policy.inventory().rules.map(({ name }) => name));
    const opened = site.flows.flatMap(({ inInterface, source, destination, service }) => {
      const [protocol, port] = service.toUpperCase().split("/");
      const packet = {
        sourceInterface: inInterface,
        sourceIp: source,
        destinationIp: destination,
        protocol,
        destinationPort: Number(port ?? 0),
      };
      const [, rule, to] = /conn_open.* rule=(\S+).* conndestif=(\S+)/.exec(simulator.send(packet)[0] ?? "") ?? [];
      return rules.has(rule) ? `${inInterface} ${to} ${rule}` : [];
    });
    expect(opened.length).toBeGreaterThan(0);
    expect(triplesOf(policy)).toEqual(expect.arrayContaining([...new Set(opened)]));
  },
);

test("the matrix equals a trial of every kind of packet", async () => {
  const NETS = [0, 1, 2];
  const end = fc.record({ net: fc.constantFrom(...NETS, "any"), half: fc.constantFrom("both", 0, 1) });
  const rule = fc.record({ from: end, to: end, ports: fc.constantFrom([1], [2], [1, 2]), allows: fc.boolean() });
  const halves = NETS.flatMap((net) => [0, 1].map((half) => ({ net, half })));
  const holds = ({ net, half }, at) => [at.net, "any"].includes(net) && [at.half, "both"].includes(half);
  const addressesOf = (side) =>
    halves
      .filter((at) => holds(side, at))
      .map(({ net, half }) => `10.0.${net}.${half + 10}`)
      .join();
  await fc.assert(
    fc.property(fc.array(rule, { maxLength: 10 }), (rules) => {
      const xml = [
        ...NETS.map((net) => `<Ethernet Name="if${net}" IP="10.0.${net}.1" Network="10.0.${net}.0/24" />`),
        ...rules.flatMap(({ from, to, ports, allows }, at) => [
          `<ServiceTCPUDP Name="s${at}" DestinationPorts="${ports}" />`,
          `<IPPolicy Name="r${at}" Action="${allows ? "Allow" : "Deny"}" SourceInterface="any" SourceNetwork="${addressesOf(from)}" DestinationInterface="any" DestinationNetwork="${addressesOf(to)}" Service="s${at}" />`,
        ]),
      ];
      const tried = halves.flatMap((from) =>
        halves.flatMap((to) =>
          [1, 2].flatMap((port) => {
            const at = rules.findIndex(
              (each) => holds(each.from, from) && holds(each.to, to) && each.ports.includes(port),
            );
            return rules[at]?.allows ? `if${from.net} if${to.net} r${at}` : [];
          }),
        ),
      );
      const policy = new Policy(readConfiguration(`<SecurityGateway>${xml.join("")}</SecurityGateway>`));
      expect(triplesOf(policy).sort()).toEqual([...new Set(tried)].sort());
    }),
    propertyOptions(12, 60),
  );
});

test("a cell that rests on a condition says so, and on which", () => {
  const xml = `<SecurityGateway>
    <Ethernet Name="lan" IP="10.0.0.1" Network="10.0.0.0/24" />
    <Ethernet Name="wan" IP="203.0.113.2" Network="203.0.113.0/24" DefaultGateway="203.0.113.1" />
    <OSPFProcess Name="p" />
    <FQDNAddress Name="shop" Address="shop.example.com" />
    <IPPolicy Name="in" SourceInterface="wan" SourceNetwork="all-nets" DestinationInterface="core" DestinationNetwork="203.0.113.2"
      Service="all_services" DestAddressTranslation="SAT" DestAddressAction="SingleIP" DestNewIP="shop" />
  </SecurityGateway>`;
  const { cells, dependsOn } = new Policy(readConfiguration(xml)).matrix();
  const cell = (from, to) => cells.find((each) => each.from === from && each.to === to);
  expect(cell("wan", "lan")).toMatchObject({ rules: ["1"], conditional: ["1"] });
  expect(cell("lan", "core")).toMatchObject({ own: ["OSPFProcess p"], conditional: ["OSPFProcess p"] });
  expect(dependsOn).toEqual(["whether p takes it ahead of the rules", "where shop lies"]);
});
