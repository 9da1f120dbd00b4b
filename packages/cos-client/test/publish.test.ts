import { LEASED_IP, propertyOptions, SITES, sampled } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { filter, forwardTo, ipRule, policy } from "../../test-kit/src/sites/office.ts";
import { startIntentRig } from "./intent-rig.ts";
import { packetOf } from "./site-packet.ts";

const WAN_IP = "203.0.113.2";
const STRANGER = "8.8.4.4";
const HOST = "172.16.0.77";
const ENTRANCES = {
  dhcp: [["wan", LEASED_IP]],
  pppoe: [["dsl", LEASED_IP]],
  twoLines: [
    ["wan", WAN_IP],
    ["wan2", "192.0.2.2"],
  ],
};

const start = (site, objects = [], rules = []) =>
  startIntentRig({ configuration: [...SITES[site].configuration, ...objects, "cc IPRuleSet main", ...rules, "cc"] });
const publish = (rig, service, more = {}) => rig.intend({ kind: "publish", host: HOST, services: [service], ...more });
const knock = (rig, port, source = STRANGER, destination = WAN_IP) =>
  rig.ping({ source, destination, inInterface: "wan", protocol: "tcp", port });

test.each(sampled(Object.keys(SITES)))(
  "on %s, a random forward delivers its packets and moves no others",
  async (site) => {
    const requests = fc.record({
      host: fc.constantFrom(HOST, "172.16.0.10", "192.168.1.20"),
      protocol: fc.constantFrom("tcp", "udp"),
      port: fc.integer({ min: 10_000, max: 20_000 }),
      shift: fc.constantFrom(0, -9000, 7),
      width: fc.constantFrom(0, 3),
      sources: fc.constantFrom(undefined, ["8.8.4.0/24"], [STRANGER, "1.1.1.1"]),
    });
    const property = fc.asyncProperty(requests, async ({ host, protocol, port, shift, width, sources }) => {
      await using rig = await start(site);
      const exported = await rig.exported();
      const ports = (from) => [`${protocol}/${from}${width ? `-${from + width}` : ""}`];
      const intent = { kind: "publish", host, services: ports(port + shift), as: ports(port), sources };
      const probes = (ENTRANCES[site] ?? [["wan", WAN_IP]]).flatMap(([inInterface, destination]) =>
        [STRANGER, "9.9.9.9"].flatMap((source) =>
          ["tcp", "udp"].flatMap((protocol) =>
            [port - 1, port, port + width, port + width + 1].map((port) => ({
              source,
              destination,
              inInterface,
              protocol,
              port,
            })),
          ),
        ),
      );
      const isAsked = (probe) =>
        probe.protocol === protocol &&
        probe.port >= port &&
        probe.port <= port + width &&
        (!sources || probe.source === STRANGER);
      const others = [...probes.filter((probe) => !isAsked(probe)), ...SITES[site].flows.map(packetOf)];
      const before = others.map(rig.ping);

      const result = await rig.intend(intent, { message: 'x" Action=Deny {{env:HOME}}' });
      expect(result.status).toBe("committed");
      for (const probe of probes.filter(isAsked))
        expect(rig.ping(probe)).toMatchObject({
          verdict: "allow",
          from: undefined,
          to: shift ? `${host}:${probe.port + shift}` : host,
        });
      expect(others.map(rig.ping)).toEqual(before);
      expect((await rig.intend(intent)).status).toBe("unchanged");
      await rig.revert(1);
      expect(await rig.exported()).toBe(exported);
    });
    await fc.assert(property, { ...propertyOptions(1, 3), endOnFailure: true });
  },
);

test.each([
  ["portForwards", "tcp/443", {}, /forward web_in uses that port: \S+ 203.0.113.2 tcp\/443/],
  ["portForwards", "tcp/8000-8002", {}, /forward cameras_sat uses/],
  ["portForwards", "tcp/2222", {}, /forward ssh_in uses/],
  ["portForwards", "tcp/22", { host: "web_server", as: ["tcp/2222"] }, /under a condition, the country/],
  ["dhcp", "tcp/443", {}, /forward web_in uses/],
  ["pppoe", "tcp/8443", {}, /SSLVPNInterface ssl_vpn uses/],
  ["siteToSite", "udp/500", {}, /IPsecTunnel \w+ uses/],
  ["static", "tcp/80", { address: "203.0.113.5" }, /Interface=core Network=203.0.113.5 ProxyARPInterfaces=wan/],
  ["static", "tcp/80", { address: "lan_ip" }, /not one outside address/],
  ["static", "tcp/80", { sources: ["lan_net"] }, /no IPv4 source on the internet/],
  ["static", "tcp/80", { as: ["udp/80"] }, /same protocol and size/],
  ["static", "tcp/80", { as: ["tcp/80-81"] }, /same protocol and size/],
  ["static", "tcp/80", { host: "dmz_net" }, /not one IPv4 host/],
  ["static", "tcp/80", { host: "lan_ip" }, /firewall's own/],
  ["static", "tcp/80", { host: "8.8.8.8" }, /no route inwards/],
])("on %s, %s with %j is refused", async (site, service, more, reason) => {
  await using rig = await start(site);
  await expect(publish(rig, service, more)).rejects.toMatchObject({
    code: "plan-refused",
    message: expect.stringMatching(reason),
  });
});

test("management keeps its port only from the sources that it serves", async () => {
  await using rig = await start("static", [
    "add RemoteMgmtSSH outside Interface=wan Network=1.1.1.1 LocalUserDatabase=AdminUsers",
  ]);
  await expect(publish(rig, "tcp/22")).rejects.toThrow(/RemoteMgmtSSH outside uses that port: 1.1.1.1/);
  await publish(rig, "tcp/22", { sources: [STRANGER] });
  expect(knock(rig, 22).to).toBe(HOST);
});

test("a forward that is there is named, and one for other sources shares its port", async () => {
  await using rig = await start("portForwards");
  const again = await publish(rig, "smtp", { host: "mail_server" });
  expect(again).toMatchObject({ status: "unchanged", plan: { notes: ["It is already published by mail_sat."] } });
  await publish(rig, "tcp/8001", { sources: [STRANGER] });
  expect([knock(rig, 8001).to, knock(rig, 8001, "198.51.100.9").to]).toEqual([HOST, "172.16.0.30:9001"]);
});

test("it overrides a catch-all, and neither block nor a denial of some sources", async () => {
  await using rig = await start(
    "static",
    ["add IP4Address bad Address=9.9.9.9", "add IP4Group blocked Members=bad"],
    [
      policy("block_in", "any blocked", "any all-nets", "all_services", "Action=Deny"),
      policy("no_scanner", "wan 1.1.1.0/24", "any all-nets", "all_services", "Action=Deny"),
      policy("drop_all", "any all-nets", "any all-nets", "all_services", "Action=Deny"),
    ],
  );
  await expect(publish(rig, "tcp/80", { sources: ["9.9.9.9"] })).rejects.toThrow(/source is blocked/);
  const { notes } = (await publish(rig, "tcp/80")).plan;
  expect(notes.join()).toMatch(/overrides drop_all.*stay denied by (block_in, no_scanner|no_scanner, block_in)/);
  expect([STRANGER, "9.9.9.9", "1.1.1.1"].map((source) => knock(rig, 80, source).verdict)).toEqual([
    "allow",
    "deny",
    "deny",
  ]);
  expect((await publish(rig, "tcp/80")).status).toBe("unchanged");
});

test("it goes into the rule set that has the line's rules, after that set's denials", async () => {
  const inbound = [
    policy("no_scanner", "wan 1.1.1.0/24", "any all-nets", "all_services", "Action=Deny"),
    policy("web_in", "wan all-nets", "core wan_ip", "https", forwardTo("web_server")),
  ];
  await using rig = await start(
    "static",
    ["add IPRuleSet inbound", "cc IPRuleSet inbound", ...inbound, "cc"],
    [`add GotoRule Name=in RuleSet=inbound ${filter("wan all-nets", "any all-nets", "all_services")}`],
  );
  await publish(rig, "tcp/80");
  expect([knock(rig, 80).to, knock(rig, 80, "1.1.1.1").verdict]).toEqual([HOST, "deny"]);
});

test("a second address takes the forward once the firewall answers there, as a pair where the site has pairs", async () => {
  await using rig = await start(
    "static",
    ["cc RoutingTable main", "add Route Interface=core Network=203.0.113.5 ProxyARPInterfaces=wan", "cc"],
    [
      ipRule("web_sat", "wan all-nets", "core wan_ip", "https", "SAT SATTranslateToIP=web_server"),
      ipRule("web_in", "wan all-nets", "core wan_ip", "https", "Allow"),
    ],
  );
  await publish(rig, "tcp/8443", { as: ["tcp/443"], address: "203.0.113.5" });
  expect([knock(rig, 443, STRANGER, "203.0.113.5").to, knock(rig, 443).to]).toEqual([`${HOST}:8443`, "172.16.0.10"]);
  expect(await rig.exported()).toMatch(/IPRule .*SATTranslateToPort=8443/);
});

test("writes a forward only for the ports that lack one, under a whole name", async () => {
  await using rig = await startIntentRig({ configuration: SITES.portForwards.configuration });
  const added = async (host, ...services) =>
    (await rig.intend({ kind: "publish", host, services })).plan.commands
      .filter((line) => /^add IP(Pol|Rule)/.test(line))
      .join();
  expect(await added("web_server", "http", "https")).toMatch(/Name=http_to_web_server .* Service=http /);
  expect(await added("172.16.0.77", "udp/5060", "udp/10000-10100")).toContain("Name=in_to_host_172_16_0_77 ");
  expect(await added("web_server", "icmp")).toContain("web_server");
});

test("a blocked address is not taken for the leased one", async () => {
  await using rig = await startIntentRig({ configuration: SITES.dhcp.configuration });
  await rig.intend({ kind: "block", entries: ["8.8.4.4"] });
  const publish = (service) => rig.intend({ kind: "publish", host: "web_server", services: [service] });
  expect((await publish("https")).status).toBe("unchanged");
  const { status, plan } = await publish("http");
  expect([status, plan.notes]).toEqual(["committed", []]);
});
