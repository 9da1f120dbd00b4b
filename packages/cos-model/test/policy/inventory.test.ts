import { expect, test } from "vitest";
import { Policy, readConfiguration } from "../../src/index.ts";

function rule(name, { type = "IPPolicy", ...more } = {}) {
  const properties = {
    SourceInterface: "lan",
    SourceNetwork: "all-nets",
    DestinationInterface: "any",
    DestinationNetwork: "all-nets",
    Service: "all_services",
    SourceAddressTranslation: "None",
    ...more,
  };
  const attributes = Object.entries(properties).map(([key, value]) => `${key}="${value}"`);
  return `<${type} Name="${name}" ${attributes.join(" ")} />`;
}

const rulesOf = (...xml) =>
  new Policy(readConfiguration(`<SecurityGateway>${xml.join("")}</SecurityGateway>`)).inventory().rules;

test("the rules of main come first, wherever the file has the other sets", () => {
  const rules = rulesOf(`<IPRuleSet Name="guests">${rule("open")}</IPRuleSet>`, rule("first"), rule("second"));
  expect(rules.map(({ ruleSet, name }) => `${ruleSet} ${name}`)).toEqual(["main first", "main second", "guests open"]);
});

test("a name comes with all that it holds: under a condition, by DNS, and through groups", () => {
  const [{ source, destination, sourceInterface }] = rulesOf(
    '<IP4Address Name="staff" Address="10.0.0.0/25" UserAuthGroups="staff" />',
    '<IP4Address Name="nas" Address="10.0.1.5" />',
    '<IP4Group Name="servers" Members="nas" />',
    '<IP4Group Name="all" Members="staff,servers" />',
    '<FQDNAddress Name="shop" Address="shop.example.com" />',
    '<InterfaceGroup Name="inside" Members="lan,dmz" />',
    rule("out", { SourceInterface: "inside", SourceNetwork: "all", DestinationNetwork: "shop" }),
  );
  expect(source).toMatchObject({ values: "10.0.1.5", possible: "10.0.0.0/25", through: "staff,nas" });
  expect(destination).toMatchObject({ values: "shop.example.com", possible: "", through: "" });
  expect(sourceInterface).toMatchObject({ name: "inside", values: "lan,dmz" });
});

test("a translation says where it leads", () => {
  const transposed = { DestAddressTranslation: "SAT", DestAddressAction: "Transposed", DestBaseIP: "10.0.1.0" };
  const rules = rulesOf(
    rule("block", { DestinationNetwork: "203.0.113.0/28", ...transposed }),
    rule("farm", { type: "SLBPolicy", SLBAddresses: "10.0.0.5,10.0.0.9" }),
  );
  expect(rules.map(({ effects }) => effects)).toEqual([
    ["destination becomes the same host of 10.0.1.0/28"],
    ["destination becomes one of several servers (10.0.0.5, 10.0.0.9)"],
  ]);
});

test("a rule that logs only for debugging is not logged", () => {
  const rules = rulesOf(rule("a"), rule("b", { LogSeverity: "Debug" }), rule("c", { LogEnabled: "False" }));
  expect(rules.map(({ isLogged }) => isLogged)).toEqual([true, false, false]);
});
