import { expect, test } from "vitest";
import { exportScript, mergeChange, planScript, readConfiguration } from "../src/index.ts";
import { rule } from "./policy/site.ts";

const BASE = readConfiguration(
  [
    ..."abc".split("").map((name, at) => `add IP4Address ${name} Address=192.0.2.${at}`),
    "add IP4Group all Members=a,b",
    ..."pqrs".split("").map((name) => rule(name)),
    "add IPRuleFolder Name=f",
    "cc IPRuleFolder f",
    rule("inner"),
    "cc",
  ].join("\n"),
);
const after = (base, ...lines) =>
  planScript(
    base,
    lines.flat().map((command, at) => ({ number: at + 1, command })),
  ).after;

/** Undoes `first` after `later` was made on top of it. */
function revert(first, later) {
  const made = after(BASE, first);
  return mergeChange(made, BASE, after(made, later));
}

test.each([
  ["a rule, below a block that came on top", "delete IPPolicy p", rule("block", "Index=1 Action=Deny")],
  ["a rule whose neighbours went too", "delete IPPolicy q", ["delete IPPolicy r", "delete IPPolicy p"]],
  ["a rule whose neighbour was moved", "delete IPPolicy q", "set IPPolicy r Index=1"],
  [
    "a last rule, above one that was appended",
    ["cc IPRuleFolder f", "delete IPPolicy inner"],
    ["cc IPRuleFolder f", rule("end")],
  ],
  ["a folder with its rules", "delete IPRuleFolder f", "set IPPolicy p Comments=x"],
  ["a place", "set IPPolicy s Index=1", rule("new")],
  ["one property of two", "set IPPolicy p Service=ssh", "set IPPolicy p Comments=x"],
  ["a disabled rule", "set IPPolicy p -disable", "set IPPolicy p Service=ssh"],
  ["a setting", "set DNS DNSServer1=a", "set DNS DNSServer2=b"],
])("restores %s", (_, first, later) => {
  const { configuration, conflicts } = revert(first, later);
  expect(conflicts).toEqual([]);
  expect(exportScript(configuration)).toBe(exportScript(after(BASE, later)));
});

test("restores a member, and keeps a later one", () => {
  expect(exportScript(revert("set IP4Group all Members=a", "set IP4Group all Members=a,c").configuration)).toContain(
    "Members=a,c,b",
  );
});

test.each([
  ["set IP4Address a Address=192.0.2.8", "set IP4Address a Address=192.0.2.9", { property: "Address", why: "changed" }],
  ["set IP4Address c Address=192.0.2.8", "delete IP4Address c", { why: "removed" }],
  ["delete IP4Address c", "add IP4Address c Address=192.0.2.9", { why: "added" }],
  ["add IPRuleFolder Name=g", ["cc IPRuleFolder g", rule("new")], { why: "changed" }],
  ["set IPPolicy s Index=1", "set IPPolicy s Index=3", { why: "moved" }],
])("%s clashes with %s", (first, later, conflict) => {
  expect(revert(first, later).conflicts).toMatchObject([conflict]);
});
