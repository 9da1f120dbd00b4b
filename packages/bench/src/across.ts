import { branchOffice, headOffice } from "@pi-clavister/test-kit";
import { measureCli } from "./cli-process.ts";
import { type Lab, withLab } from "./devices.ts";
import { table } from "./figures.ts";

const BRANCHES = Array.from({ length: 99 }, (_, at) => at + 1);
const ROUND_TRIP_MS = 20;
const SAMPLES = 3;

async function measure(lab: Lab): Promise<string> {
  const path = ["trace", "--path", "10.20.5.9", "192.168.1.20", "tcp/22"];
  const all = BRANCHES.length + 1;
  return table(
    [`${all} firewalls, ${ROUND_TRIP_MS} ms away`, "Time", "Memory"],
    [
      ["`trace --path`", ...(await measureCli(lab, path, "→ tunnel → default denies (drop_all)", 1, SAMPLES))],
      ["`audit --all`", ...(await measureCli(lab, ["audit", "--all"], "Nothing was found", all, SAMPLES))],
    ],
  );
}

export function benchAcross(): Promise<string> {
  const configurations = [headOffice(BRANCHES), ...BRANCHES.map(branchOffice)];
  return withLab(configurations.length, ROUND_TRIP_MS, measure, { configurations });
}
