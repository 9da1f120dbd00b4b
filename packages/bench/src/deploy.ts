import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { largeConfiguration, type Quirks } from "@pi-clavister/cos-simulator";
import { measureCli } from "./cli-process.ts";
import { type Lab, withLab } from "./devices.ts";
import { round, table } from "./figures.ts";

const ROUND_TRIP_MS = 20;
const FLEET_SIZE = 100;
const DEVICES: Record<string, Partial<Quirks>> = {
  "By upload": { pager: "help" },
  "By upload, if every list comes in pages of 20 lines": { pager: "everywhere" },
  "Typed, since upload is refused": { pager: "help", upload: "refused" },
};

function deploy(lab: Lab, lines: string[], count: number, ...flags: string[]): Promise<string[]> {
  const script = join(lab.directory, "change.sgs");
  writeFileSync(script, lines.join("\n"));
  return measureCli(lab, ["deploy", "--yes", "--file", script, ...flags], "read back as planned", count, 1);
}

/** From the start of the process until `activate` reaches the simulator. The hold comes later, so it is turned off. */
export async function benchDeploy(): Promise<string> {
  const rows: string[][] = [];
  for (const [name, quirks] of Object.entries(DEVICES)) {
    const measure = async (lab: Lab): Promise<string[]> => {
      const startedAt = Date.now();
      const [, memory = ""] = await deploy(lab, largeConfiguration({ rules: 300, addresses: 700 }), 1);
      return [name, `${round(Number(lab.activations[0]) - startedAt)} ms`, memory];
    };
    const options = { settings: { reconfigureWaitMs: 0 }, simulator: { quirks, reconfigureMs: 0 } };
    rows.push(await withLab(1, ROUND_TRIP_MS, measure, options));
  }
  return table(["`deploy` of 1,000 lines", "Until `activate`", "Peak memory"], rows);
}

/** Blocks an address on a fleet, with the default wait before each commit. */
export async function benchRollout(): Promise<string> {
  const lines = [
    "add IP4Address blocked Address=198.51.100.66",
    "add IPPolicy Index=1 Name=block Action=Deny SourceInterface=any SourceNetwork=blocked DestinationInterface=any DestinationNetwork=all-nets Service=all_services",
  ];
  const cells = await withLab(FLEET_SIZE, ROUND_TRIP_MS, (lab) => deploy(lab, lines, FLEET_SIZE, "--all"));
  return table(["Work", "Time", "Peak memory"], [[`\`deploy --all\` on ${FLEET_SIZE} firewalls`, ...cells]]);
}
