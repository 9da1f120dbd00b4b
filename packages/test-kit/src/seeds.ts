/** fast-check options: a fixed seed and a quick count, unless PROPERTY_SEED or PROPERTY_SCALE says otherwise. */
export function propertyOptions(quickRuns: number): { seed: number; numRuns: number } {
  return {
    seed: Number(process.env.PROPERTY_SEED ?? 20270102),
    numRuns: quickRuns * Number(process.env.PROPERTY_SCALE ?? 1),
  };
}
