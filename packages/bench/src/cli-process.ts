import { join } from "node:path";
import { repositoryRoot, runProcess } from "@pi-clavister/test-kit";
import type { Lab } from "./devices.ts";
import { median, round, timed } from "./figures.ts";

const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Times the whole process. Its output must hold `marker` exactly `count` times. */
export async function measureCli(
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
    runs.push({ ms, megabytes: Number(result.stderr.trimEnd().split("\n").at(-1)) / 1000 });
  }
  return [
    `${round(median(runs.map(({ ms }) => ms)))} ms`,
    `${round(Math.max(...runs.map(({ megabytes }) => megabytes)))} MB`,
  ];
}
