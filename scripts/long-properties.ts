// `npm run test:long [seed]`: the property tests, with many more cases and a fresh seed.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { join, resolve } from "node:path";

/** Test files, and how many times their usual number of cases they run. Those on real sockets are far slower. */
const RUNS: [files: string[], scale: number][] = [
  [["packages/cos-cli-framing/test", "packages/redaction/test"], 300],
  [["packages/cos-client/test/histories"], 50],
  [["packages/cos-model/test", "packages/cos-client/test/undo"], 15],
];

const root = resolve(import.meta.dirname, "..");
const seed = process.argv[2] ?? String(randomInt(2 ** 31));
console.log(`Seed ${seed}. Repeat this run with: npm run test:long -- ${seed}`);
for (const [files, scale] of RUNS) {
  const vitest = [join(root, "node_modules/vitest/vitest.mjs"), "run", "--testTimeout=0", ...files];
  const env = { ...process.env, THOROUGH: "1", PROPERTY_SEED: seed, PROPERTY_SCALE: String(scale) };
  if (spawnSync(process.execPath, vitest, { cwd: root, env, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
