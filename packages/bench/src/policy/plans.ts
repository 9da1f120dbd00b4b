import { deepStrictEqual, ok } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { table } from "../figures.ts";
import { liveAllowingRules } from "./oracle.ts";
import { generateRules, type Rule, readClassBench, ruleName } from "./rules.ts";
import { toXml } from "./xml.ts";

const GENERATED_RULES = 20_000;
const policy = (properties: string, source = "0.0.0.0/0"): string =>
  `add ServiceIPProto every\nadd IPPolicy Name=new ${properties} SourceInterface=any SourceNetwork=${source} DestinationInterface=any DestinationNetwork=${source} Service=every`;

interface Planned {
  trafficComplete: boolean;
  opens: unknown[];
  closes: { otherRule: string }[];
}

async function measurePlans(name: string, rules: Rule[], folder: string): Promise<string[]> {
  const [from, file] = [join(folder, "policy.xml"), join(folder, "change.sgs")];
  writeFileSync(from, toXml(rules));
  const cells: string[] = [];
  const plan = async (script: string): Promise<Planned> => {
    writeFileSync(file, script);
    const args = ["plan", "--from", from, "--file", file];
    cells.push((await timeCli(args, { samples: 3 })).cells.join(", "));
    const planned = JSON.parse((await timeCli([...args, "--json"], {})).stdout) as Planned;
    ok(planned.trafficComplete);
    return planned;
  };
  ok((await plan(policy("Index=1", "10.1.2.0/24"))).opens.length > 0);
  const { closes } = await plan(policy("Index=1 Action=Deny"));
  deepStrictEqual(new Set(closes.map(({ otherRule }) => otherRule)), new Set(liveAllowingRules(rules).map(ruleName)));
  ok((await plan(policy(""))).opens.length > 0);
  return [name, String(rules.length), ...cells];
}

/** Throws unless a deny-all closes exactly the rules that allow something. */
export async function benchPlans(classBenchFiles: string[]): Promise<string> {
  const rows: string[][] = [];
  const directory = temporaryDirectory();
  try {
    for (const path of classBenchFiles)
      rows.push(await measurePlans(basename(path), readClassBench(readFileSync(path, "utf8")), directory.path));
    rows.push(await measurePlans("Generated", generateRules(GENERATED_RULES), directory.path));
  } finally {
    directory[Symbol.dispose]();
  }
  return table(["Rule set", "Rules", "One narrow rule", "A deny-all first", "An allow-all last"], rows);
}
