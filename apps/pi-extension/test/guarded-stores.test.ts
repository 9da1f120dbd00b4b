import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { ToolGuard } from "../src/guards/tool-guard.ts";

const STAMP = "2026-01-02T03-04-05.000Z";
const RECORDS = ["after.bak", "after.bak.1a2b.tmp", "started.json", "committed.json", "withdrawn.json"];
const STORED = [
  ...["clavister-backups/default", "forgotten"].flatMap((folder) =>
    RECORDS.map((name) => `${folder}/${STAMP}/${name}`),
  ),
  ...["clavister-keys", "other/clavister-keys"].flatMap((folder) => [
    `${folder}/key-a.json`,
    `${folder}/key-a.json.1a2b.tmp`,
  ]),
];

test("kept keys and change records are guarded, also those of other settings", () => {
  using directory = temporaryDirectory();
  for (const file of [...STORED, "notes.txt"]) {
    mkdirSync(dirname(join(directory.path, file)), { recursive: true });
    writeFileSync(join(directory.path, file), "{}");
  }
  const guard = new ToolGuard(join(directory.path, "clavister.json"));
  const passes = (toolName, input) => !guard.checkCall({ toolName, input, toolCallId: "1" }, directory.path)?.block;
  const readable = (path) => passes("read", { path }) || passes("bash", { command: `cat {"${path}",x}` });
  expect([...STORED, "notes.txt"].filter(readable)).toEqual(["notes.txt"]);
});
