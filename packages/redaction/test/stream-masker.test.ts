import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { redact, StreamMasker } from "../src/index.ts";

const key = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" });
const lines = key.trimEnd().split("\n");
const body = lines.slice(1, -1);
const secrets = ["c0rrect (horse)*", "pi"];

function mask(text, chunkLength = text.length) {
  const masker = new StreamMasker(secrets);
  let masked = "";
  for (let at = 0; at < text.length; at += chunkLength) masked += masker.push(text.slice(at, at + chunkLength));
  return masked + masker.push("", true);
}

const layouts = {
  plain: key,
  "with CRLF": key.replaceAll("\n", "\r\n"),
  "from grep -n": lines.map((line, index) => `keys/id:${index}:${line}\n`).join(""),
  "indented in YAML": lines.map((line) => `    ${line}\n`).join(""),
  "in JSON": `${JSON.stringify({ key })}\n`,
  "joined by spaces": `${lines.join(" ")}\n`,
  "without its end": `${lines.slice(0, -1).join("\n")}\n`,
  "without its start": `${lines.slice(1).join("\n")}\n`,
  "in PuTTY's format": `Private-Lines: ${body.length}\n${body.join("\n")}\nPrivate-MAC: 00\n`,
  "in a very long line": `${"x ".repeat(3000)}${JSON.stringify(key)}${" y".repeat(3000)}\n`,
};

test.each(Object.keys(layouts))("a private key %s is masked however it is chunked", (name) => {
  const text = `before\n${layouts[name]}and after.\n`;
  const masked = mask(text);
  expect(body.filter((line) => masked.includes(line.slice(0, 12)))).toEqual([]);
  expect(masked).toMatch(/^before\n.*\nand after\.\n$/s);
  for (const length of [1, 2, 7, 64, 65, 300]) expect(mask(text, length)).toBe(masked);
});

test("typed secrets are masked at any cut, and a short one only as a word", () => {
  const filler = "😀".repeat(600);
  const text = `xc0rrect (horse)*y pi ping api\n${filler}c0rrect (horse)* ${filler}pi`;
  for (const length of [1, 2, 7, 1000]) {
    expect(mask(text, length)).toBe(`x[REDACTED]y [REDACTED] ping api\n${filler}[REDACTED] ${filler}[REDACTED]`);
  }
});

test.each([
  "PasswordAuthentication no\npassword=requisite\nSecret: name\r\n",
  `-----BEGIN CERTIFICATE-----\n${body.join("\n")}\n-----END CERTIFICATE-----\n`,
  `a.pem:-----BEGIN RSA PRIVATE KEY-----\ntotal 4\n${"0123456789abcdef".repeat(4)}  /var/file\ndone\n`,
])("ordinary output %# is untouched", (text) => {
  expect(mask(text, 5)).toBe(text);
});

test.each([
  ["a line", "x".repeat(10_000)],
  ["base64", `${body[0]}\n`.repeat(150)],
  ["key markers", `${lines[0]}${" ".repeat(10_000)}`],
])("endless %s is released as it comes", (_name, chunk) => {
  const masker = new StreamMasker(secrets);
  let held = 0;
  for (let round = 0; round < 100; round++) held += chunk.length - masker.push(chunk).length;
  expect(held).toBeLessThan(30_000);
});

test.each([
  ["a key with neither marker", `${body.join("\n")}\n`, "[REDACTED]\n".repeat(body.length)],
  ["the same with CRLF", `${body.join("\r\n")}\r\n`, "[REDACTED]\r\n".repeat(body.length)],
  ["a folded password", "was c0rrect (ho\r\n  rse)*.", "was [REDACTED]\r\n  [REDACTED]."],
  ["a short value that touches another secret", "pic0rrect (horse)*pi", "[REDACTED]".repeat(3)],
])("%s is masked", (_name, text, expected) => {
  for (const length of [1, 7, 64, 1000]) expect(mask(text, length)).toBe(expected);
});

test.each([
  "",
  "42\n",
  "MyService\n",
  key,
  `${body[0]}\n`,
  `token: ${body[0]}\n`,
  `The fingerprint is SHA256:${body[0].slice(0, 43)}. `,
  `-----BEGIN CERTIFICATE-----\n${body.join("\n")}\n-----END CERTIFICATE-----\n`,
])("an unfinished question is released at once after output %#", (output) => {
  for (const question of ["Continue? [y/N]", "New password: "]) {
    const masker = new StreamMasker(secrets);
    const released = [...(output + question)].map((character) => masker.push(character)).join("");
    expect(released.slice(-question.length)).toBe(question);
    expect(masker.push("", true)).toBe("");
  }
});

test("a long path is not taken for a key, nor is an encoded file in a stream", () => {
  const path = `/usr/share/${"Fonts/".repeat(10)}Regular\n`;
  const file = `${body[0]}\n`.repeat(1500);
  for (const text of [path, file]) expect(mask(text, 3000) === text).toBe(true);
  expect(redact(path)).toBe(path);
  expect(redact(file) === "[REDACTED]\n".repeat(1500)).toBe(true);
});

test.each([`${body[0]}\n`, body[0], "abcd\n"])("a body of any length stays masked after its marker (%#)", (unit) => {
  const masked = mask(`${lines[0]}\n${unit.repeat(200_000 / unit.length)}\nthe end.\n`, 3001);
  expect(masked.replace(/\[REDACTED\]|\n/g, "")).toBe(`${lines[0]}the end.`);
});
