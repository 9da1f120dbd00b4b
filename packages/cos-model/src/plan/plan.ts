import type { Finding } from "../policy/audit/kinds.ts";
import type { NarrowedName } from "../policy/reach/meanings.ts";
import type { Breach } from "../policy/reach/standing.ts";
import type { ObjectPath } from "../tree/path.ts";
import type { Configuration } from "../tree/tree.ts";
import type { Omission } from "./defaults.ts";
import { type EffectOptions, type Effects, effectsOf, type Miss } from "./effects.ts";
import { afterSteps, type Obstacle, type StepOptions, type Steps, stepsBetween } from "./steps.ts";
import type { InvalidValue } from "./values.ts";

/** Why the wanted configuration must not, or cannot, be made. */
export type PlanBlocker =
  | { kind: "invalid-values"; values: InvalidValue[] }
  | { kind: "standing-rules"; breaches: Breach[] }
  /** A person may accept this one. */
  | { kind: "narrows-names"; names: NarrowedName[] }
  | { kind: "unexpected-flows"; misses: Miss[] }
  | { kind: "broken-references"; findings: Finding[] }
  /** A person may accept this one. */
  | { kind: "dead-rules"; paths: ObjectPath[] }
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
  /** The defaults that the way back needs, and that can be read only before the change. */
  defaultsToKeep: Omission[];
}

export interface ChangePlanOptions extends EffectOptions, StepOptions {
  alsoSecret?: (property: string) => boolean;
}

/** The effects are computed from the steps, so a plan promises only what they do. */
export function planBetween(base: Configuration, wanted: Configuration, options: ChangePlanOptions = {}): ChangePlan {
  const steps = stepsBetween(base, wanted, options);
  const result = steps.steps.length > 0 ? afterSteps(base, steps, options.alsoSecret) : base;
  const effects = effectsOf(base, result, options);
  const { misses, changes, invalidValues, breaches, narrowedNames } = effects;
  const broken = effects.findings.filter(({ kind }) => kind === "missing");
  const blockers: PlanBlocker[] = [];
  if (invalidValues.length > 0) blockers.push({ kind: "invalid-values", values: invalidValues });
  if (breaches.length > 0) blockers.push({ kind: "standing-rules", breaches });
  if (narrowedNames.length > 0) blockers.push({ kind: "narrows-names", names: narrowedNames });
  if (misses.length > 0) blockers.push({ kind: "unexpected-flows", misses });
  if (broken.length > 0) blockers.push({ kind: "broken-references", findings: broken });
  if (steps.obstacles.length > 0) blockers.push({ kind: "cannot-write", obstacles: steps.obstacles });
  if (effects.deadRules.length > 0) blockers.push({ kind: "dead-rules", paths: effects.deadRules });
  const losesNothing = changes.every(({ kind }) => kind === "added");
  const wayBack = losesNothing ? undefined : stepsBetween(result, base);
  const cannotUndo = wayBack?.obstacles.filter(({ minor }) => !minor) ?? [];
  return { ...steps, base, result, effects, blockers, cannotUndo, defaultsToKeep: wayBack?.unsureDefaults ?? [] };
}
