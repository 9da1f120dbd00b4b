// `npm run bench`, or `npm run bench -- <part>... [--classbench <file>]...`. It prints Markdown.

import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchAcross } from "./across.ts";
import { benchCommandLine, benchOneRead } from "./command-line.ts";
import { benchDeploy, benchRollout } from "./deploy.ts";
import { benchFootprint } from "./footprint.ts";
import { benchHealth } from "./health.ts";
import { benchHistory } from "./history.ts";
import { benchJobs } from "./jobs.ts";
import { benchLarge } from "./large.ts";
import { benchLatency } from "./latency.ts";
import { benchAnalysis } from "./policy/analysis.ts";
import { benchCompare } from "./policy/compare.ts";
import { benchBlock } from "./policy/intents-block.ts";
import { benchHostIntents } from "./policy/intents-hosts.ts";
import { benchTidy } from "./policy/intents-tidy.ts";
import { benchTunnel } from "./policy/intents-tunnel.ts";
import { benchPlans } from "./policy/plans.ts";
import { benchReport } from "./policy/report.ts";
import { benchSets } from "./policy/sets.ts";
import { benchUsage } from "./policy/usage.ts";
import { benchSshRun } from "./ssh-run.ts";
import { benchStartUp } from "./start-up.ts";
import { benchCampus, benchSubcommands } from "./subcommands/measure.ts";
import { benchThroughput } from "./throughput.ts";

const { values, positionals } = parseArgs({
  options: { classbench: { type: "string", multiple: true, default: [] } },
  allowPositionals: true,
});
// npm runs a script at the repository's root, and names the caller's folder in INIT_CWD.
const classBenchFiles = values.classbench.map((path) => resolve(process.env.INIT_CWD ?? "", path));

const PARTS: Record<string, () => Promise<string>> = {
  "ssh-run": benchSshRun,
  footprint: benchFootprint,
  "latency-20": () => benchLatency(20),
  "latency-0": () => benchLatency(0),
  "latency-100": () => benchLatency(100),
  "start-up": benchStartUp,
  "one-read": benchOneRead,
  cli: benchCommandLine,
  deploy: benchDeploy,
  rollout: benchRollout,
  subcommands: benchSubcommands,
  campus: benchCampus,
  across: benchAcross,
  health: benchHealth,
  tunnel: benchTunnel,
  history: benchHistory,
  jobs: benchJobs,
  large: benchLarge,
  policy: () => benchAnalysis(classBenchFiles),
  plans: () => benchPlans(classBenchFiles),
  tidy: () => benchTidy(classBenchFiles),
  sets: () => benchSets(classBenchFiles),
  usage: benchUsage,
  report: benchReport,
  block: benchBlock,
  intents: benchHostIntents,
  // Last, because their large heaps slow every later spawn.
  compare: benchCompare,
  throughput: benchThroughput,
};

// The rollout spends minutes waiting to commit, so it runs only when it is named.
const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS).filter((name) => name !== "rollout");
console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". Use: ${Object.keys(PARTS).join(", ")}.`);
  console.log(`\n## ${name}\n\n${await part()}\n\nLoad average: ${loadavg()[0]?.toFixed(1)}`);
}
