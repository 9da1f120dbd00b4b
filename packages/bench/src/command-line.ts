import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot, runProcess } from "@pi-clavister/test-kit";
import { type Lab, withLab } from "./devices.ts";
import { median, round, table, timed } from "./figures.ts";

const ROUND_TRIP_MS = 20;
const FLEET_SIZE = 100;
const SCRIPT_LINES = 1000;
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Times the whole process. Its output must hold `marker` exactly `count` times. */
async function cli(
  { settingsPath, env }: Lab,
  args: string[],
  marker: string,
  count: number,
  samples: number,
): Promise<string[]> {
  const main = join(repositoryRoot, "apps/cli/src/main.ts");
  const runs: { ms: number; megabytes: number }[] = [];
  while (runs.length < samples) {
    const { ms, result } = await timed(() =>
      runProcess(process.execPath, ["--import", PRINT_PEAK, main, ...args, "--config", settingsPath], { env }),
    );
    if (result.code !== 0 || result.stdout.split(marker).length !== count + 1)
      throw new Error(`The CLI failed: ${result.stderr}`);
    runs.push({ ms, megabytes: Number(result.stderr) / 1000 });
  }
  return [
    `${round(median(runs.map(({ ms }) => ms)))} ms`,
    `${round(Math.max(...runs.map(({ megabytes }) => megabytes)))} MB`,
  ];
}

export async function benchCommandLine(): Promise<string> {
  const rows = await withLab(1, ROUND_TRIP_MS, async (lab) => {
    const script = join(lab.directory, "script.sgs");
    writeFileSync(
      script,
      Array.from({ length: SCRIPT_LINES }, (_, line) => `set IP4Address web_server Comments=c${line}\n`).join(""),
    );
    return [
      ["One read, with start-up and login", ...(await cli(lab, ["run", "stats"], "Uptime", 1, 5))],
      ["A script of 1,000 changes", ...(await cli(lab, ["run", "--file", script], "Modified", SCRIPT_LINES, 1))],
      ["`backup`", ...(await cli(lab, ["backup"], "config.sgs", 1, 3))],
      ["`diff`", ...(await cli(lab, ["diff"], "No difference", 1, 3))],
    ];
  });
  const fleet = await withLab(FLEET_SIZE, ROUND_TRIP_MS, (lab) =>
    cli(lab, ["run", "--all", "stats"], "Uptime", FLEET_SIZE, 3),
  );
  return table(["Work", "Time", "Peak memory"], [...rows, ["One read on 100 firewalls", ...fleet]]);
}
