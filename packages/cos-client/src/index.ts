export {
  type Change,
  describeChange,
  FINDING_KINDS,
  type Finding,
  type Flow,
  formatFlow,
  labelOf,
  ModelError,
  parseFlow,
  type Trace,
  type Use,
} from "@pi-clavister/cos-model";
export { isBackupName } from "./backups/store.ts";
export * from "./core.ts";
export type { ExpectedFlow } from "./deploy/plan.ts";
export type { Plan } from "./deploy/proposal.ts";
export {
  type DeployOptions,
  type DeployResult,
  deployScript,
  findUnreached,
  planChanges,
  rollBack,
} from "./deployments.ts";
export { describeSaves, formatBackup, formatChecks, formatDiff } from "./format.ts";
export { formatChanges, formatPlan, summariseChanges } from "./format-plan.ts";
export {
  type Answered,
  auditConfiguration,
  type ConfigDiff,
  type DiffOptions,
  diffConfiguration,
  exportConfiguration,
  findUses,
  type QuestionOptions,
  traceFlows,
} from "./questions.ts";
export type { Backup } from "./workflows/backup.ts";
export type { Changes } from "./workflows/changes.ts";
export type { Check } from "./workflows/probes.ts";
export {
  type ApplyOptions,
  type ApplyResult,
  applyChanges,
  backUp,
  examine,
  readChanges,
} from "./workflows.ts";
