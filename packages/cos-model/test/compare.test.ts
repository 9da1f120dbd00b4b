import { expect, test } from "vitest";
import { compareConfigurations, describeChange, readConfiguration } from "../src/index.ts";

const xml = (body, date = "2026-01-01") =>
  readConfiguration(`<SecurityGateway ConfigDate="${date}">${body}</SecurityGateway>`);
const changes = (before, after) => compareConfigurations(xml(before), xml(after, "2026-02-02")).map(describeChange);
const rules = (...names) => names.map((name) => `<IPPolicy Name="${name}" Service="s_${name}"/>`).join("");

test("save stamps, spelt-out defaults, spacing in lists and the order of named objects are no change", () => {
  expect(
    changes(
      '<IP4Group Name="g" Members="a, b"/><IP4Group Name="h"/><IPPolicy Name="r"/>',
      '<IP4Group Name="h"/><IP4Group Name="g" Members="a,b"/><IPPolicy Name="r" Action="Allow"/>',
    ),
  ).toEqual([]);
});

test("a comment group is compared by its description, not its number", () => {
  const after =
    '<CommentGroup Description="New"/><CommentGroup Description="Web"/><IPPolicy Name="r" CommentGroup="2"/>';
  expect(changes('<CommentGroup Description="Web"/><IPPolicy Name="r" CommentGroup="1"/>', after)).toEqual([
    "+ CommentGroup 1 Description=New",
  ]);
});

test("one moved rule is one change, also between folders", () => {
  expect(changes(rules("a", "b", "c", "d"), rules("b", "c", "d", "a"))).toEqual(["> IPPolicy 4(a), moved from 1(a)"]);
  const folder = (content) => `<IPRuleFolder Name="f">${content}</IPRuleFolder>`;
  expect(changes(rules("a") + folder(rules("b")), folder(rules("b", "a")))).toEqual([
    "> IPPolicy 1(f)/2(a), moved from 1(a)",
  ]);
});

test("rules with the same name or none, renamed rules and disabled ones are told apart", () => {
  const twins = (...services) => services.map((service) => `<IPRule Name="x" Service="${service}"/>`).join("");
  expect(changes(twins("a", "b", "c"), twins("a", "c"))).toEqual(["- IPRule 2(x) Service=b"]);
  const route = (metric) => `<Route Interface="lan" Network="n" Metric="${metric}"/>`;
  expect(changes(route(1), route(2))).toEqual(["* Route 1\n    Metric: 1 → 2"]);
  expect(changes(rules("a"), '<IPPolicy Name="z" Service="s_a"/>')).toEqual(["* IPPolicy 1(z)\n    Name: a → z"]);
  expect(changes(rules("a"), rules("a").replace("/>", ' disabled="1"/>'))).toEqual([
    "* IPPolicy 1(a)\n    Disabled: False → True",
  ]);
});

test("swapped keys are marked, and a password that ends in a backslash hides nothing beside it", () => {
  const keys = (a, b) => `<PSK Name="a" PSKAscii="${a}"/><PSK Name="b" PSKAscii="${b}"/>`;
  expect(changes(keys("one", "two"), keys("two", "one"))).toEqual(
    ["a", "b"].map((name) => `* PSK ${name}\n    PSKAscii: [REDACTED, changed]`),
  );
  const user = (groups) => `<User Name="u" Password="abc\\" Groups="${groups}"/>`;
  expect(changes(user("auditors"), user("administrators"))).toEqual([
    "* User u\n    Groups: auditors → administrators",
  ]);
});

test("a long list shows what was put in and taken out, and 1,001 edits are 1,001 changes", () => {
  const members = Array.from({ length: 50 }, (_, index) => `host${index}`);
  const group = (list) => `<IP4Group Name="g" Members="${list}"/>`;
  expect(changes(group(members), group([...members.slice(1), "new"]))).toEqual([
    "* IP4Group g\n    Members: +new -host0",
  ]);
  const many = (edited) =>
    Array.from(
      { length: 5000 },
      (_, index) => `<IP4Address Name="a${index}" Address="${index < edited ? "b" : "c"}"/>`,
    ).join("");
  expect(changes(many(0), many(1001))).toHaveLength(1001);
});

test("of namesakes, the nearest are paired", () => {
  const folder = (...names) => `<IPRuleFolder Name="f">${rules(...names)}</IPRuleFolder>`;
  expect(changes(folder("a", "b") + folder("c", "d"), folder("c", "d", "e"))).toEqual([
    "- IPRuleFolder 1(f)",
    "- IPPolicy 1(f)/1(a) Service=s_a",
    "- IPPolicy 1(f)/2(b) Service=s_b",
    "+ IPPolicy 1(f)/3(e) Action=Allow Service=s_e",
  ]);
  const twin = (service, more = "") => `<IPPolicy Name="x" Service="${service}" ${more}/>`;
  expect(changes(twin("a") + twin("b") + twin("c"), twin("b") + twin("c", 'Action="Deny"'))).toEqual([
    "- IPPolicy 1(x) Service=a",
    "* IPPolicy 2(x)\n    Action: Allow → Deny",
  ]);
});
