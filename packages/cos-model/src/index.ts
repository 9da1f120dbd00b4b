export * from "./analyse/index.ts";
export { type Change, type CompareOptions, compareConfigurations, type PropertyChange } from "./compare/changes.ts";
export { describeChange, labelOf } from "./compare/describe.ts";
export { mayBeDefault } from "./defaults.ts";
export { exportScript } from "./export.ts";
export { formatPath, formatPlace, formatStep, identityOf, lastStep, type ObjectPath, type PathStep } from "./path.ts";
export { newFindings } from "./plan/new-findings.ts";
export { objectFromShown, type PendingObject, withPending, withScripted } from "./plan/overlay.ts";
export { Finder, markFormerNames, type PossibleRenames, possibleRenames, unlikeness } from "./plan/renames.ts";
export { type Planned, type PlanOptions, planScript } from "./plan/script.ts";
export { afterSteps, type Step, type Steps, scriptOf, stepsBetween, wireOf } from "./plan/steps.ts";
export { type Verification, verifyChanges } from "./plan/verify.ts";
export { type ReadOptions, readConfiguration } from "./read/read.ts";
export {
  type ConfigObject,
  type Configuration,
  hasWithheldSecret,
  ModelError,
  type SaveStamps,
  Secret,
  sameValue,
  type Value,
} from "./tree.ts";
