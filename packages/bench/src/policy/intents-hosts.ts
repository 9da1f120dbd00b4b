import { ok } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { table } from "../figures.ts";
import { allows, dotted, generateRules, type Rule } from "./rules.ts";
import { toXml } from "./xml.ts";

const RULES = 10_000;
const ALL_NETS = '<IP4Address Name="all-nets" Address="0.0.0.0/0" />';

/** Throws unless each plan has its edit. */
export async function benchHostIntents(): Promise<string> {
  const directory = temporaryDirectory();
  try {
    const from = join(directory.path, "policy.xml");
    const rules = generateRules(RULES);
    writeFileSync(from, toXml(rules, { vlans: 256 }).replace("<Ethernet", `${ALL_NETS}<Ethernet`));
    const [, [address]] = rules.find(([, [low, high]], index) => low === high && allows(index)) as Rule;
    const jobs: [words: string[], edit: string][] = [
      [["allow", "10.1.2.3", "10.2.3.0/24", "tcp/1433"], "add IPPolicy"],
      [["publish", dotted(address), "tcp/8443", "--as", "tcp/443"], "DestNewSinglePort=8443"],
      [["retire", dotted(address)], "delete IPPolicy"],
    ];
    const rows: string[][] = [];
    for (const [words, edit] of jobs) {
      const { stdout, cells } = await timeCli([...words, "--dry-run", "--from", from], { samples: 3 });
      ok(stdout.includes(edit));
      rows.push([`\`${words[0]}\``, String(RULES), cells.join(", ")]);
    }
    return table(["Command", "Rules", "Planned and proved"], rows);
  } finally {
    directory[Symbol.dispose]();
  }
}
