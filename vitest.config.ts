import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { THOROUGH } from "./packages/test-kit/src/depth.ts";

/** A file that patches or measures its whole process gets one to itself. The others share, which saves loading. */
const NEEDS_OWN_PROCESS =
  /vi\.(?:mock|doMock|spyOn|stubEnv|stubGlobal|useFakeTimers)|process\.(?:env\.\w+ = |chdir|memoryUsage|getActiveResourcesInfo)/;
/** Installs, fleet rollouts, load, huge inputs, crashes and the manual's examples. They need THOROUGH set. */
const HEAVY = /[\\/](?:packed|git-install|rollout|load|large|hostile|save-crashes|manual)\.test\.ts$/;
/** These start many processes, for other systems and shells or for what the libraries' own tests cover. They need it too. */
const SECOND_LOOK =
  /[\\/](?:cli[\\/]test[\\/](?:usage-fleet|git|history|across|replay|log)|pi-extension[\\/]test[\\/](?:jobs|history)|windows|shells)\.test\.ts$/;
/** These wait for real time to pass, so they start early. */
const WAITING = /\/(?:commit-histories|cli|openssh\/test\/command)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (HEAVY.test(moduleId) || WAITING.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

const files = globSync("{.,packages/*,apps/*}/test/**/*.test.ts").filter(
  (file) => THOROUGH || !(HEAVY.test(file) || SECOND_LOOK.test(file)),
);
const isolated = files.filter((file) => NEEDS_OWN_PROCESS.test(readFileSync(file, "utf8")));
const shared = files.filter((file) => !isolated.includes(file));
const kit = join(import.meta.dirname, "packages/test-kit/src");

// For the root and for each package. The long timeouts are for real processes on a busy machine; no test asserts a time.
export default defineConfig({
  // Node 22 has no `using`, which the tests rely on.
  oxc: { target: "es2024" },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // More than the cores, because many tests wait for another process.
    maxWorkers: Math.min(availableParallelism() + 2, 8),
    sequence: { sequencer: LongestFirst },
    globalSetup: join(kit, "before-run.ts"),
    setupFiles: join(kit, "before-file.ts"),
    projects: [
      { extends: true, test: { name: "shared", include: shared, isolate: false } },
      { extends: true, test: { name: "solo", include: isolated } },
    ],
  },
});
