import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { measureCli } from "./cli-process.ts";
import { withLab } from "./devices.ts";
import { table } from "./figures.ts";

const ROUND_TRIP_MS = 20;
const FLEET_SIZE = 100;
const SCRIPT_LINES = 1000;

export async function benchCommandLine(): Promise<string> {
  const rows = await withLab(1, ROUND_TRIP_MS, async (lab) => {
    const script = join(lab.directory, "script.sgs");
    writeFileSync(
      script,
      Array.from({ length: SCRIPT_LINES }, (_, line) => `set IP4Address web_server Comments=c${line}\n`).join(""),
    );
    return [
      ["One read, with start-up and login", ...(await measureCli(lab, ["run", "stats"], "Uptime", 1, 5))],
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
