import { expect, test } from "vitest";
import { checkLine, contextCommands, endedInPlace, lifecycleStep } from "../src/index.ts";

test.each([..."\t\r\n\x1b\x7f\x00\x03\u0085\u009b\u2028"])("the control character %j is refused", (character) => {
  expect(() => checkLine(`stats${character}activate`)).toThrow(
    /The command has a control character \(U\+\w{4}\) at position 6/,
  );
  expect(() => contextCommands(`A a${character}`)).toThrow("The context has a control character");
});

test("a line holds 1 to 2048 characters", () => {
  expect(checkLine("x".repeat(2048))).toHaveLength(2048);
  expect(() => checkLine("x".repeat(2049))).toThrow("2049 characters and the limit is 2048");
  expect(() => checkLine("  ")).toThrow("empty");
  expect(() => checkLine("a\ud83d")).toThrow("half of a Unicode character");
});

test("no-break spaces are spaces, except inside quotes", () => {
  expect(checkLine('set\u00a0X\u202fy Comments="a\u00a0b"')).toBe('set X y Comments="a\u00a0b"');
});

test("printable text passes unchanged", () => {
  expect(checkLine(' set X y Comments="a; $(b) | ö"  ')).toBe('set X y Comments="a; $(b) | ö"');
});

test.each([
  ["", []],
  [" / ", []],
  ["IPRuleSet main", ["cc IPRuleSet main"]],
  ["OSPFProcess p1  >  OSPFArea a1", ["cc OSPFProcess p1", "cc OSPFArea a1"]],
  ['Folder "a > \\" >  b" > X y>z', ['cc Folder "a > \\" >  b"', "cc X y>z"]],
])("the context %j takes the steps %j", (context, steps) => expect(contextCommands(context)).toEqual(steps));

test.each(["A a >", "> A a", "A a > > B b", "-print"])("the context %j has a step that is no object", (context) => {
  expect(() => contextCommands(context)).toThrow("empty or an option");
});

test("activate is known in any case and abbreviated, but its help is not it", () => {
  expect(
    ["activate", "ACTIVATE", "act", '"activate"', "activate -h", "ha -activate", "a"].filter(
      (line) => lifecycleStep(line) === "activate",
    ),
  ).toEqual(["activate", "ACTIVATE", "act", '"activate"']);
});

test.each([
  ["cc A a", "/", "/a", true],
  ["cc B b", "/a", "/b", true],
  ["cc B b", "/main", "/ma", true],
  ["cc A a", "/", "/", false],
  ["cc B b", "/a", "/", false],
  ["cc C c", "/a/b", "/a", false],
  ["cc", "/a", "/a", false],
  ["cc ..", "/", "/", true],
  ["cc ..", "/a", "/a", false],
  ["cc -print", "/a", "/a", true],
  ["set A a", "/a", "/", false],
])("%s from %s to %s is as meant: %s", (command, before, after, expected) => {
  expect(endedInPlace(command, before, after)).toBe(expected);
});
