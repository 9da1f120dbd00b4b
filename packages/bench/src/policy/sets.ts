import { deepStrictEqual, ok } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { table } from "../figures.ts";
import { liveAllowingRules } from "./oracle.ts";
import { allows, generateRules, prefix, protocolName, type Rule, readClassBench, ruleName } from "./rules.ts";
import { toXml } from "./xml.ts";

const GENERATED_RULES = 20_000;
const STANDING_RULES = 100;
const NEW_RULE =
  "add ServiceIPProto gre IPProto=47\nadd IPPolicy Name=new Index=1 SourceInterface=any SourceNetwork=0.0.0.0/0 DestinationInterface=any DestinationNetwork=10.0.0.0/8 Service=gre";

/** What every hundredth part of the rules says, as a line. Earlier rules break some of them. */
function linesFor(rules: Rule[]): string[] {
  return Array.from({ length: STANDING_RULES }, (_, at) => {
    const index = Math.floor((at * rules.length) / STANDING_RULES);
    const [source, destination, , ports, [protocol]] = rules[index] as Rule;
    return `${allows(index) ? "allow" : "deny"} ${prefix(source)} ${prefix(destination)} ${protocolName(protocol)}/${ports.join("-")}`;
  });
}

async function measureSets(name: string, rules: Rule[], folder: string): Promise<string[]> {
  const [from, file, config] = ["policy.xml", "change.sgs", "clavister.json"].map((each) => join(folder, each)) as [
    string,
    string,
    string,
  ];
  const login = {
    host: "127.0.0.1",
    username: "admin",
    auth: { type: "agent" },
    hostKeySha256: `SHA256:${"A".repeat(43)}`,
  };
  writeFileSync(from, toXml(rules));
  writeFileSync(file, NEW_RULE);
  writeFileSync(config, JSON.stringify({ ...login, expect: "rules.flows" }));
  writeFileSync(join(folder, "rules.flows"), linesFor(rules).join("\n"));
  const listed = await timeCli(["reach", "any", "--from", from, "--json"], { samples: 3 });
  const { reach, complete } = JSON.parse(listed.stdout) as { reach: { rule: string }[]; complete: boolean };
  ok(complete);
  deepStrictEqual(new Set(reach.map(({ rule }) => rule)), new Set(liveAllowingRules(rules).map(ruleName)));
  const source = ["--from", from, "--config", config, "--firewall", "default"];
  const planned = await timeCli(["plan", "--file", file, ...source], { samples: 3 });
  const audited = await timeCli(["audit", "--kind", "violated", "--full", ...source], { samples: 3, code: 1 });
  ok(!audited.stdout.includes("cannot be checked"));
  return [name, String(rules.length), ...[listed, planned, audited].map(({ cells }) => cells.join(", "))];
}

/** Throws unless `reach` lists exactly the rules that allow something. */
export async function benchSets(classBenchFiles: string[]): Promise<string> {
  const rows: string[][] = [];
  const directory = temporaryDirectory();
  try {
    for (const path of classBenchFiles)
      rows.push(await measureSets(basename(path), readClassBench(readFileSync(path, "utf8")), directory.path));
    rows.push(await measureSets("Generated", generateRules(GENERATED_RULES), directory.path));
  } finally {
    directory[Symbol.dispose]();
  }
  return table(["Rule set", "Rules", "`reach any`", "A plan under 100 standing rules", "Their audit"], rows);
}
