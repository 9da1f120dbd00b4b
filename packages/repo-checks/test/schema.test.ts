import { expect, test } from "vitest";
import { find, read } from "./workspace.ts";

const SCHEMA = "packages/cos-model/src/schema/";
const codeOf = (file) => read(file).replace(/^\s*(?:\/\/|\/?\*).*$/gm, "");

/** The parts of the schema's names, such as `Folder` and `Route`. */
const PARTS = new Set(
  find(`${SCHEMA}types/*.ts`).flatMap((file) => codeOf(file).match(/[A-Z][a-z]{2,}|\b[A-Z]{3,5}\b/g)),
);
/** These find one exact name in a line of text. */
const EXACT = [
  String.raw`/^set\s.*\sName=/`,
  String.raw`/^\s*add\s+PSK\s/`,
  String.raw`/<PSK\s(?:[^<>]*?\s)?Name="([^"]*)"/`,
];

const REGEX = /(?<=[=(,[:!&|?>]\s*|return )\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//g;
const PARTIAL = /\.(?:startsWith|endsWith|includes)\(["`]\w+["`]\)|new RegExp\(["`].*/g;
const ON_A_NAME =
  /\.test\([\w.?]*\b(?:type|property)\)|\b(?:type|property)\.(?:startsWith|endsWith|includes|match)\(["`/]/g;

function patternsIn(code) {
  const namesAPart = (text) => text.match(/[A-Z][a-z]{2,}|\b[A-Z]{3,5}\b/g)?.some((part) => PARTS.has(part));
  const written = [...(code.match(REGEX) ?? []), ...(code.match(PARTIAL) ?? [])];
  // A check of a name's characters knows nothing about it.
  const uses = code.replace(/(?:\/\^\[A-Z\]\\w\*\$\/i|UNTYPEABLE_NAME)\.test/g, "").match(ON_A_NAME) ?? [];
  return [...written.filter((text) => namesAPart(text) && !EXACT.includes(text)), ...uses];
}

test.each([
  "const RULE = /(?:Policy|^IPRule)$/;",
  'other.type.endsWith("Folder")',
  'name.startsWith("Comment")',
  "/hex/i.test(property)",
])("%s counts as a pattern over names", (code) => {
  expect(patternsIn(code)).not.toEqual([]);
});

test("only the schema matches the names of types and properties against patterns", () => {
  const files = find("{packages/{cos-model,cos-client,subcommands},apps/{cli,mcp,pi-extension}}/src/**/*.ts");
  const found = files.flatMap((file) =>
    file.startsWith(SCHEMA) ? [] : patternsIn(codeOf(file)).map((pattern) => `${file}: ${pattern}`),
  );
  expect(found).toEqual([]);
});
