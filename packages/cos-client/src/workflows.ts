// The workflows as callers see them. Each takes a turn on the firewall, and all that it hands back is redacted.
import { type Progress, withProgress } from "./command.ts";
import { Standing } from "./commit/standing.ts";
import { type CallOptions, type Firewall, TRANSACT } from "./firewall.ts";
import { formatApplied } from "./format.ts";
import { type Applied, apply } from "./workflows/apply.ts";
import { type Backup, takeBackup } from "./workflows/backup.ts";
import { type Changes, listChanges } from "./workflows/changes.ts";
import { type ConfigDiff, compare, type DiffSides } from "./workflows/diff.ts";
import { runChecks } from "./workflows/doctor.ts";
import type { Check } from "./workflows/probes.ts";
import { play, type ScriptLine, type ScriptSteps } from "./workflows/script.ts";

export interface ApplyOptions extends CallOptions {
  /** Shows what is pending and asks. It may use the firewall. Nothing is activated unless it resolves to true. */
  confirm(changes: Changes, signal: AbortSignal): Promise<boolean>;
  /** A line for the countdown, once a second. */
  onProgress?(text: string): void;
  /** The path of settings to prove access with, for a change of the port, address or password. */
  newSettings?: string;
}

export type ApplyResult = Applied & { text: string };
export type DiffOptions = DiffSides & CallOptions;
export type ScriptOptions = ScriptSteps & CallOptions;

function callOptions(given: AbortSignal | CallOptions = {}): CallOptions {
  return given instanceof AbortSignal ? { signal: given } : given;
}

/** Runs lines as one transaction. All are checked before the first is sent, and the first failure stops the rest. */
export function runScript(firewall: Firewall, lines: ScriptLine[], options: ScriptOptions): Promise<void> {
  const { onProgress, onResult } = options;
  return firewall[TRANSACT](options, (transaction, { exit }) =>
    play(transaction, lines, {
      ...options,
      onProgress: onProgress && ((progress): void => onProgress(exit.value(progress))),
      onResult: (result, line) => onResult(exit.value(result), exit.value(line)),
    }),
  );
}

/** Reads the pending changes and the configuration errors. */
export function readChanges(firewall: Firewall, options?: AbortSignal | CallOptions): Promise<Changes> {
  return firewall[TRANSACT](callOptions(options), listChanges);
}

/** Shows what is pending, asks, activates, and commits if a new login works. */
export async function applyChanges(firewall: Firewall, options: ApplyOptions): Promise<ApplyResult> {
  const onProgress = ({ stage }: Progress): void => void (stage && options.onProgress?.(stage));
  const applied = await firewall[TRANSACT](options, (transaction, { exit, call }) =>
    withProgress(transaction, onProgress, (onStage) =>
      apply(transaction, {
        newSettings: options.newSettings,
        onStage,
        confirm: (changes) => call(() => options.confirm(exit.value(changes), transaction.signal)),
      }),
    ),
  );
  return { ...applied, text: formatApplied(applied, firewall.settingsPath) };
}

/** Saves the restorable `config.bak` and a readable script in a private folder. */
export function backUp(firewall: Firewall, options?: AbortSignal | CallOptions): Promise<Backup> {
  return firewall[TRANSACT](callOptions(options), (transaction) =>
    new Standing(transaction).aroundWorkflow(() => takeBackup(transaction)),
  );
}

/** Compares the firewall with a backup, or two backups. */
export function diffConfiguration(firewall: Firewall, options: DiffOptions = {}): Promise<ConfigDiff> {
  return firewall[TRANSACT](options, (transaction, { exit }) =>
    new Standing(transaction).aroundWorkflow(() => compare(transaction, options, exit.value)),
  );
}

/** Checks a device with read-only commands, on a new login. Check failures are results, not exceptions. */
export async function examine(firewall: Firewall, options?: AbortSignal | CallOptions): Promise<Check[]> {
  const examined = await firewall[TRANSACT](callOptions(options), async (transaction, { exit }) => {
    const { checks, alert } = await new Standing(transaction).aroundWorkflow(async () => ({
      checks: await runChecks(transaction, exit.value),
    }));
    const detail = [alert, ...transaction.warnings].filter(Boolean).join(" ");
    if (detail) checks.unshift({ name: "Commit", status: "warning", detail, shareable: "an activation is open" });
    return checks.map(({ fault, ...check }) => ({ ...check, failure: fault && exit.failure(fault) }));
  });
  return examined.map(({ failure, ...check }) => ({ ...check, detail: failure?.message ?? check.detail }));
}
