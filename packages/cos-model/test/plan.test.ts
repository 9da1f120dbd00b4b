import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareConfigurations, planScript, readConfiguration } from "../src/index.ts";

const rule = (name, more = "") => `add IPPolicy Name=${name} Service=s_${name} ${more}`;
const plan = (existing, script) => {
  const before = readConfiguration(existing.join("\n"));
  const lines = script.map((command, at) => ({ number: at + 1, command }));
  return compareConfigurations(before, planScript(before, lines).after);
};

test.each([
  [[rule("a", "Index=1"), rule("b", "Index=1")]],
  [[rule("a", "Index=3"), rule("b", "Index=1")]],
  [[rule("a", "Index=99"), rule("b", "Index=99"), rule("c")]],
  [[rule("a", "Index=3"), "delete IPPolicy x"]],
  [[rule("a"), "set IPPolicy a Index=1", rule("b", "Index=2")]],
  [[rule("a", "Action=Deny"), "set IPPolicy a SourceGeoFilter=nordics"]],
])("the script %j changes nothing where it has run", (script) => {
  expect(plan([rule("x"), rule("y"), rule("z"), ...script], script)).toEqual([]);
});

test.each([
  [[rule("a"), rule("b")], [rule("b", "Index=1"), rule("a", "Index=2")], /Line 1: .*another place: 2/],
  [[rule("a"), rule("b")], [rule("b"), rule("a")], /Line 2: .*another place: 1/],
  [[rule("a"), rule("b")], ["delete IP4Address old", rule("b", "Index=1")], /Line 2: .*another place/],
  [[rule("a", "SourceGeoFilter=nordics")], [rule("a")], /another SourceGeoFilter/],
  [[rule("a", "SourceAddressTranslation=NAT")], [rule("a")], /another SourceAddressTranslation/],
  [[rule("a")], [rule("a", "SourceAddressTranslation=NAT")], /another SourceAddressTranslation/],
  [["add User bob Groups=administrators"], ["add User bob"], /another Groups/],
  [["add User eve"], ["add User eve Groups=administrators"], /another Groups/],
])("on %j, the script %j does not pass as done", (existing, script, message) => {
  expect(() => plan(existing, script)).toThrow(message);
});

test("rules that a script adds hold where it has put them, and not once two of them are swapped", async () => {
  const indexes = fc.array(fc.option(fc.integer({ min: 1, max: 9 })), { minLength: 2, maxLength: 6 });
  const property = fc.property(indexes, (chosen) => {
    const script = chosen.map((index, at) => rule(`r${at}`, index ? `Index=${index}` : ""));
    const existing = [rule("x"), rule("y"), rule("z"), ...script];
    expect(plan(existing, script)).toEqual([]);
    const order = readConfiguration(existing.join("\n")).root.children.map(({ properties }) => properties.Name);
    const swapped = order.map((name) => rule({ r0: "r1", r1: "r0" }[name] ?? name));
    expect(() => plan(swapped, script)).toThrow("another place");
  });
  await fc.assert(property, propertyOptions(300));
});
