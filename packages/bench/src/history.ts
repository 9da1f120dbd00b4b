import { equal } from "node:assert";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { backUp, Firewall } from "@pi-clavister/cos-client";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { timeCli } from "./cli-process.ts";
import { demoWith } from "./devices.ts";
import { round, table } from "./figures.ts";

const NIGHTS = 365;
const CHANGES = 100;
/** Every so many changes, the one rule that decides the flow is switched. */
const CHANGES_PER_FLIP = 10;

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => statSync(join(folder, name)));
  return [...new Map(files.map(({ ino, blocks }) => [ino, blocks * 512])).values()].reduce((sum, size) => sum + size);
}

/** A year of nightly backups of 2,000 rules, with changes between them. Throws unless every one is found. */
export async function benchHistory(): Promise<string> {
  const directory = temporaryDirectory();
  const simulator = await startSimulator({ configuration: demoWith({ rules: 2000, addresses: 4000 }) });
  const path = join(directory.path, "clavister.json");
  const env = { ...writeSettings(path, simulator), CLAVISTER_STATE_DIR: join(directory.path, "state") };
  const firewall = new Firewall(path, { env });
  try {
    for (let night = 0, made = 0; night < NIGHTS; night++) {
      if (night > 0 && made < CHANGES && night % 3 === 0) {
        const flip = made++ % (2 * CHANGES_PER_FLIP) === 0 ? "-disable" : "-enable";
        const edit = made % CHANGES_PER_FLIP === 1 ? `lan_https ${flip}` : `rule${made} Service=http`;
        simulator.console(["cc IPRuleSet main", `set IPPolicy ${edit}`, "activate", "commit"]);
      }
      await backUp(firewall);
    }
    const run = async (count: number, ...args: string[]): Promise<string[]> => {
      const command = ["history", ...args, "--config", path];
      equal(JSON.parse((await timeCli([...command, "--json"], { env })).stdout).versions.length, count);
      return (await timeCli(command, { env, samples: 3 })).cells;
    };
    return table(
      ["Work", "Time", "Peak memory"],
      [
        ["`history`", ...(await run(CHANGES))],
        ["`history --flow`", ...(await run(CHANGES / CHANGES_PER_FLIP, "--flow", "192.168.1.5 198.51.100.9 tcp/443"))],
        ["The backups on the disk", "", `${round(bytesIn(join(directory.path, "clavister-backups")) / 1e6)} MB`],
      ],
    );
  } finally {
    await firewall.close();
    await simulator.close();
    directory[Symbol.dispose]();
  }
}
