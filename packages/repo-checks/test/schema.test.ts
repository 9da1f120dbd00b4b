import { expect, test } from "vitest";
import { find, read } from "./workspace.ts";

const SCHEMA = "packages/cos-model/src/schema/";
const codeOf = (file) => read(file).replace(/^\s*(?:\/\/|\/?\*).*$/gm, "");

const wordsIn = (text) => text.replace(/\\p\{\w+\}/gi, "").match(/\b[A-Z]\w{2,}/g) ?? [];
const NAMES = find(`${SCHEMA}types/*.ts`)
  .flatMap((file) => wordsIn(codeOf(file)))
  .join(" ");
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

/** These check a name's characters, or a service's protocol. */
const HARMLESS = [String.raw`/^[A-Z]\w*$/i.test`, "UNTYPEABLE_NAME.test", "udp)$/.test"];

function patternsIn(code) {
  const written = [...(code.match(REGEX) ?? []), ...(code.match(PARTIAL) ?? [])].filter(
    (text) => !EXACT.includes(text) && wordsIn(text).some((word) => NAMES.includes(word)),
  );
  const uses = HARMLESS.reduce((rest, test) => rest.replaceAll(test, ""), code).match(ON_A_NAME) ?? [];
  return [...written, ...uses];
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
