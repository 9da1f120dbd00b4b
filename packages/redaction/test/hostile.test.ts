import { expect, test } from "vitest";
import { redact, secretsIn, tableLeftOpen } from "../src/index.ts";

// Quadratic work on these sizes would take minutes and so run into the test's timeout.
const repeat = (unit, size) => unit.repeat(size / unit.length);

test.each(["x", "A_", " ", '"', "\\", "-", "key", "a://b:", "\n", "Key ", "<key "])(
  "a line of %j is unchanged",
  (unit) => {
    const text = `${repeat(unit, 500_000)} @`;
    expect(redact(text, ["admin", "a long secret"]) === text).toBe(true);
  },
);

test.each([
  "key=",
  'key="',
  'key="a"',
  'key=\\"',
  "key='\n",
  'key=a"b ',
  "key: ",
  "key:\n ",
  "?key=",
  "<key>a",
  "<key><![CDATA[",
  '"key":',
  "\nkey=",
  "a  Key\n-- --\n",
  "a  Key\n-  --\n",
  "\nA  Key\n",
  `a  Key\n${"--  ".repeat(12)}\n${"--  ".repeat(12)}\n`,
  "Name  Key\n----  ---\nfw:/> a b c\n",
  "set key=a b ",
  "key= ",
  "Private-MAC:",
  'a="key:" ',
  'a="key=1">',
  "error key: is ",
  " -key 1",
  `${"Ab".repeat(32)}\n`,
  `${"Ab".repeat(32)}\n-\n`,
  `${"x".repeat(45)} key="a\n`,
])("repeating %j takes linear time", (unit) => {
  const text = `Password=s3cret\n${repeat(unit, 500_000)}`;
  expect(redact(text).startsWith("Password=[REDACTED]\n")).toBe(true);
  expect(secretsIn(text)[0]).toBe("s3cret");
  expect(tableLeftOpen(text)).not.toContain("s3cret");
});

test.each(["Password=", 'Password="', "Password: ", "?password=", "<Password>", "-----BEGIN PRIVATE KEY-----\n"])(
  "a value of 25 MB after %j is masked",
  (prefix) => {
    expect(redact(prefix + "x".repeat(25_000_000)).slice(0, 100)).toBe(`${prefix}[REDACTED]`);
  },
);
