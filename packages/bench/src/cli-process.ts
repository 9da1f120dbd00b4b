import { join } from "node:path";
import { repositoryRoot, runProcess } from "@pi-clavister/test-kit";
import type { Lab } from "./devices.ts";
import { median, round, timed } from "./figures.ts";

export const CLI: string = join(repositoryRoot, "apps/cli/src/main.ts");
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

interface CliRuns {
  /** The median time and the highest peak of memory. */
  cells: [time: string, memory: string];
  /** The median time. */
  ms: number;
  stdout: string;
}

/** Times the whole process, which must end with the exit code `code`. */
export async function timeCli(
  args: string[],
  { env = {}, code = 0, samples = 1 }: { env?: Lab["env"]; code?: number; samples?: number },
): Promise<CliRuns> {
  const times: number[] = [];
  let kilobytes = 0;
  let stdout = "";
  while (times.length < samples) {
    const { ms, result } = await timed(() =>
      runProcess(process.execPath, ["--import", PRINT_PEAK, CLI, ...args], { env }),
    );
    if (result.code !== code)
      throw new Error(`${args[0]} exited with ${result.code}: ${result.stdout.slice(0, 1000)}${result.stderr}`);
    times.push(ms);
    kilobytes = Math.max(kilobytes, Number(result.stderr.trimEnd().split("\n").at(-1)));
    stdout = result.stdout;
  }
  const ms = median(times);
  return { cells: [`${round(ms)} ms`, `${round((kilobytes * 1024) / 1e6)} MB`], ms, stdout };
}

/** Times a run against the lab. Its output must hold `marker` exactly `count` times. */
export async function measureCli(
  { settingsPath, env }: Lab,
  args: string[],
  marker: string,
  count: number,
  samples: number,
): Promise<string[]> {
  const { cells, stdout } = await timeCli([...args, "--config", settingsPath], { env, samples });
  if (stdout.split(marker).length !== count + 1)
    throw new Error(`${args[0]} did not print "${marker}" ${count} time(s): ${stdout.slice(0, 1000)}`);
  return cells;
}
