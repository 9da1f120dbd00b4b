// The workflows as callers see them. Each takes a turn on the firewall, and all that it hands back is redacted.

import { type Applied, type ApplySteps, apply } from "../change/apply.ts";
import { type Changes, listChanges } from "../change/pending-changes.ts";
import { type Progress, withProgress } from "../commit/guarded-command.ts";
import { ActivationWatch } from "../commit/watch.ts";
import { type Backup, takeBackup } from "./backup.ts";
import type { Check, Survey } from "./doctor/check.ts";
import { runChecks } from "./doctor/run.ts";
import { type CallOptions, type Firewall, TRANSACT } from "./firewall.ts";

export interface ApplyOptions
  extends CallOptions,
    Pick<ApplySteps, "newSettings" | "expect" | "log" | "checks" | "withoutPeer" | "attended"> {
  /** Shows what is pending and asks. It may use the firewall. Nothing is activated unless it resolves to true. */
  confirm(changes: Changes, signal: AbortSignal): Promise<boolean>;
  /** A line for the countdown, once a second. */
  onProgress?(text: string): void;
}

/** Reads the pending changes with their values and their effect on traffic, and the configuration errors. */
export function readChanges(firewall: Firewall, options: CallOptions & Pick<ApplySteps, "log"> = {}): Promise<Changes> {
  return firewall[TRANSACT](
    options,
    async (transaction) => (await listChanges(transaction, { log: options.log })).changes,
  );
}

/** Shows what is pending, asks, activates, and commits if a new login works. */
export function applyPending(firewall: Firewall, options: ApplyOptions): Promise<Applied> {
  const onProgress = ({ stage }: Progress): void => void (stage && options.onProgress?.(stage));
  return firewall[TRANSACT](options, (transaction, { exit, call }) =>
    withProgress(transaction, onProgress, (onStage) =>
      apply(transaction, {
        ...options,
        onStage,
        confirm: (changes) => call(() => options.confirm(exit.value(changes), transaction.signal)),
      }),
    ),
  );
}

/** Saves the restorable `config.bak` and a readable script in a private folder. */
export function backUp(firewall: Firewall, options: CallOptions = {}): Promise<Backup> {
  return firewall[TRANSACT](options, (transaction) =>
    new ActivationWatch(transaction).aroundWorkflow(() => takeBackup(transaction)),
  );
}

/** Checks a device with read-only commands, on a new login. Check failures are results, not exceptions. */
export async function examine(firewall: Firewall, options: CallOptions & { survey?: Survey } = {}): Promise<Check[]> {
  const examined = await firewall[TRANSACT](options, async (transaction, { exit }) => {
    const { checks, alert } = await new ActivationWatch(transaction).aroundWorkflow(async () => ({
      checks: await runChecks(transaction, exit.value, options.survey),
    }));
    const detail = [alert, ...transaction.warnings].filter(Boolean).join(" ");
    if (detail) checks.unshift({ name: "Commit", status: "warning", detail, shareable: "an activation is open" });
    return checks.map(({ fault, ...check }) => ({ ...check, failure: fault && exit.failure(fault) }));
  });
  return examined.map(({ failure, ...check }) => ({ ...check, detail: failure?.message ?? check.detail }));
}
