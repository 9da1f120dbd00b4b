export { type Change, type CompareOptions, compareConfigurations, type PropertyChange } from "./compare/changes.ts";
export { describeChange } from "./compare/describe.ts";
export { exportLines, exportScript, type Redact } from "./compare/export.ts";
export { parseBlockEntries, parseFeed } from "./intents/block-feed.ts";
export { isBareBlockComment, isBlockGroup } from "./intents/blocked.ts";
export { type IntentContext, type OwnAddress, type Proposal, Refusal } from "./intents/intent.ts";
export { type Intent, planIntent } from "./intents/plan-intent.ts";
export { TIDY_KINDS } from "./intents/tidy-verdicts.ts";
export { type Pair, planTunnel, type TunnelParty, type TunnelProposal, type TunnelWish } from "./intents/tunnel.ts";
export { findOmission, type Omission } from "./plan/defaults.ts";
export { type Desired, type DesiredOptions, ExportView, type HiddenValue } from "./plan/desired.ts";
export { type Effects, effectsOf, type Miss } from "./plan/effects.ts";
export { type Flip, FlowFollower } from "./plan/flips.ts";
export { keepLogin } from "./plan/keep-login.ts";
export { type UndoneWork, undoneWork } from "./plan/later-work.ts";
export { findLostReferences, type PossibleUse } from "./plan/lost-references.ts";
export { fitsMasked } from "./plan/masked.ts";
export { isMemberList, type MergeConflict, type Merged, mergeChange } from "./plan/merge.ts";
export {
  objectFromShown,
  type PendingObject,
  withPending,
  withScripted,
} from "./plan/overlay.ts";
export { type ChangePlan, type PlanBlocker, planBetween } from "./plan/plan.ts";
export { Finder, markFormerNames, type PossibleRenames, possibleRenames, unlikeness } from "./plan/renames.ts";
export { type Planned, type PlanOptions, planScript } from "./plan/script.ts";
export {
  afterSteps,
  describeObstacle,
  type Obstacle,
  type Step,
  type Steps,
  scriptOf,
  stepsBetween,
  wireOf,
} from "./plan/steps.ts";
export { describeInvalidValue, describeUnlistedName, type InvalidValue, type UnlistedName } from "./plan/values.ts";
export { deviationsFrom, type Verification, verifyChanges } from "./plan/verify.ts";
export * from "./policy/index.ts";
export { type ExportFile, type ExportHeader, frameExport, isExport, parseExport } from "./read/export-frame.ts";
export { type ReadOptions, readConfiguration } from "./read/read.ts";
export { mayBeDefault } from "./schema/defaults.ts";
export {
  holderOf,
  isKnownProperty,
  isKnownType,
  isPerNode,
  isRuleEntry,
  KNOWN_TYPES,
  kindOf,
  propertiesOf,
  propertiesWhere,
  roleOf,
  unconfirmedProperties,
} from "./schema/schema.ts";
export { Equality } from "./tree/equality.ts";
export {
  formatPath,
  formatPlace,
  formatStep,
  identityOf,
  lastStep,
  type ObjectPath,
  type PathStep,
} from "./tree/path.ts";
export {
  type ConfigObject,
  type Configuration,
  type Defaults,
  hasWithheldSecret,
  ModelError,
  type SaveStamps,
  Secret,
  sameValue,
  type Value,
} from "./tree/tree.ts";
