import { headOffice, unlinkedBranch } from "@pi-clavister/test-kit";
import { measureCli } from "../cli-process.ts";
import { type Lab, withLab } from "../devices.ts";
import { table } from "../figures.ts";

const BRANCHES = Array.from({ length: 99 }, (_, at) => at + 1);
const ROUND_TRIP_MS = 20;
const SAMPLES = 3;

async function measure(lab: Lab): Promise<string> {
  const cells = await measureCli(lab, ["tunnel", "default", "fw0", "--dry-run"], "add IPsecTunnel", 2, SAMPLES);
  return table(
    [`A head office with ${BRANCHES.length} tunnels, ${ROUND_TRIP_MS} ms away`, "Time", "Memory"],
    [["`tunnel --dry-run` to a new branch", ...cells]],
  );
}

export function benchTunnel(): Promise<string> {
  return withLab(2, ROUND_TRIP_MS, measure, { configurations: [headOffice(BRANCHES), unlinkedBranch(100)] });
}
