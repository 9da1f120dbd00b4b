import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPiHome, type PiHome, repositoryRoot, runPi } from "@pi-clavister/test-kit";
import { median, round, table } from "./figures.ts";

const SAMPLES = 15;

/** By Pi's own clock. The first extension also pays for starting Pi's loader. */
async function loadTime(home: PiHome, extension: string): Promise<number> {
  const { stderr } = await runPi(home, { args: ["-e", extension, "-p", "go"] });
  const steps = [...stderr.matchAll(/\.ts (?:module import|factory): (\d+)ms/g)];
  if (steps.length === 0) throw new Error(`Pi printed no timing:\n${stderr}`);
  return steps.reduce((sum, [, ms]) => sum + Number(ms), 0);
}

/** What the extension costs a Pi that never uses it: time at start-up, and text in each request to the model. */
export async function benchStartUp(): Promise<string> {
  const home = await createPiHome();
  try {
    home.env.PI_TIMING = "1";
    const empty = join(home.path, "empty.ts");
    writeFileSync(empty, "export default () => {};");
    const baseline: number[] = [];
    const loads: number[] = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      baseline.push(await loadTime(home, empty));
      loads.push(await loadTime(home, repositoryRoot));
    }
    await runPi(home, { args: ["-p", "go"] });
    const [withTool = 0, without = 0] = home.model.requests.slice(-2).map((request) => JSON.stringify(request).length);
    const definition = JSON.stringify(home.model.requests.at(-2)?.tools?.at(-1)).length;
    return table(
      ["Measure", "Result"],
      [
        ["Loading the extension, with a warm cache", `${round(median(loads))} ms`],
        ["Loading an empty extension", `${round(median(baseline))} ms`],
        ["The tool's description and schema", `${definition} characters`],
        [
          "All that is added to a request, with the guidelines and Pi's entry for the skill",
          `${withTool - without} characters`,
        ],
      ],
    );
  } finally {
    await home[Symbol.asyncDispose]();
  }
}
