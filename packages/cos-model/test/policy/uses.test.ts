import { expect, test } from "vitest";
import { Policy } from "../../src/policy/index.ts";
import { rule, site } from "./site.ts";

const policy = new Policy(
  site(
    "add AddressFolder Hosts\ncc AddressFolder Hosts\nadd IP4Address db Address=10.0.0.5\ncc",
    "add IP4Address all-nets Address=0.0.0.0/0",
    "add IP4Group inner Members=Hosts/db",
    "add IP4Group outer Members=inner",
    "add ServiceGroup secure Members=https,ssh",
    rule("r", "DestinationNetwork=outer Service=secure"),
    "add LogReceiverNovel logs IPAddress=Hosts/db",
  ),
);
const uses = (query) =>
  policy.uses(query).map(({ name, property, via }) => [`${name}.${property}`, ...via].join(" > "));

test.each(["db", "Hosts/db", " DB ", "Hosts"])("%j is followed through groups", (query) => {
  expect(uses(query)).toEqual([
    "inner.Members",
    "logs.IPAddress",
    "outer.Members > inner",
    "r.DestinationNetwork > outer > inner",
  ]);
  expect(policy.uses(query)[1].possible).toBe(true);
});

test.each(["10.0.0.5", "10.0.0.0/8"])("%s is found in what holds it, apart from all-nets", (query) => {
  expect(uses(query)).toContain("r.DestinationNetwork > outer > inner > Hosts/db");
  expect(uses(query).join()).not.toContain("all-nets");
});

test("a port is found by protocol", () => {
  expect(uses("443")).toEqual(["https.DestinationPorts", "secure.Members > https", "r.Service > secure > https"]);
  expect(uses("TCP/443")).toEqual(uses("443"));
  expect(uses("udp/443")).toEqual([]);
});

test("a port is found where a rule translates to it", () => {
  const translating = new Policy(site(rule("sat", "Action=SAT SATTranslateToPort=8443", "IPRule")));
  expect(translating.uses("tcp/8443")).toMatchObject([{ name: "sat", property: "SATTranslateToPort" }]);
});

test("a port is found where management listens on it", () => {
  const managed = new Policy(site("add RemoteMgmtHTTP admin Interface=lan Network=all-nets HTTPS=Yes"));
  const names = (query) => managed.uses(query).map(({ name }) => name);
  expect(names("tcp/443")).toContain("admin");
  expect(names("tcp/80")).not.toContain("admin");
});

test("rules come before a tunnel that only carries the address", () => {
  const carried = new Policy(
    site(
      "add IP4Address db Address=10.9.0.5",
      "add IPsecTunnel vpn LocalNetwork=10.9.0.0/16 RemoteNetwork=10.8.0.0/16 RemoteEndpoint=198.51.100.1",
      rule("r", "DestinationNetwork=db"),
    ),
  );
  expect(carried.uses("10.9.0.5").map(({ name }) => name)).toEqual(["db", "r", "vpn"]);
});

test("an unused name differs from one that does not exist", () => {
  expect(uses("web")).toEqual([]);
  expect(() => uses("wbe")).toThrow('No object is called "wbe"');
});

test("counts the types that are understood", () => {
  expect(policy.understood()).toMatchObject({ known: { Ethernet: 3, IPPolicy: 1 }, unknown: { LogReceiverNovel: 1 } });
});
