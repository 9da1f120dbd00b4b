import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot, runProcess } from "@pi-clavister/test-kit";
import { CLI, measureCli } from "./cli-process.ts";
import { withLab } from "./devices.ts";
import { median, round, table, timed } from "./figures.ts";
import { checkOutput, READ } from "./workloads.ts";

const ROUND_TRIP_MS = 20;
const FLEET_SIZE = 100;
const SCRIPT_LINES = 1000;
const READ_SAMPLES = 21;

async function succeed(program: string, args: string[], cwd: string): Promise<void> {
  const { code, stdout, stderr } = await runProcess(program, args, { cwd });
  if (code !== 0) throw new Error(`${program} ${args[0]} exited with ${code}:\n${stdout}${stderr}`);
}

/** Packs the CLI, installs it in `directory`, and returns the path of its command. */
async function installTarball(directory: string): Promise<string> {
  await succeed("pnpm", ["pack", "--pack-destination", directory], join(repositoryRoot, "apps/cli"));
  writeFileSync(join(directory, "package.json"), "{}");
  const tarballs = readdirSync(directory).filter((name) => name.endsWith(".tgz"));
  await succeed("npm", ["install", "--ignore-scripts", "--no-audit", ...tarballs], directory);
  return join(directory, "node_modules/@pi-clavister/cli/dist/main.js");
}

/** Whole processes on loopback, in turns. The first round fills the caches and is not counted. */
export function benchOneRead(): Promise<string> {
  return withLab(1, 0, async ({ device: { port, admin }, directory, settingsPath, env }) => {
    const read = ["run", READ.command, "--config", settingsPath];
    const programs = Object.entries({
      "A bare ssh2 script": [join(import.meta.dirname, "peers/bare.mjs"), String(port), admin.username, READ.command],
      "`clavister run`, from its tarball": [await installTarball(directory), ...read],
      "`clavister run`, from a clone": [CLI, ...read],
    }).map(([name, args]) => ({ name, args, times: [] as number[] }));
    for (let sample = 0; sample <= READ_SAMPLES; sample++) {
      for (const { name, args, times } of programs) {
        const { ms, result } = await timed(() => runProcess(process.execPath, args, { env }));
        checkOutput(name, READ, result.stdout);
        if (sample > 0) times.push(ms);
      }
    }
    const floor = median(programs[0]?.times ?? []);
    return table(
      ["One read", "Time", "Ratio"],
      programs.map(({ name, times }) => [name, `${round(median(times))} ms`, (median(times) / floor).toFixed(2)]),
    );
  });
}

export async function benchCommandLine(): Promise<string> {
  const rows = await withLab(1, ROUND_TRIP_MS, async (lab) => {
    const script = join(lab.directory, "script.sgs");
    writeFileSync(
      script,
      Array.from({ length: SCRIPT_LINES }, (_, line) => `set IP4Address web_server Comments=c${line}\n`).join(""),
    );
    return [
      ["A script of 1,000 changes", ...(await measureCli(lab, ["run", "--file", script], "Modified", SCRIPT_LINES, 1))],
      ["`backup`", ...(await measureCli(lab, ["backup"], "config.sgs", 1, 3))],
      ["`diff`", ...(await measureCli(lab, ["diff"], "No difference", 1, 3))],
    ];
  });
  const fleet = await withLab(FLEET_SIZE, ROUND_TRIP_MS, (lab) =>
    measureCli(lab, ["run", "--all", "stats"], "Uptime", FLEET_SIZE, 3),
  );
  return table(["Work", "Time", "Peak memory"], [...rows, ["One read on 100 firewalls", ...fleet]]);
}
