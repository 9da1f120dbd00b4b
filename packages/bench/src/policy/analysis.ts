import { deepStrictEqual } from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { round, table } from "../figures.ts";
import { askCapirca } from "../peers/capirca.ts";
import { firstMatch, shadowedRules } from "./oracle.ts";
import {
  allows,
  dotted,
  generatePackets,
  generateRules,
  type Packet,
  protocolName,
  type Rule,
  readClassBench,
  ruleName,
} from "./rules.ts";
import { type Shape, toXml } from "./xml.ts";

const GENERATED_RULES = 10_000;
const FLOWS = 10_000;
const CAPIRCA_FLOWS = 200;

function flowLine([source, destination, sourcePort, port, protocol]: Packet, deciding: number): string {
  const verdict = deciding >= 0 && allows(deciding) ? "allow" : "deny";
  return `${verdict} ${dotted(source)}:${sourcePort} ${dotted(destination)} ${protocolName(protocol)}/${port}`;
}

/** Times `audit` and `trace` on one set in each shape, and throws unless their answers are exactly right. */
export async function measureAnalysis(
  rules: Rule[],
  shapes: Record<string, Shape>,
  { flows = FLOWS, samples = 3 }: { flows?: number; samples?: number } = {},
): Promise<string[][]> {
  const packets = generatePackets(rules, flows);
  const deciding = packets.map((packet) => firstMatch(rules, packet));
  const decidingNames = deciding.map((index) => (index < 0 ? null : ruleName(index)));
  const shadowed = shadowedRules(rules).map(ruleName);
  const capirca = await askCapirca(rules, packets.slice(0, CAPIRCA_FLOWS));
  if (capirca) deepStrictEqual(capirca.rules, decidingNames.slice(0, CAPIRCA_FLOWS));

  const directory = temporaryDirectory();
  try {
    const [from, file] = [join(directory.path, "policy.xml"), join(directory.path, "flows.txt")];
    writeFileSync(file, packets.map((packet, at) => flowLine(packet, deciding[at] ?? -1)).join("\n"));
    const rows: string[][] = [];
    for (const [name, shape] of Object.entries(shapes)) {
      writeFileSync(from, toXml(rules, shape));
      const audit = await timeCli(["audit", "--from", from, "--json"], { code: 1, samples });
      const { findings } = JSON.parse(audit.stdout) as { findings: { kind: string; name: string }[] };
      const named = (kind: string): string[] => findings.filter((each) => each.kind === kind).map((each) => each.name);
      deepStrictEqual({ shadowed: named("shadowed"), undecided: named("undecided") }, { shadowed, undecided: [] });

      const trace = await timeCli(["trace", "--from", from, "--file", file, "--json"], { samples });
      const traced = JSON.parse(trace.stdout) as { flows: { rule: string | null }[] };
      deepStrictEqual(
        traced.flows.map(({ rule }) => rule),
        decidingNames,
      );
      const peer = capirca ? `${round(capirca.ms)} ms` : "skipped";
      rows.push([name, String(rules.length), String(shadowed.length), ...audit.cells, ...trace.cells, peer]);
    }
    return rows;
  } finally {
    directory[Symbol.dispose]();
  }
}

export const SHAPES: Record<string, Shape> = {
  Generated: {},
  "Generated, groups up to 12 deep": { depth: 12 },
  "Generated, 256 interfaces": { vlans: 256 },
};

export async function benchAnalysis(classBenchFiles: string[]): Promise<string> {
  const rows: string[][] = [];
  for (const path of classBenchFiles)
    rows.push(...(await measureAnalysis(readClassBench(readFileSync(path, "utf8")), { [basename(path)]: {} })));
  rows.push(...(await measureAnalysis(generateRules(GENERATED_RULES), SHAPES)));
  return table(
    ["Rule set", "Rules", "Shadowed", "`audit`", "Memory", "`trace`, 10,000 flows", "Memory", "Capirca, one flow"],
    rows,
  );
}
