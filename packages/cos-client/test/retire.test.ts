import { propertyOptions, SITES, sampled } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { filter, forwardTo, ipRule, NAT, policy } from "../../test-kit/src/sites/office.ts";
import { startIntentRig } from "./intent-rig.ts";
import { packetOf } from "./site-packet.ts";

const OLD = "172.16.0.77";
const DENY = "Action=Deny";

const start = (objects = [], rules = [], site = "static") =>
  startIntentRig({
    configuration: [
      ...SITES[site].configuration,
      `add IP4Address old Address=${OLD}`,
      ...objects,
      "cc IPRuleSet main",
      ...rules,
      "cc",
    ],
  });
const retire = (rig, host = "old") => rig.intend({ kind: "retire", host });
const knock = (rig, port) =>
  rig.ping({ source: "8.8.4.4", destination: "203.0.113.2", inInterface: "wan", protocol: "tcp", port });

test.each(sampled(Object.keys(SITES)))(
  "on %s, among random rules, only the host's packets move, and only by closing",
  async (site) => {
    const party = fc.constantFrom("old", "alias", OLD, "pair", "nest", "lonely", "old,web_server", "dmz_net");
    const rule = fc.tuple(
      party,
      fc.boolean(),
      fc.constantFrom("ssh", "https", "all_services"),
      fc.constantFrom("", DENY),
    );
    const property = fc.asyncProperty(
      fc.array(rule, { minLength: 3, maxLength: 8 }),
      fc.constantFrom(OLD, "172.16.0.10"),
      async (rules, host) => {
        await using rig = await start(
          [
            `add IP4Address alias Address=${OLD}`,
            "add IP4Group lonely Members=alias",
            "add IP4Group pair Members=old,web_server",
            "add IP4Group nest Members=lonely,pair",
          ],
          rules.map(([party, isOut, service, more], at) =>
            isOut
              ? policy(`r${at}`, `dmz ${party}`, "lan lan_net", service, more)
              : policy(`r${at}`, "lan lan_net", `dmz ${party}`, service, more),
          ),
          site,
        );
        const probes = [OLD, "172.16.0.10", "172.16.0.99"].flatMap((address) =>
          [22, 443, 99].flatMap((port) => [
            { source: address, destination: "192.168.1.20", inInterface: "dmz", protocol: "tcp", port },
            { source: "192.168.1.20", destination: address, inInterface: "lan", protocol: "tcp", port },
          ]),
        );
        const packets = [...probes, ...SITES[site].flows.map(packetOf)];
        const outcomeOf = (packet) => {
          const { verdict, from, to } = rig.ping(packet);
          return verdict === "allow" ? { verdict, from, to } : { verdict };
        };
        const [before, exported] = [packets.map(outcomeOf), await rig.exported()];
        const result = await retire(rig, host);
        for (const [at, packet] of packets.entries()) {
          const isOwn = [packet.source, packet.destination, before[at].to?.split(":")[0]].includes(host);
          expect([before[at], ...(isOwn ? [{ verdict: "deny" }] : [])]).toContainEqual(outcomeOf(packet));
        }
        if (!result.plan.notes.some((note) => note.startsWith("Kept")) && !result.plan.shortfalls.length)
          expect(await rig.exported()).not.toContain(host);
        expect((await retire(rig, host)).status).toBe("unchanged");
        if (result.status === "committed") await rig.revert(1);
        expect(await rig.exported()).toBe(exported);
      },
    );
    await fc.assert(property, { ...propertyOptions(1, 3), endOnFailure: true });
  },
);

test("its names, emptied groups, rules, services and schedules go, and what others share stays", async () => {
  await using rig = await start(
    [
      `add IP4Address old_alias Address=${OLD}`,
      "add IP4Group old_inner Members=old_alias",
      "add IP4Group old_outer Members=old_inner,old",
      "add IP4Group servers Members=old_outer,web_server",
      "add ServiceTCPUDP old_port DestinationPorts=7001",
      "add ServiceGroup old_ports Members=old_port,game",
      "add ScheduleProfile old_hours Mon=8-18",
      "add ServiceTCPUDP spare DestinationPorts=7002",
    ],
    [
      policy("old_in", "lan lan_net", "dmz old_outer", "old_ports", "Schedule=old_hours"),
      policy("old_denied", "dmz old", "wan all-nets", "ssh", DENY),
      policy("listed", "dmz old,web_server", "lan lan_net", "https"),
      policy("grouped", "dmz servers", "lan lan_net", "ssh"),
    ],
  );
  const { notes } = (await retire(rig)).plan;
  const exported = await rig.exported();
  expect(exported).not.toMatch(/\bold/);
  for (const left of [/servers Members=web_server\b/, /ServiceTCPUDP game/, /spare/, /listed/, /grouped/])
    expect(exported).toMatch(left);
  expect(notes.join()).toMatch(/merely contain.*dmz_net/);
  expect(await retire(rig)).toMatchObject({
    status: "unchanged",
    plan: { notes: [expect.stringMatching(/No address here is called/)] },
  });
});

test("a SAT goes with its partners", async () => {
  await using rig = await start([], [], "portForwards");
  const { shortfalls } = (await retire(rig, "mail_server")).plan;
  expect(await rig.exported()).not.toMatch(/mail_/);
  expect([knock(rig, 25).verdict, shortfalls]).toEqual(["deny", []]);
});

const SATS = [
  ipRule("old_sat", "wan all-nets", "core wan_ip", "smtp", "SAT SATTranslateToIP=old"),
  ipRule("web_sat", "wan all-nets", "core wan_ip", "https", "SAT SATTranslateToIP=web_server"),
];

test.each([
  ["smtp,https", false],
  ["both", false],
  ["all_services", true],
])(
  "a partner for %s goes on serving the other forward, and opens no port of the firewall",
  async (service, isDenial) => {
    await using rig = await start(
      ["add ServiceGroup both Members=smtp,https"],
      [...SATS, ipRule("in", "wan all-nets", "core wan_ip", service, "Allow")],
    );
    await retire(rig);
    expect([knock(rig, 25).verdict, knock(rig, 443).to]).toEqual(["deny", "172.16.0.10"]);
    expect((await rig.exported()).includes("old_sat")).toBe(isDenial);
  },
);

const smtpIn = (name, source, action) => ipRule(name, `wan ${source}`, "core wan_ip", "smtp", action);
const [TO_OLD, TO_WEB] = ["old", "web_server"].map((host) => `SAT SATTranslateToIP=${host}`);

test.each([
  ["that its successor shadows", "all-nets", "all-nets", "all-nets", "allow"],
  ["for another source", "9.9.9.9", "8.8.4.4", "8.8.4.4,9.9.9.9", "deny"],
])("a SAT %s goes, and the shared partner is no shortfall", async (_, webSource, oldSource, sources, verdict) => {
  await using rig = await start(
    [],
    [smtpIn("web_sat", webSource, TO_WEB), smtpIn("old_sat", oldSource, TO_OLD), smtpIn("in", sources, "Allow")],
  );
  expect((await retire(rig)).plan.shortfalls).toEqual([]);
  expect(await rig.exported()).not.toMatch(/\bold/);
  expect(knock(rig, 25).verdict).toBe(verdict);
  const packet = { source: "9.9.9.9", destination: "203.0.113.2", inInterface: "wan", protocol: "tcp", port: 25 };
  expect(rig.ping(packet).to).toBe("172.16.0.10");
});

test.each([
  [["old_sat", "partner"], false],
  [["partner"], false],
  [["old_sat", "partner", "web_sat"], true],
  [["old_sat"], true],
])("with %j disabled, the partner stays: %s", async (disabled, stays) => {
  await using rig = await start(
    [],
    [
      smtpIn("old_sat", "all-nets", TO_OLD),
      ...(disabled.includes("web_sat") ? [smtpIn("web_sat", "all-nets", TO_WEB)] : []),
      smtpIn("partner", "all-nets", "Allow"),
      ...disabled.map((name) => `set IPRule ${name} -disable`),
    ],
  );
  const { notes, shortfalls } = (await retire(rig)).plan;
  const exported = await rig.exported();
  expect([exported.includes("old_sat"), exported.includes("partner"), shortfalls]).toEqual([false, stays, []]);
  expect(notes.join().includes("partner")).toBe(!disabled.includes("partner"));
});

test("a blocked host stays blocked, and that is no shortfall", async () => {
  await using rig = await start(
    ["add Access Name=banned Action=Drop Interface=wan Network=45.9.9.9"],
    [policy("vendor_in", "wan 45.9.9.9", "core wan_ip", "ssh", forwardTo("old"))],
  );
  await rig.intend({ kind: "block", entries: ["45.9.9.9"] });
  const { notes, shortfalls } = (await retire(rig, "45.9.9.9")).plan;
  expect([notes.join(), shortfalls]).toEqual([expect.stringMatching(/still denies.*banned.*stays blocked/), []]);
  expect(await rig.exported()).not.toContain("vendor_in");
  expect((await rig.intend({ kind: "block", entries: ["45.9.9.9"] })).status).toBe("unchanged");
});

test("a forward's packets do not fall to another host", async () => {
  await using rig = await start(
    [],
    [
      policy("special", "wan 8.8.4.4", "core wan_ip", "https", forwardTo("old")),
      policy("usual", "wan all-nets", "core wan_ip", "https", forwardTo("web_server")),
    ],
  );
  expect((await retire(rig)).plan.notes.join()).toMatch(/Turned into a denial.*special/);
  expect(knock(rig, 443).verdict).toBe("deny");
});

test("a deny that still matters keeps the host in its group", async () => {
  await using rig = await start(
    ["add IP4Group jailed Members=old,web_server"],
    [
      policy("exception", "dmz old", "lan lan_net", "ssh"),
      policy("jail", "dmz jailed", "lan lan_net", "all_services", DENY),
      policy("dmz_in", "dmz dmz_net", "lan lan_net", "all_services"),
    ],
  );
  expect((await retire(rig)).plan.notes.join()).toMatch(/still denies.*jail.*stays in jailed/);
  expect(await rig.exported()).not.toContain("exception");
});

test.each([
  ["static", "log_server", /IPAddress of syslog/],
  ["static", "wan_gw", /DefaultGateway of wan/],
  ["static", "203.0.113.53", /DNSServer1/],
  ["static", "127.0.0.1", /Network of ssh_mgmt/],
  ["siteToSite", "198.51.100.7", /RemoteEndpoint of branch_vpn/],
])("on %s, %s keeps its duty, which is listed", async (site, host, duty) => {
  await using rig = await start([], [], site);
  expect(await retire(rig, host)).toMatchObject({
    status: "unchanged",
    plan: { shortfalls: [expect.stringMatching(duty)] },
  });
});

test("the firewall's own address, a network and a group are refused", async () => {
  await using rig = await start(["add IP4Group one Members=old"], [], "dhcp");
  for (const host of ["lan_ip", "wan_ip", "192.168.1.1", "lan_net", "one", "lan", "any", "all-nets"])
    await expect(retire(rig, host)).rejects.toMatchObject({ code: "plan-refused" });
});

test("it leaves folders, lists of literals and a leased line's pair, and stays blocked", async () => {
  await using rig = await start(
    [
      "add AddressFolder Hosts",
      `add IP4Address Hosts/old_name Address=${OLD}`,
      "add IP4Group blocked Members=old,web_server",
      `add RoutingRule Name=old_routing ForwardRoutingTable=main ReturnRoutingTable=main ${filter("dmz Hosts/old_name", "wan all-nets", "ssh")}`,
    ],
    [
      policy("literals", `dmz ${OLD},172.16.0.78`, "lan lan_net", "ssh"),
      ipRule("old_sat", "wan all-nets", "core wan_ip", "ssh", "SAT SATTranslateToIP=Hosts/old_name"),
      ipRule("old_in", "wan all-nets", "core wan_ip", "ssh", "Allow"),
    ],
    "dhcp",
  );
  await retire(rig, "old_name");
  const exported = await rig.exported();
  expect(exported).not.toMatch(/\bold_/);
  expect(exported).toMatch(/blocked Members=old,web_server.*literals.* SourceNetwork=172.16.0.78\b/s);
});

test("a rule stays if the host's traffic would get another address without it", async () => {
  await using rig = await start(
    [],
    [
      policy(
        "own_address",
        "dmz old",
        "wan all-nets",
        "smtp",
        `${NAT} NATSourceAddressAction=SingleIP SourceNewIP=203.0.113.5`,
      ),
      policy("dmz_out", "dmz dmz_net", "wan all-nets", "all_services", NAT),
    ],
  );
  expect((await retire(rig)).plan.shortfalls).toEqual([expect.stringContaining("own_address")]);
});
