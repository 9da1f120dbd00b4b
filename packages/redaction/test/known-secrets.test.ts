import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { KnownSecrets, redact } from "../src/index.ts";

test("a set grows between calls, and combines with lists", () => {
  const known = new KnownSecrets();
  expect(redact("admin administrators", known)).toBe("admin administrators");
  for (const value of ["admin", "", "admin"]) known.add(value);
  expect(redact("admin administrators xopen sesamex", known, ["open sesame"])).toBe(
    "[REDACTED] administrators x[REDACTED]x",
  );
  expect([...known.values()]).toEqual(["admin"]);
});

test("one set finds what a set for each value finds", () => {
  const word = (maxLength) => fc.string({ unit: fc.constantFrom(..."aaabbcdeš \n"), maxLength, size: "max" });
  return fc.assert(
    fc.property(fc.array(word(10), { maxLength: 20, size: "max" }), word(30), (values, filler) => {
      const text = values.map((value, index) => value + filler.slice(index, index + 2)).join("");
      expect(redact(text, new KnownSecrets(values))).toBe(redact(text, ...values.map((value) => [value])));
    }),
    propertyOptions(1000),
  );
});

// Trying each value on each line would take minutes and so run into the test's timeout.
test("a script may add 50,000 users", () => {
  const known = new KnownSecrets();
  const replies = new Set();
  for (let user = 0; user < 50_000; user++) {
    known.add(`Password-${user}`);
    replies.add(redact(`Bad value Password-${user >> 1}.`, known));
  }
  expect([...replies]).toEqual(["Bad value [REDACTED]."]);
});
