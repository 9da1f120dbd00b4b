// `npm run bench`, or `npm run bench -- <part>...`. It prints Markdown.
import { availableParallelism, cpus } from "node:os";
import { benchCommandLine } from "./command-line.ts";
import { benchFootprint } from "./footprint.ts";
import { benchLarge } from "./large.ts";
import { benchLatency } from "./latency.ts";
import { benchSshRun } from "./ssh-run.ts";
import { benchStartUp } from "./start-up.ts";
import { benchThroughput } from "./throughput.ts";

const PARTS: Record<string, () => Promise<string>> = {
  "ssh-run": benchSshRun,
  footprint: benchFootprint,
  "latency-20": () => benchLatency(20),
  "latency-0": () => benchLatency(0),
  "latency-100": () => benchLatency(100),
  "start-up": benchStartUp,
  cli: benchCommandLine,
  large: benchLarge,
  // Last, because its large heap slows every later spawn.
  throughput: benchThroughput,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". Use: ${Object.keys(PARTS).join(", ")}.`);
  console.log(`\n## ${name}\n\n${await part()}`);
}
