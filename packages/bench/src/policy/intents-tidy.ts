import { deepStrictEqual, ok } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { table } from "../figures.ts";
import { generateRules, type Rule, readClassBench } from "./rules.ts";
import { toXml } from "./xml.ts";

const GENERATED_RULES = 10_000;

interface Tidied {
  trafficComplete: boolean;
  changes: unknown[];
  opens: unknown[];
  closes: unknown[];
}

async function measureTidy(name: string, rules: Rule[], folder: string): Promise<string[]> {
  const from = join(folder, "policy.xml");
  writeFileSync(from, toXml(rules));
  const { cells, stdout } = await timeCli(["tidy", "--dry-run", "--from", from, "--json"], { samples: 3 });
  const { trafficComplete, changes, opens, closes } = JSON.parse(stdout) as Tidied;
  ok(trafficComplete);
  deepStrictEqual([...opens, ...closes], []);
  return [name, String(rules.length), String(changes.length), ...cells];
}

/** Throws if the plan changes any traffic. */
export async function benchTidy(classBenchFiles: string[]): Promise<string> {
  const rows: string[][] = [];
  const directory = temporaryDirectory();
  try {
    for (const path of classBenchFiles)
      rows.push(await measureTidy(basename(path), readClassBench(readFileSync(path, "utf8")), directory.path));
    rows.push(await measureTidy("Generated", generateRules(GENERATED_RULES), directory.path));
  } finally {
    directory[Symbol.dispose]();
  }
  return table(["Rule set", "Rules", "Removed", "Planned and proved", "Memory"], rows);
}
