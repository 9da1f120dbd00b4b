// Plans, deploys and rollbacks as callers see them. All that they hand back is redacted.

import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { type Deployed, type DeploySteps, deploy } from "../change/deploy.ts";
import type { ExpectedFlow } from "../change/plan.ts";
import { type Plan, toPlan } from "../change/proposal.ts";
import { proposeScript } from "../change/script-result.ts";
import { proposeBackup, proposeUndo } from "../change/way-back.ts";
import { type Progress, withProgress } from "../commit/guarded-command.ts";
import { ActivationWatch } from "../commit/watch.ts";
import type { Transaction } from "../connection/transaction.ts";
import { findOutcome, isUndoable } from "../history/change-records.ts";
import { loadConfiguration } from "../reading/load.ts";
import { noteSecretsIn } from "../safety/secrets.ts";
import { type CallOptions, type Firewall, TRANSACT } from "./firewall.ts";
import { type Answered, type QuestionOptions, withReader } from "./questions.ts";
import { checkScript } from "./script.ts";

export interface DeployOptions extends CallOptions, Pick<DeploySteps, "expect" | "checks"> {
  /** Shows the plan and asks. Without it, the work stops at the plan, and nothing is sent. */
  confirm?(plan: Plan, signal: AbortSignal): Promise<boolean>;
  /** Asks whether to reject what a killed run had staged. Without it, such leftovers are an error. */
  confirmLeftovers?(rows: string[], signal: AbortSignal): Promise<boolean>;
  /** What is being done, once a second. */
  onProgress?(text: string): void;
}

export type DeployResult = Deployed & { alert?: string };

/** What a script would change, computed from the configuration. None of it is sent. */
export function planChanges(
  firewall: Firewall | undefined,
  lines: ScriptLine[],
  options: QuestionOptions & { expect?: ExpectedFlow[] } = {},
): Promise<Answered & { plan: Plan }> {
  for (const { command } of lines) noteSecretsIn(command);
  return withReader(firewall, options, options.from !== undefined, async (reader) => {
    checkScript(lines, reader.settings);
    const { from, configuration } = await loadConfiguration(reader, options.from);
    // A file is planned as it is, whatever was deployed on the firewall.
    const proposal = await proposeScript(
      options.from ? { warnings: [] } : reader,
      configuration,
      lines,
      reader.env ?? process.env,
    );
    const { plan } = toPlan(configuration, proposal, reader.settings?.username ?? "", options.expect);
    return { plan, from, warnings: reader.warnings };
  });
}

function transact(
  firewall: Firewall,
  options: DeployOptions,
  steps: (transaction: Transaction) => Pick<DeploySteps, "purpose" | "propose">,
): Promise<DeployResult> {
  const { confirm, confirmLeftovers, expect, checks } = options;
  const onProgress = ({ stage }: Progress): void => void (stage && options.onProgress?.(stage));
  return firewall[TRANSACT](options, (transaction, { exit, call }) => {
    const { signal } = transaction;
    const watch = new ActivationWatch(transaction);
    return watch.aroundWorkflow(() =>
      withProgress(transaction, onProgress, async (onStage) => {
        const work = steps(transaction);
        await watch.lookBack();
        return deploy(transaction, {
          ...work,
          expect,
          checks,
          onStage,
          confirm: confirm && ((plan) => call(() => confirm(exit.value(plan), signal))),
          confirmLeftovers: confirmLeftovers && ((rows) => call(() => confirmLeftovers(exit.value(rows), signal))),
        });
      }),
    );
  });
}

/** Backs up, plans, asks, stages, reads back, commits safely, and compares the result with the plan. */
export function deployScript(firewall: Firewall, lines: ScriptLine[], options: DeployOptions): Promise<DeployResult> {
  for (const { command } of lines) noteSecretsIn(command);
  return transact(firewall, options, (transaction) => {
    checkScript(lines, transaction.settings);
    return { purpose: "deploy", propose: (current) => proposeScript(transaction, current, lines, transaction.env) };
  });
}

/** Deploys the way back to a backup, or without one, undoes the last deploy or apply. */
export function rollBack(firewall: Firewall, options: DeployOptions & { to?: string }): Promise<DeployResult> {
  const { to } = options;
  return transact(firewall, options, (transaction) => ({
    purpose: "rollback",
    propose: (current) => (to ? proposeBackup(transaction, current, to) : proposeUndo(transaction, current)),
  }));
}

/**
 * The firewalls that the newest change among these never reached, as when a rollout stopped half way. To undo their own
 * last change would take an older one. It reads only this computer's records.
 */
export async function findUnreached(firewalls: Firewall[]): Promise<Set<Firewall>> {
  const lastChanges = new Map<Firewall, { name: string; rollout: string } | undefined>();
  for (const firewall of firewalls) {
    try {
      lastChanges.set(firewall, await findOutcome(await firewall.settings(), isUndoable));
    } catch {
      // Its own rollback will say what is wrong.
    }
  }
  const newest = [...lastChanges.values()]
    .flatMap((last) => last ?? [])
    .sort((a, b) => a.name.localeCompare(b.name))
    .at(-1);
  return new Set([...lastChanges].flatMap(([firewall, last]) => (last?.rollout === newest?.rollout ? [] : firewall)));
}
