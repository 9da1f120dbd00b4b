// How much a run tries. `npm test` takes a sample of the slow sweeps, and `.ci/run` sets THOROUGH to take all of each.

export const THOROUGH: boolean = Boolean(process.env.THOROUGH);

/** The cases of a slow sweep that this run tries: all, or the first and every fifth after it. */
export function sampled<Case>(cases: readonly Case[]): Case[] {
  return cases.filter((_, at) => THOROUGH || at % 5 === 0);
}

/** fast-check options with a fixed seed. PROPERTY_SEED and PROPERTY_SCALE change the seed and the count. */
export function propertyOptions(quickRuns: number, thoroughRuns = quickRuns): { seed: number; numRuns: number } {
  return {
    seed: Number(process.env.PROPERTY_SEED ?? 20270102),
    numRuns: (THOROUGH ? thoroughRuns : quickRuns) * Number(process.env.PROPERTY_SCALE ?? 1),
  };
}
