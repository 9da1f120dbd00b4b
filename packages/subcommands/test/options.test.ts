import { expect, test } from "vitest";
import { mayFold, offered, optionsOf, parseArguments } from "../src/front.ts";
import { OPTIONS } from "../src/options.ts";

const SHELL = { starter: "cli", prefix: "clavister ", options: { json: { help: "print JSON" } } };
const MENUS = [SHELL, { starter: "person", prefix: "/clavister " }, { starter: "model", prefix: "/" }];

const parse = (line) => parseArguments(SHELL, line.split(" "));
const takers = (option) => [...offered(SHELL)].filter(([, each]) => optionsOf(each, SHELL).has(option));

test("an option has the table's meaning and syntax wherever it is offered, and each is offered somewhere", () => {
  const seen = new Set();
  for (const menu of MENUS) {
    for (const [subcommand, definition] of offered(menu)) {
      for (const [name, { value, help, repeats }] of optionsOf(definition, { ...menu, options: {} })) {
        const once = OPTIONS[name];
        const meaning = once.helpFor?.[menu.starter] ?? once.help;
        expect([value, help.slice(0, meaning.length), repeats], `${subcommand} --${name}`).toEqual([
          once.value,
          meaning,
          (subcommand === "tunnel" && once.ofOneFirewall) || once.repeats,
        ]);
        seen.add(name);
      }
    }
  }
  expect([...seen].sort()).toEqual(Object.keys(OPTIONS).sort());
});

test.each([
  ["log", ["host"], []],
  ["host", ["log"], []],
  ["all", ["tag", "firewall"], []],
  ["json", ["format"], []],
  ["without-peer", ["expect", "log", "full"], []],
  ["check", ["yes", "message", "without-peer"], []],
  // What apply would commit is already on the firewall, and changes shows it.
  ["check", ["dry-run"], ["apply"]],
  ["firewall", ["all"], ["apply", "revert"]],
])("whatever takes --%s also takes %j, except %j", (option, companions, except) => {
  const lacking = takers(option).filter(([, each]) => companions.some((name) => !optionsOf(each, SHELL).has(name)));
  expect(lacking.map(([name]) => name)).toEqual(except);
});

test("--format json is --json in every subcommand, and text is a format wherever it is the default", () => {
  for (const [name, { operands }] of takers("json")) {
    const line = `${name}${" x".repeat(operands?.min ?? 0)}`;
    expect(parse(`${line} --format JSON`)).toEqual(parse(`${line} --json`));
    if (name !== "report") expect(parse(`${line} --format Text`).options).toEqual({ format: "text" });
  }
});

test.each([
  ["plan --format yaml", "--format takes text, markdown or json."],
  ["report --format text", "--format takes html, csv or json."],
  ["health --format nagios --json", "Give --format nagios or --json, not both."],
  ["report --format json --out a.json", "Leave out --out"],
  ["usage --host a --host b", "Give --host once."],
  ["plan --file - --expect -", "Standard input can be read only once."],
])("%s is refused", (line, problem) => {
  expect(() => parse(line)).toThrow(problem);
});

test.each([
  ["health", true],
  ["export --out a.sgs", true],
  ["export", false],
  ["run show", false],
  ["secret KEY --show", false],
  ["rollback --dry-run", false],
  ["report --format csv", false],
])("the text of %s may be folded: %s", (line, expected) => {
  expect(mayFold(parse(line))).toBe(expected);
});
