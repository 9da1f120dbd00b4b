import { expect, test } from "vitest";
import { capOutput, OutputCollector, visible } from "../src/index.ts";

test("an extension can cap a text or a stream", async () => {
  const limits = { maxBytes: 400, maxLines: 10 };
  const collector = new OutputCollector({ maxBytes: 400, maxFileBytes: 1000, keep: "end" });
  collector.append("short");
  expect(collector.finish(limits)).toEqual({ text: "short", truncated: false });
  expect(await capOutput("short", { ...limits, keep: "end" })).toEqual({ text: "short", truncated: false });
});

test("visible spells out what a terminal would act on or hide", () => {
  expect(visible("a\x1b[2J\r\n\t\x9b\u202e\u200b\u{e0041} é😀")).toBe(
    "a\\x1b[2J\\r\\n\\t\\x9b\\u{202e}\\u{200b}\\u{e0041} é😀",
  );
});
