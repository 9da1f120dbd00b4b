import { expect, test } from "vitest";
import { checkLine, contextCommands, endedInPlace, isKnownVerb, lifecycleStep } from "../src/index.ts";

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

test("a caller can set another limit", () => {
  expect(checkLine("x".repeat(3000), "Line 7", 3000)).toHaveLength(3000);
  expect(() => checkLine("x".repeat(3001), "Line 7", 3000)).toThrow("Line 7 has 3001 characters and the limit is 3000");
});

test.each([
  ["a typographic quote", "“”‘’„‚«»‹›′″＂"],
  ["a typographic dash", "‐‑–—−"],
  ["an ellipsis", "…"],
  ["a soft hyphen", "\u00ad"],
  ["an invisible character", "\u200b\u200d\u200e\u202e\u2060\u2066\ufeff\u{e0041}"],
  ["a full-width character", "＝，：／１。"],
  ["a ligature", "ﬁ"],
  ["the mark of a lost character", "\ufffd"],
  ["a typographic sign", "•⁄→™"],
])("%s is named outside straight quotes, and kept inside them", (name, characters) => {
  for (const character of characters) {
    const code = character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
    const check = () => checkLine(` set "ab" K=${character}Winter`);
    expect(check).toThrow(`The command has ${name} (U+${code}) at position 13,`);
    expect(check).not.toThrow("Winter");
    const quoted = `set X y K="a \\" ${character}"`;
    expect(checkLine(quoted)).toBe(quoted);
  }
});

test("letters, keyboard signs and a leading byte order mark are fine without quotes", () => {
  expect(checkLine("\ufeffset X Malmö K=é日本o\u0308§€£½'")).toBe("set X Malmö K=é日本o\u0308§€£½'");
});

test("a quote that is never closed is refused, and a curly closing quote is named as the cause", () => {
  expect(() => checkLine('set "X" K="a b')).toThrow("a quote at position 11 that is not closed");
  expect(() => checkLine('set "X" K="a\\"')).toThrow("a quote at position 11 that is not closed");
  expect(() => checkLine('set "X" K="a b”')).toThrow("a typographic quote (U+201D) at position 15");
});

test("a verb is known whole, or by three or more letters", () => {
  const known = ["show", "SHOW", "sho", "cc", "ha", "ls", "nd", "mem", "reconf", "pcapdump", "undelete"];
  expect([...known, "", "sh", "c", "shows", "horse", "show X", "constructor"].filter(isKnownVerb)).toEqual(known);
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
