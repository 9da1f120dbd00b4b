import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { execute, Fleet } from "../src/index.ts";

const line = (second, command, more) =>
  JSON.stringify({
    version: 1,
    time: new Date(Date.UTC(2027, 0, 1, 0, 0, second)).toISOString(),
    firewall: "hq",
    actor: "cli",
    command,
    change: false,
    outcome: "ok",
    ...more,
  });
const change = (second, command) =>
  ["outcome unknown", "ok"].map((outcome) => line(second, command, { change: true, id: command, outcome }));

async function showLog(lines, options, host) {
  const folder = temporaryDirectory();
  onTestFinished(() => folder[Symbol.dispose]());
  mkdirSync(join(folder.path, "clavister-log"));
  writeFileSync(join(folder.path, "clavister-log/2027-01.jsonl"), lines.flat().join("\n"));
  const result = { parts: [], json: {} };
  await execute(
    { name: "log", operands: [], options },
    {
      signal: new AbortController().signal,
      nextSteps: {},
      fleet: async () => new Fleet(join(folder.path, "clavister.json")),
      open: () => ({ write: (part) => result.parts.push(part), end: (json) => Object.assign(result.json, json) }),
      ...host?.(result),
    },
  );
  return result;
}

test("a shell gets the log in parts, each after it has taken the last, in order of time", async () => {
  const [begun, ended] = change(1, "add IP4Address Umeå");
  const reads = Array.from({ length: 1000 }, (_, at) => line(at + 2, `show Å${at}`));
  const taken = [];
  const { parts } = await showLog([begun, reads, ended, line(0, "slow")], { full: "" }, ({ parts }) => ({
    drain: async () => void taken.push(parts.length),
  }));
  expect(taken).toEqual([1, 2, 3, 4, 5, 6]);
  expect(parts.flatMap(({ output }) => output.split("\n").map((text) => text.split("cli ok: ")[1]))).toEqual([
    "slow",
    "add IP4Address Umeå",
    ...reads.map((_, at) => `show Å${at}`),
  ]);
});

test("a chat gets the newest entries, and is told of the others", async () => {
  const { json, parts } = await showLog([Array(50_002).fill(line(0, "ha")), line(1, "stats")], { full: "" });
  expect([json.entries.length, json.entries.at(-1).command, json.leftOut]).toEqual([50_000, "stats", 3]);
  expect(parts[0].notes).toEqual([expect.stringContaining("3 earlier entries are left out")]);
});

test("--changes leaves out the backups of an older release, and keeps a deploy and a person's scripts", async () => {
  const kept = [
    "script -create -name=pipelinetest.sgs",
    "script -remove -name=pipelinetest.sgs",
    "(upload) script/pi9876543210.sgs",
    "add IP4Address new",
    "script -execute -name=pi9876543210.sgs",
  ];
  const backup = [
    ...change(0, "script -create -name=pi0a1b2c3d4e.sgs"),
    line(1, "(download) script/pi0a1b2c3d4e.sgs"),
    ...change(2, "script -remove -name=pi0a1b2c3d4e.sgs"),
  ];
  const lines = [backup, ...kept.map((command) => change(3, command))];
  expect((await showLog(lines, { changes: "" })).json.entries.map(({ command }) => command)).toEqual(kept);
  expect((await showLog(lines, {})).json.entries).toHaveLength(kept.length + 3);
});
