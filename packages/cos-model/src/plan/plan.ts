import type { Finding } from "../policy/types.ts";
import type { Configuration } from "../tree/tree.ts";
import { type EffectOptions, type Effects, effectsOf, type Miss } from "./effects.ts";
import { afterSteps, type Obstacle, type Steps, stepsBetween } from "./steps.ts";

/** Why the wanted configuration must not, or cannot, be made. */
export type PlanBlocker =
  | { kind: "unexpected-flows"; misses: Miss[] }
  | { kind: "broken-references"; findings: Finding[] }
  | { kind: "cannot-write"; obstacles: Obstacle[] };

/** The way from one configuration to another. It holds secrets. */
export interface ChangePlan extends Steps {
  base: Configuration;
  /** What the steps would leave. It falls short of what was wanted by the obstacles. */
  result: Configuration;
  effects: Effects;
  blockers: PlanBlocker[];
  /** What the way back could not restore. */
  cannotUndo: Obstacle[];
}

export interface ChangePlanOptions extends EffectOptions {
  alsoSecret?: (property: string) => boolean;
}

/** The effects are computed from the steps, so a plan promises only what they do. */
export function planBetween(base: Configuration, wanted: Configuration, options: ChangePlanOptions = {}): ChangePlan {
  const steps = stepsBetween(base, wanted);
  const result = steps.steps.length > 0 ? afterSteps(base, steps, options.alsoSecret) : base;
  const effects = effectsOf(base, result, options);
  const { misses, changes } = effects;
  const broken = effects.findings.filter(({ kind }) => kind === "missing");
  const blockers: PlanBlocker[] = [];
  if (misses.length > 0) blockers.push({ kind: "unexpected-flows", misses });
  if (broken.length > 0) blockers.push({ kind: "broken-references", findings: broken });
  if (steps.obstacles.length > 0) blockers.push({ kind: "cannot-write", obstacles: steps.obstacles });
  const losesNothing = changes.every(({ kind }) => kind === "added");
  const cannotUndo = losesNothing ? [] : stepsBetween(result, base).obstacles.filter(({ minor }) => !minor);
  return { ...steps, base, result, effects, blockers, cannotUndo };
}
