import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redact, secretsIn } from "../src/index.ts";

// No layout uses these characters, so any that survives comes from a secret.
const MARKS = /[QZJ7§]/;
const mark = fc.constantFrom(..."QZJ7");
const secretOf = (alphabet) =>
  fc
    .tuple(mark, fc.string({ unit: fc.constantFrom(...`QZJ7${alphabet}`), maxLength: 40 }), mark)
    .map((parts) => parts.join(""));
const anySecret = secretOf("§ \"'\\=:<>&@/#,;$[]");
const bareSecret = secretOf("§!#$%&*+,./;@");
const name = fc
  .tuple(
    fc.constantFrom(
      "Password",
      "PSKAscii",
      "PSKHex",
      "SharedSecret",
      "SNMPGetCommunity",
      "PrivateKey",
      "Key",
      "AuthMD5Key",
    ),
    fc.constantFrom(
      (text) => text,
      (text) => text.toLowerCase(),
      (text) => text.toUpperCase(),
    ),
  )
  .map(([text, recase]) => recase(text));

const escaped = (secret) => secret.replace(/["\\]/g, "\\$&");
const xml = (secret) => secret.replace(/["<>&]/g, (character) => `&#x${character.charCodeAt(0).toString(16)};`);
const fold = (text, width) => text.match(new RegExp(`.{1,${width}}`, "g"));
const layout = (secret, render) =>
  fc.tuple(name, secret, fc.integer({ min: 40, max: 90 })).map((args) => render(...args));

const planted = fc.oneof(
  layout(anySecret, (n, s) => `set X y ${n}="${escaped(s)}" Other${n}="${escaped(s)}" Groups=keep`),
  layout(bareSecret, (n, s) => `set X y ${n}= ${s} Groups=keep`),
  layout(bareSecret, (n, s) => `set X y ${n}.0=${s} Groups=keep`),
  layout(bareSecret, (n, s) => `set X y ${n}=${fold(s, 5).join(" ")}  ${s} -keep`),
  layout(
    secretOf(""),
    (n, s) => `${fold(`add Thing ${"n".repeat(40)} ${n}=${fold(s, 4).join(" ")}`, 80).join("\n")}\n\nkeep`,
  ),
  layout(bareSecret, (n, s) => `run -${n}=${s} Groups=keep`),
  layout(
    anySecret,
    (n, s, width) => `${fold(`add Thing ${"n".repeat(30)} ${n}="${escaped(s)}" Index=1`, width).join("\n")}\n\nkeep`,
  ),
  layout(
    secretOf(""),
    (n, s, width) => `${fold(`add Thing ${"n".repeat(30)} ${n}=${s} Index=1`, width).join("\n")}\n\nkeep`,
  ),
  layout(
    anySecret,
    (n, s) => `${n.padStart(20)}:  ${fold(s, 12).join(`\n${" ".repeat(23)}`)}\n${"Name".padStart(20)}:  keep`,
  ),
  layout(anySecret, (n, s) => `${n.padEnd(19)}: ${s}\nName               : keep`),
  layout(anySecret, (n, s) => `Property            Value\n${n.padEnd(20)}${s}\nName                keep`),
  layout(anySecret, (n, s) => {
    const rows = fold(s, 16).map((cell, index) =>
      `${index ? "   " : "row"}   ${cell.padEnd(16)}  ${index ? "" : "keep"}`.trimEnd(),
    );
    return [`Name  ${n.padEnd(16)}  Note`, `----  ${"-".repeat(16)}  ----`, ...rows, "fw1:/> stats"].join("\n");
  }),
  layout(anySecret, (n, s) => `<Thing ${n}="${xml(s)}"/>\n<${n}>${xml(s)}</${n}>\n<Name>keep</Name>`),
  layout(anySecret, (n, s) => JSON.stringify({ [n]: s, name: "keep" })),
  layout(anySecret, (n, s) => `https://bob:${encodeURIComponent(s)}@keep/?${n}=${encodeURIComponent(s)}&a=1`),
  layout(secretOf("+/"), (_n, s) => `keep it\n-----BEGIN EC PRIVATE KEY-----\n${fold(s, 16).join("\n")}\nno end`),
);

test("no planted secret survives, and its neighbours do", () => {
  return fc.assert(
    fc.property(fc.array(planted, { minLength: 1, maxLength: 4 }), (blocks) => {
      const result = redact(blocks.join("\n\n"));
      expect(result).not.toMatch(MARKS);
      expect(result.match(/keep/g)).toHaveLength(blocks.length);
    }),
    propertyOptions(2000),
  );
});

test("a secret typed in a command is masked wherever the answer repeats it", () => {
  return fc.assert(
    fc.property(name, anySecret, fc.integer({ min: 5, max: 60 }), (n, secret, width) => {
      const known = secretsIn(`set X y ${n}="${escaped(secret)}"`);
      const answer = `Bad value\n- ${fold(secret, width).join("\n   ")} -\nor ${escaped(secret)} here`;
      expect(redact(answer, known)).not.toMatch(MARKS);
    }),
    propertyOptions(1000),
  );
});

const FRAGMENTS = [
  ...[
    "Password",
    "Key",
    "PSK",
    "Name",
    "Property  Value",
    "admin",
    "longsecret",
    "x",
    "x".repeat(40),
    "[REDACTED]",
    "<empty>",
  ],
  ...[
    "=",
    ":",
    ": ",
    " ",
    "  ",
    "\n",
    "\n",
    "\n  ",
    '"',
    "'",
    "\\",
    "<",
    ">",
    "</",
    "?",
    "&",
    "://",
    "@",
    "\n----  ----\n",
  ],
  ...["-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"],
];

test("any text keeps its lines, and a second redaction changes nothing", () => {
  const text = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  return fc.assert(
    fc.property(text, fc.subarray(["admin", "longsecret", "RED", "x\nx", "]"]), (original, known) => {
      const result = redact(original, known);
      expect(result.split("\n")).toHaveLength(original.split("\n").length);
      expect(redact(result, known)).toBe(result);
    }),
    propertyOptions(5000),
  );
});
