import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProcess } from "@pi-clavister/test-kit";
import { CLI, measureCli } from "./cli-process.ts";
import { withLab } from "./devices.ts";
import { median, round, table, timed } from "./figures.ts";
import { checkOutput, READ } from "./workloads.ts";

const ROUND_TRIP_MS = 20;
const FLEET_SIZE = 100;
const SCRIPT_LINES = 1000;
const READ_SAMPLES = 21;

/** Whole processes on loopback, in turns. The first pair fills the caches and is not counted. */
export function benchOneRead(): Promise<string> {
  return withLab(1, 0, async ({ device: { port, admin }, settingsPath, env }) => {
    const time = async (...args: string[]): Promise<number> => {
      const { ms, result } = await timed(() => runProcess(process.execPath, args, { env }));
      checkOutput(args.join(" "), READ, result.stdout);
      return ms;
    };
    const bare: number[] = [];
    const ours: number[] = [];
    while (ours.length <= READ_SAMPLES) {
      bare.push(await time(join(import.meta.dirname, "peers/bare.mjs"), String(port), admin.username, READ.command));
      ours.push(await time(CLI, "run", READ.command, "--config", settingsPath));
    }
    const [floor = 0, ms = 0] = [bare, ours].map((times) => median(times.slice(1)));
    return table(
      ["A bare ssh2 script", "`clavister run`"],
      [[`${round(floor)} ms`, `${round(ms)} ms (${(ms / floor).toFixed(2)}×)`]],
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
