export type { Pair, TunnelWish } from "@pi-clavister/cos-model";
export {
  type Change,
  describeChange,
  type ExpectedFlow,
  FINDING_KINDS,
  type Finding,
  type Flow,
  type FlowSet,
  formatFlow,
  formatPath,
  formatPlace,
  type Intent,
  isExport,
  isRuleEntry,
  type ListedInterface,
  type MatrixCell,
  ModelError,
  NO_TRAFFIC,
  type ObjectPath,
  parseBlockEntries,
  parseExpected,
  parseFeed,
  parseFlow,
  parseFlowSet,
  parseFlows,
  parsePlaces,
  parseServiceList,
  parseTraffic,
  type Reached,
  type Resolved,
  TIDY_KINDS,
  type Trace,
  type TrafficComparison,
  type Use,
  worstFindingsFirst,
} from "@pi-clavister/cos-model";
export type { Blocker } from "./change/blockers.ts";
export type { DesiredFile } from "./change/from-desired.ts";
export { tunnelKeyName } from "./change/from-tunnel.ts";
export type { Changes } from "./change/pending-changes.ts";
export type { Plan } from "./change/prepare.ts";
export type { StillHeld } from "./change/still-held.ts";
export * from "./core.ts";
export { isBackupName } from "./history/backups.ts";
export type { Version } from "./history/version-files.ts";
export { FleetAudit, type FollowedPath, type FollowOptions, followPath } from "./operate/across.ts";
export type { Backup } from "./operate/backup.ts";
export {
  type CarryOutOptions,
  type ChangeSource,
  carryOut,
  type DeployOptions,
  type DeployResult,
  deployScript,
  makeChange,
  type PlanningOptions,
  planChanges,
  prepare,
  refusalOf,
  rollBack,
} from "./operate/deployments.ts";
export type { Check } from "./operate/doctor/check.ts";
export { checkHealth, type Health, type HealthCheck } from "./operate/health/health.ts";
export { HealthLogins } from "./operate/health/logins.ts";
export { type HealthStatus, LIMITS as HEALTH_LIMITS, type Measures, worstOf } from "./operate/health/result.ts";
export { type FlowFlip, findFlips, type ListedVersion, readHistory, readVersion } from "./operate/history.ts";
export {
  type Answered,
  auditConfiguration,
  type ConfigDiff,
  type DiffOptions,
  diffConfiguration,
  exportConfiguration,
  findReach,
  findUses,
  type QuestionOptions,
  readOwnNames,
  readUsage,
  traceFlows,
} from "./operate/questions.ts";
export { type ReviewOptions, reviewFirewall, reviewInFleet } from "./operate/review.ts";
export { listRuns, type PastRun } from "./operate/runs.ts";
export { type Staging, stageChange } from "./operate/staging.ts";
export { type OnBothEnds, planTunnelFrom, prepareTunnel, type StoredEnd, stageTunnel } from "./operate/tunnel.ts";
export {
  type ApplyOptions,
  backUp,
  examine,
  readChanges,
} from "./operate/workflows.ts";
export { isStoredName } from "./reading/load.ts";
export type { Review, ReviewedRule, ReviewedVersion } from "./reading/review/types.ts";
export { readStandingRules } from "./reading/standing-rules.ts";
export type { LogSource } from "./reading/traffic/files.ts";
export type { Replay } from "./reading/traffic/replay.ts";
export type { Usage } from "./reading/traffic/usage.ts";
export { type ApplyResult, applyChanges } from "./text/apply.ts";
export { describeEffects } from "./text/effects.ts";
export { localTime } from "./text/local-time.ts";
export { formatMarkdown, type PlanOutcome } from "./text/markdown.ts";
export { describeNotes, formatChanges, formatPlan, summariseChanges } from "./text/plan.ts";
export { describeReplay, describeReplays } from "./text/replay.ts";
export { formatSharedAgreement, formatUsage, WHY_NOT_JUDGED } from "./text/usage.ts";
export { describeSaves, formatBackup, formatChecks } from "./text/workflows.ts";
