import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { largeConfiguration } from "@pi-clavister/cos-simulator";
import { measureCli } from "./cli-process.ts";
import { withLab } from "./devices.ts";
import { table } from "./figures.ts";

const RULE_COUNTS = [2000, 20_000];
const ADDRESSES_PER_RULE = 2.5;

/** The script leaves every object pending, so `apply` has them all to list and compare. */
function measure(rules: number): Promise<string[][]> {
  const size = { rules, addresses: rules * ADDRESSES_PER_RULE };
  return withLab(
    1,
    0,
    async (lab) => {
      const script = join(lab.directory, "large.sgs");
      writeFileSync(script, largeConfiguration(size).join("\n"));
      const listRules = ["run", "--context", "IPRuleSet main", "show IPPolicy"];
      return [
        [
          "A script that adds them",
          ...(await measureCli(lab, ["run", "--file", script], "Added", rules + size.addresses, 1)),
        ],
        ["`apply`, with no hold", ...(await measureCli(lab, ["apply", "--yes"], "Committed changes.", 1, 1))],
        ["List the rules", ...(await measureCli(lab, listRules, " rule", rules, 3))],
        ["List the addresses", ...(await measureCli(lab, ["run", "show IP4Address"], " host", size.addresses, 3))],
        ["`backup`", ...(await measureCli(lab, ["backup"], "config.sgs", 1, 3))],
      ];
    },
    { settings: { reconfigureWaitMs: 0 } },
  );
}

export async function benchLarge(): Promise<string> {
  const results: string[][][] = [];
  for (const rules of RULE_COUNTS) results.push(await measure(rules));
  const header = RULE_COUNTS.flatMap((rules) => [`${rules.toLocaleString("en")} rules`, "Peak memory"]);
  const rows = results.reduce((left, right) => left.map((row, index) => [...row, ...(right[index]?.slice(1) ?? [])]));
  return table(["Work", ...header], rows);
}
