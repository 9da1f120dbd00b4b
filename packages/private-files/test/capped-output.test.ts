import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { propertyOptions, temporaryDirectory } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { capOutput, OutputCollector } from "../src/index.ts";

const limits = { maxBytes: 400, maxLines: 10 };
const numbers = Array.from({ length: 50 }, (_, index) => `${index + 1}\n`).join("");

beforeEach(() => {
  const directory = temporaryDirectory();
  vi.stubEnv("TMPDIR", directory.path);
  return () => {
    vi.unstubAllEnvs();
    directory[Symbol.dispose]();
  };
});

test("text exactly at the limits is unchanged", async () => {
  const text = `${"x".repeat(39)}\n`.repeat(10);
  expect(await capOutput(text, { ...limits, keep: "end" })).toEqual({ text, truncated: false });
});

test("the whole text goes to a private file that the notice names", async () => {
  const { text, path } = await capOutput(numbers, { ...limits, keep: "start" });
  expect(text).toBe(
    `1\n2\n3\n4\n5\n6\n7\n8\n9\n[Output truncated: this is the start of 50 lines, 141 bytes. Full output: ${path} ]`,
  );
  expect(readFileSync(path, "utf8")).toBe(numbers);
  expect([statSync(dirname(path)).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
});

test.each(["start", "end"])("one huge line still gives its %s", async (keep) => {
  const { text } = await capOutput("😀".repeat(5000), { ...limits, keep });
  expect(text.split("\n")[keep === "start" ? 0 : 1]).toMatch(/^(😀){40,}$/u);
});

test("a failed write is reported, and the kept part is still returned", async () => {
  vi.stubEnv("TMPDIR", join(process.env.TMPDIR, "missing"));
  const { text, path } = await capOutput(numbers, { ...limits, keep: "end" });
  expect(text).toMatch(/could not be saved .*ENOENT.*\n42\n[\d\n]*\n50$/);
  expect(path).toBeUndefined();
});

test("a stream past the file's limit keeps its end and says what was saved", () => {
  const collector = new OutputCollector({ maxBytes: 400, maxFileBytes: 1000, keep: "end" });
  for (let round = 0; round < 100; round++) collector.append(numbers);
  expect(collector.kept.length).toBeLessThan(410);
  const { text, path } = collector.finish(limits);
  expect(text).toMatch(/5000 lines.*Only the first 1000 bytes were saved.*\n50$/s);
  expect(readFileSync(path, "utf8")).toBe(numbers.repeat(100).slice(0, 1000));
});

test("any stream ends within the limits, in whole characters, with nothing lost", async () => {
  const chunk = fc.string({ unit: fc.constantFrom("a", "é", "€", "😀", "\n", "b".repeat(60)), maxLength: 20 });
  const property = fc.property(fc.array(chunk), fc.constantFrom("start", "end"), (chunks, keep) => {
    const collector = new OutputCollector({ maxBytes: 500, maxFileBytes: 1e6, keep });
    for (const text of chunks) collector.append(text);
    const { text, truncated, path } = collector.finish(limits);
    const whole = chunks.join("");
    expect(truncated ? readFileSync(path, "utf8") : text).toBe(whole);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(400);
    expect(text.replace(/\n$/, "").split("\n").length).toBeLessThanOrEqual(10);
    const part = text.replace(/\n?\[Output.*\]\n?/, "").replace(/\n$/, "");
    expect(keep === "start" ? whole.startsWith(part) : whole.trimEnd().endsWith(part.trimEnd())).toBe(true);
    expect(text.isWellFormed()).toBe(true);
  });
  await fc.assert(property, propertyOptions(200));
});
