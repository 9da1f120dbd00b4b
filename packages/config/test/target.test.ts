import { expect, it } from "vitest";
import { formatAddress, judgeHostKeys, parseTarget } from "../src/index.ts";
import { OTHER_PIN, PIN } from "./fixtures.ts";

it.each([
  [" fw1.example.com ", { host: "fw1.example.com" }],
  ["192.0.2.10:2222", { host: "192.0.2.10", port: 2222 }],
  ["admin@fw1", { host: "fw1", username: "admin" }],
  ["ann@example.com@fw1:22", { host: "fw1", port: 22, username: "ann@example.com" }],
  ["2001:db8::22", { host: "2001:db8::22" }],
  ["fe80::1%eth0", { host: "fe80::1%eth0" }],
  ["[::1]", { host: "::1" }],
  ["ssh://admin@[2001:db8::1]:2222/", { host: "2001:db8::1", port: 2222, username: "admin" }],
  ["ssh admin@fw1", { host: "fw1", username: "admin" }],
])("understands the target %j", (text, expected) => {
  expect(parseTarget(text)).toStrictEqual(expected);
});

it.each([
  ["", /The host must be/],
  ["fw 1", /The host must be/],
  ["-oProxyCommand", /The host must be/],
  ["192.0.2", /The host must be/],
  ["192.0.2.256", /The host must be/],
  ["https://fw1", /The host must be/],
  ["fw1:", /The port must be/],
  ["fw1:65536", /The port must be/],
  ["@fw1", /The user must be/],
  ["admin:secret@fw1", /no password/],
])("refuses the target %j", (text, expected) => {
  expect(() => parseTarget(text)).toThrow(expected);
});

it("brackets an IPv6 address", () => {
  expect(formatAddress({ host: "::1", port: 22 })).toBe("[::1]:22");
});

it.each([
  ["fw1", "fw1", 22, [OTHER_PIN, PIN], "pinned"],
  ["fw1", "fw1", 22, [OTHER_PIN], "changed"],
  ["fw1", "FW1.", 22, [OTHER_PIN], "changed"],
  ["2001:db8::1", "2001:0DB8:0::1", 22, [OTHER_PIN], "changed"],
  ["fw1", "fw2", 22, [PIN], "new"],
  ["fw1", "fw1", 23, [OTHER_PIN], "new"],
])("with %s saved, %s:%d presenting %j is %s", (savedHost, host, port, fingerprints, expected) => {
  const saved = { host: savedHost, port: 22, hostKeySha256: [PIN] };
  expect(judgeHostKeys(saved, { host, port }, fingerprints)).toBe(expected);
});
