import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redact, StreamMasker } from "../src/index.ts";

const BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
const SECRETS = ["correct horse", "admin", "p@ss-w0rd!", "räv😀"];
const MARKERS = [
  "-----BEGIN RSA PRIVATE KEY-----",
  "-----END RSA PRIVATE KEY-----",
  "-----BEGIN CERTIFICATE-----",
  "-----END CERTIFICATE-----",
  "Private-Lines: 14",
  "Private-MAC: 00",
];
const BASE64 = [BODY, BODY, BODY, BODY.slice(0, 44), "A".repeat(64), "jAgEA", "ab==", "42"];
const PROSE = ["done", "Continue? [y/N]", "LOG: link down", "DEK-Info: AES,00", "CertificateData:", ""];

const foldedSecret = fc
  .tuple(fc.constantFrom(...SECRETS), fc.nat(13), fc.constantFrom("", "", "\n", "\r\n   ", " \n\n"))
  .map(([secret, at, fold]) => [...secret].toSpliced(at, 0, fold).join(""));
const word = fc.oneof(
  { arbitrary: fc.constantFrom(...BASE64), weight: 3 },
  fc.constantFrom(...MARKERS),
  fc.constantFrom(...PROSE),
  foldedSecret,
);
const lineBreak = fc.constantFrom("\n", "\r\n", "\n    ", "\nid:3:", "\nMay 1 app: ", '\\n",\n"');
const glue = fc.constantFrom("\n", "\n\n", " ", "\\n", "", "-", ". ");

/** No word is a secret's name, so all that `redact` hides is a private key or a known value. */
const output = fc
  .tuple(lineBreak, fc.array(fc.tuple(word, fc.option(glue, { freq: 2 })), { maxLength: 14, size: "max" }))
  .map(([usual, words]) => words.map(([text, separator]) => text + (separator ?? usual)).join(""));
const chunkLengths = fc.array(fc.constantFrom(1, 1, 2, 5, 33, 65, 400), { minLength: 1 });

function stream(text, lengths) {
  const masker = new StreamMasker(SECRETS);
  let masked = "";
  for (let at = 0, index = 0; at < text.length; index++) {
    const end = at + lengths[index % lengths.length];
    masked += masker.push(text.slice(at, end));
    at = end;
  }
  return masked + masker.push("", true);
}

const visible = (text) => text.replace(/\[REDACTED\]|\s/g, "");

/** Whether each line shows only what the same line of the other text shows, in the same order. */
function showsNoMore(text, other) {
  const otherLines = other.split("\n").map(visible);
  return text.split("\n").every((line, index) => {
    let at = 0;
    for (const character of visible(line)) {
      at = otherLines[index].indexOf(character, at) + 1;
      if (at === 0) return false;
    }
    return true;
  });
}

function checkAgreement(text, lengths) {
  const streamed = stream(text, lengths);
  const whole = redact(text, SECRETS);
  expect(streamed.split("\n")).toHaveLength(whole.split("\n").length);
  if (!showsNoMore(streamed, whole)) expect(streamed).toBe(whole);
}

test("however a stream is split, it hides every key and known value that redact hides", () => {
  return fc.assert(fc.property(output, chunkLengths, checkAgreement), propertyOptions(3000));
});

test("the same holds where the text is longer than the masker's window", () => {
  const filler = fc
    .tuple(fc.constantFrom("a line of text\n", `${BODY}\n`, `id:3:${BODY}\n`), fc.constantFrom(15_000, 55_000))
    // Only a stream lets an encoded file through.
    .filter(([line, length]) => length < 20_000 || !line.startsWith(BODY))
    .map(([line, length]) => line.repeat(length / line.length));
  const longOutput = fc.tuple(output, filler, output).map((parts) => parts.join("\n"));
  const lengths = fc.array(fc.integer({ min: 1500, max: 9000 }), { minLength: 1 });
  return fc.assert(fc.property(longOutput, lengths, checkAgreement), propertyOptions(60));
});
