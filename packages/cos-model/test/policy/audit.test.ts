import { expect, test } from "vitest";
import { Policy } from "../../src/policy/index.ts";
import { read, rule, site, times } from "./site.ts";

const audit = (configuration, kind, budget) => new Policy(configuration).audit({ kinds: [kind], budget });
const names = (configuration, kind) => audit(configuration, kind).map(({ name }) => name);
const HALVES = [
  rule("low", "Action=Deny DestinationNetwork=192.0.2.0/25"),
  rule("other", "Service=ssh"),
  rule("high", "DestinationNetwork=192.0.2.128/25"),
  rule("whole", "DestinationNetwork=192.0.2.0/24"),
];

test("rules that cover another only together are named", () => {
  expect(audit(site(HALVES), "shadowed")).toEqual([
    {
      kind: "shadowed",
      severity: "medium",
      fix: "Move it above the rules that cover it, or delete it.",
      contradicted: true,
      type: "IPPolicy",
      path: [{ type: "IPPolicy", name: "whole", index: 4 }],
      name: "whole",
      index: "4",
      by: ["low", "high"],
      detail: "Never reached: covered by low (1), high (3) together, with the opposite action.",
    },
  ]);
});

test("an uncertain rule covers nothing, but can be covered", () => {
  expect(names(site(rule("a", "Schedule=s"), rule("b"), rule("c", "Schedule=s")), "shadowed")).toEqual(["c"]);
});

test("a rule whose network is not behind its interface is never reached", () => {
  const swapped = rule("r", "SourceInterface=wan SourceNetwork=lan_net");
  expect(audit(site(swapped), "unrouted")).toMatchObject([{ by: [], detail: expect.stringContaining("routes") }]);
});

test("without routes, interfaces are compared by name", () => {
  const on = (name, from) => rule(name, `SourceInterface=${from} DestinationInterface=wan Service=all_services`);
  expect(names(read(on("a", "lan"), on("b", "dmz"), on("c", "lan"), on("d", "any")), "shadowed")).toEqual(["c"]);
});

test("past the budget a rule is undecided", () => {
  expect(audit(site(HALVES), "shadowed", 0).at(-1)).toMatchObject({ kind: "undecided", name: "whole" });
});

test("a long block list takes work in step with its length", () => {
  const hosts = times(4096, (at) => rule(`h${at}`, `DestinationNetwork=10.0.${at >> 8}.${at & 255}`));
  const findings = audit(site(hosts, rule("net", "DestinationNetwork=10.0.0.0/20")), "shadowed", 2_000_000);
  expect(findings.map(({ kind, by }) => [kind, by.length])).toEqual([["shadowed", 4096]]);
});

test("any-any is found inside a folder, and only where it allows", () => {
  const open = (name, more = "") => rule(name, `Service=all_services ${more}`);
  const configuration = site(
    "add IPRuleFolder Name=f\ncc IPRuleFolder f",
    open("off", "-disable"),
    open("no", "Action=Deny"),
    rule("web"),
    open("oops"),
  );
  expect(audit(configuration, "any-any")).toMatchObject([{ name: "oops", index: "1/4" }]);
});

test("management is open where the internet can reach it", () => {
  const servers = ["any all-nets", "wan all-nets", "lan all-nets", "any lan_net"].map(
    (pair, at) => `add RemoteMgmtSSH m${at} Interface=${pair.replace(" ", " Network=")}`,
  );
  expect(names(site(servers), "open-management")).toEqual(["m0", "m1"]);
  const access = "add Access Action=Accept Interface=lan Network=all-nets";
  expect(names(site(servers, access), "open-management")).toEqual(["m0", "m1", "m2"]);
});

test("what is predefined, or may be named by something unknown, is not unused", () => {
  const objects = ["idle", "dmz_net", "logs"].map((name, at) => `add IP4Address ${name} Address=10.0.0.${at}`);
  const key = "add PSK radius PSKAscii=x\nadd RadiusServer r SharedSecret=radius";
  expect(names(site(objects, key, "add LogReceiverSyslog s IPAddress=logs"), "unused")).toEqual(["web", "idle"]);
});

test.each([
  "add Pool p Range=from-a-to_b",
  'add Pool p Servers="from-a to_b"',
  "add Pool p Token=from-a Other=to_b",
  "add Pool p\ncc Pool p\nadd Member from-a\nadd Member to_b",
])("%j may refer to two addresses", (lines) => {
  const objects = ["from-a", "to_b"].map((name, at) => `add IP4Address ${name} Address=10.0.0.${at}`);
  expect(names(site(objects, lines), "unused").filter((name) => /from|to/.test(name))).toEqual([]);
});

test("a script that sets one port may name others", () => {
  const configuration = read("set Ethernet wan IP=203.0.113.2", rule("r", "SourceInterface=lan SourceNetwork=lan_net"));
  expect([names(configuration, "missing"), names(configuration, "unrouted")]).toEqual([[], []]);
});

test("duplicates go by value", () => {
  const configuration = site(
    "add IP4Address www Address=192.0.2.10/32",
    "add IP4Address staff Address=192.0.2.10 UserAuthGroups=staff",
    "add ServiceTCPUDP tls DestinationPorts=443-443",
    "add ServiceTCPUDP quic DestinationPorts=443 Type=UDP",
  );
  expect(audit(configuration, "duplicate").map(({ name, by }) => `${name}=${by}`)).toEqual(["www=web", "tls=https"]);
});

test("a script may leave out predefined objects, and XML may not", () => {
  const configuration = site(rule("a", "Service=http SourceNetwork=dmz_net"), rule("b", "DestinationNetwork=wbe"));
  expect(audit(configuration, "missing")).toMatchObject([
    { name: "b", detail: "Its DestinationNetwork names wbe, which does not exist." },
  ]);
  expect(names({ ...configuration, source: "xml" }, "missing")).toContain("a");
});

test("weak proposals and groups are found", () => {
  const configuration = site(
    "add IKEAlgorithms old DES3Enabled=Yes MD5Enabled=Yes AESEnabled=Yes",
    "add IKEAlgorithms good AESEnabled=Yes SHA256Enabled=Yes DESEnabled=No",
    "add IPsecTunnel t DHGroup=2,14",
  );
  expect(audit(configuration, "weak-ipsec").map(({ detail }) => detail)).toEqual([
    "Accepts 3DES, MD5.",
    "Accepts DHGroup 2.",
  ]);
});

test("a name stays on one line", () => {
  const configuration = site(rule("a"), rule("b"));
  configuration.root.children.at(-2).properties.Name = "a\n\x1b[2J";
  expect(audit(configuration, "shadowed")[0].detail).toBe("Never reached: covered by a [2J (1).");
});

test("HTTP and a well-known community are insecure, and no community is shown", () => {
  const findings = audit(
    site(
      "add RemoteMgmtHTTP plain HTTP=Yes HTTPS=Yes",
      "add RemoteMgmtHTTP tls HTTPS=Yes",
      "add RemoteMgmtHTTP off HTTP=Yes -disable",
      "add RemoteMgmtSNMP guessed SNMPGetCommunity=Public",
      "add RemoteMgmtSNMP good SNMPGetCommunity=public-7fQ2",
    ),
    "insecure",
  );
  expect(findings.map(({ name }) => name)).toEqual(["plain", "guessed"]);
  expect(JSON.stringify(findings)).not.toMatch(/public/i);
});
