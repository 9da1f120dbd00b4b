import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SITES } from "@pi-clavister/test-kit";
import { measureCli } from "../cli-process.ts";
import { type Lab, withLab } from "../devices.ts";
import { round, table } from "../figures.ts";

const ENTRIES = 10_000;
const DAILY = 100;

/** Scattered hosts, as in a real feed. */
function feedFrom(first: number): string {
  const host = (index: number): string => {
    const bits = Math.imul(index + 1, 2_654_435_761) >>> 0;
    return [11 + (bits % 80), (bits >>> 24) & 255, (bits >>> 16) & 255, (bits >>> 8) & 255].join(".");
  };
  return Array.from({ length: ENTRIES }, (_, at) => `${host(first + at)} ; seen`).join("\n");
}

async function measure(lab: Lab): Promise<string[][]> {
  const file = join(lab.directory, "feed.txt");
  const untilActivate = async (name: string, first: number): Promise<string[]> => {
    writeFileSync(file, feedFrom(first));
    const startedAt = Date.now();
    const [, memory = ""] = await measureCli(lab, ["block", "--yes", "--file", file], "read back as planned", 1, 1);
    return [name, `${round(Number(lab.activations.at(-1)) - startedAt)} ms`, memory];
  };
  writeFileSync(file, feedFrom(0));
  return [
    ["Planned", ...(await measureCli(lab, ["block", "--dry-run", "--file", file], "add Access", 1, 3))],
    await untilActivate("Until `activate`", 0),
    await untilActivate(`Until \`activate\`, with ${DAILY} entries replaced`, DAILY),
  ];
}

export async function benchBlock(): Promise<string> {
  const simulator = { configuration: SITES.static.configuration, reconfigureMs: 0 };
  const rows = await withLab(1, 20, measure, { settings: { reconfigureWaitMs: 0 }, simulator });
  return table(["`block` of 10,000 entries at 20 ms", "Time", "Peak memory"], rows);
}
