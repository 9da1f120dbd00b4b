export { isKnownRead, isKnownVerb, lifecycleStep } from "@pi-clavister/cos-cli-framing";
export { splitScript as parseScript } from "@pi-clavister/cos-cli-framing/syntax";
export type { CommandRequest } from "@pi-clavister/cos-session";
export { type HostKey, readHostKeys } from "@pi-clavister/ssh-transport";
export type { Actor } from "./actor.ts";
export type { Progress } from "./command.ts";
export { describeOwedCommit, describeRollback } from "./commit/wording.ts";
export { type ErrorCode, type ErrorDetails, FirewallError, type Outcome } from "./errors.ts";
export { type CallOptions, Firewall, type FirewallOptions, type RunOptions } from "./firewall.ts";
export { Fleet, labelled, type NamedFirewall } from "./fleet.ts";
export { formatBackup, formatChecks, formatDiff } from "./format.ts";
export type { LogEntry, LogFilter } from "./log.ts";
export { type CommandResult, formatAsides, formatReport, type Report } from "./report.ts";
export { redactText } from "./secrets.ts";
export { defineSecret, revealSecret, SECRET_NAME } from "./vault.ts";
export type { Backup } from "./workflows/backup.ts";
export { type Changes, formatChanges } from "./workflows/changes.ts";
export type { ConfigDiff } from "./workflows/diff.ts";
export type { Check } from "./workflows/probes.ts";
export type { ScriptLine } from "./workflows/script.ts";
export {
  type ApplyOptions,
  type ApplyResult,
  applyChanges,
  backUp,
  type DiffOptions,
  diffConfiguration,
  examine,
  readChanges,
  runScript,
  type ScriptOptions,
} from "./workflows.ts";
