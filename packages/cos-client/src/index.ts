export {
  type Change,
  describeChange,
  FINDING_KINDS,
  type Finding,
  type Flow,
  formatFlow,
  formatPath,
  formatPlace,
  labelOf,
  ModelError,
  type ObjectPath,
  parseFlow,
  type Trace,
  type Use,
} from "@pi-clavister/cos-model";
export type { Changes } from "./change/pending-changes.ts";
export type { ExpectedFlow } from "./change/plan.ts";
export type { Plan } from "./change/proposal.ts";
export * from "./core.ts";
export { isBackupName } from "./history/backups.ts";
export type { Backup } from "./operate/backup.ts";
export {
  type DeployOptions,
  type DeployResult,
  deployScript,
  findUnreached,
  planChanges,
  rollBack,
} from "./operate/deployments.ts";
export type { Check } from "./operate/probes.ts";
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
} from "./operate/questions.ts";
export {
  type ApplyOptions,
  backUp,
  examine,
  readChanges,
} from "./operate/workflows.ts";
export { type ApplyResult, applyChanges } from "./text/apply.ts";
export { formatChanges, formatPlan, summariseChanges } from "./text/plan.ts";
export { describeSaves, formatBackup, formatChecks } from "./text/workflows.ts";
