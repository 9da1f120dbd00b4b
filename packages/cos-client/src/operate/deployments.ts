// Plans, deploys and rollbacks as callers see them. All that they hand back is redacted.

import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import type { Configuration } from "@pi-clavister/cos-model";
import { refusalFor, refuse } from "../change/blockers.ts";
import { type CarriedOut, type CarryOutSteps, carryOutChange } from "../change/carry-out.ts";
import { refuseBadChecks } from "../change/checks.ts";
import { wantBackup } from "../change/from-backup.ts";
import { type DesiredFile, wantDesired } from "../change/from-desired.ts";
import { type IntentSource, wantIntent } from "../change/from-intent.ts";
import { type IdleSource, wantIdleDisabled } from "../change/from-log.ts";
import { wantScript } from "../change/from-script.ts";
import { type PlannedEnd, wantTunnelEnd } from "../change/from-tunnel.ts";
import { type UndoOptions, wantUndo } from "../change/from-undo.ts";
import { wantRevert } from "../change/from-version.ts";
import {
  blockersOf,
  type Plan,
  type Prepared,
  type PrepareOptions,
  planFrom,
  prepareChange,
} from "../change/prepare.ts";
import { clearLeftovers } from "../change/readiness.ts";
import type { Wanted } from "../change/wanted.ts";
import type { OnStage } from "../commit/commit.ts";
import { type Progress, withProgress } from "../commit/guarded-command.ts";
import { ActivationWatch } from "../commit/watch.ts";
import type { Transaction } from "../connection/transaction.ts";
import { loadSource, readSource } from "../reading/export.ts";
import { FirewallError } from "../safety/errors.ts";
import { Exit } from "../safety/exit.ts";
import { noteSecretsIn, Secrets } from "../safety/secrets.ts";
import { type CallOptions, type Firewall, type Outside, TRANSACT } from "./firewall.ts";
import { type Answered, type QuestionOptions, withReader } from "./questions.ts";
import { checkScript } from "./script.ts";

/** Where a wanted configuration comes from. */
export type ChangeSource =
  | { kind: "script"; lines: ScriptLine[] }
  | ({ kind: "desired" } & DesiredFile)
  /** `replacementHardware` accepts the backup of another device, which this one replaces. */
  | { kind: "backup"; name: string; replacementHardware?: boolean }
  | IntentSource
  | IdleSource
  | { kind: "tunnel"; end: PlannedEnd }
  | { kind: "revert"; version: number }
  | ({ kind: "undo" } & UndoOptions);

interface TurnOptions extends CallOptions {
  /** What is being done, once a second. */
  onProgress?(text: string): void;
}

export interface PlanningOptions extends TurnOptions, PrepareOptions {
  /** Asks whether to reject what a killed run had staged. Without it, such leftovers are a blocker. */
  confirmLeftovers?(rows: string[], signal: AbortSignal): Promise<boolean>;
}

export type CarryOutOptions = TurnOptions & Omit<CarryOutSteps, "onStage">;

export interface DeployOptions extends PlanningOptions, CarryOutOptions {
  /** Shows the plan and asks. Without it, the work stops at the plan, and nothing is sent. */
  confirm?(plan: Plan, signal: AbortSignal): Promise<boolean>;
}

export interface DeployResult extends Omit<CarriedOut, "status"> {
  status: CarriedOut["status"] | "declined" | "planned";
  plan: Plan;
  warnings: string[];
  alert?: string;
}

/** A caller holds the redacted plan, which is also its handle on the whole one. */
const PREPARED = new WeakMap<Plan, { firewall: Firewall; prepared: Prepared }>();

export function want(transaction: Transaction, source: ChangeSource, current: Configuration): Promise<Wanted> {
  if (source.kind === "script") return wantScript(transaction, current, source.lines, transaction.settings);
  if (source.kind === "desired") return wantDesired(transaction, current, source);
  if (source.kind === "intent") return wantIntent(transaction, current, source, transaction);
  if (source.kind === "idle") return wantIdleDisabled(transaction, current, source);
  if (source.kind === "tunnel") return wantTunnelEnd(current, source.end);
  if (source.kind === "backup") return wantBackup(transaction, current, source.name, source.replacementHardware);
  if (source.kind === "revert") return wantRevert(transaction, current, source.version);
  return wantUndo(transaction, current, source);
}

/** Gives `work` a turn, with progress and with where an open activation stands. */
export function inTurn<Result>(
  firewall: Firewall,
  options: TurnOptions,
  work: (transaction: Transaction, outside: Outside, onStage?: OnStage) => Promise<Result>,
): Promise<Result & Pick<DeployResult, "warnings" | "alert">> {
  const onProgress = ({ stage }: Progress): void => void (stage && options.onProgress?.(firewall.redact(stage)));
  return firewall[TRANSACT](options, (transaction, outside) => {
    const watch = new ActivationWatch(transaction);
    return watch.aroundWorkflow(() =>
      withProgress(transaction, onProgress, async (onStage) => {
        await watch.lookBack();
        return { ...(await work(transaction, outside, onStage)), warnings: transaction.warnings };
      }),
    );
  });
}

async function prepareInTurn(
  transaction: Transaction,
  { exit, call }: Outside,
  source: ChangeSource,
  options: PlanningOptions,
): Promise<Prepared> {
  const { confirmLeftovers } = options;
  if (source.kind === "script") {
    for (const { command } of source.lines) noteSecretsIn(command);
    checkScript(source.lines, transaction.settings);
  }
  await clearLeftovers(
    transaction,
    confirmLeftovers && ((rows) => call(() => confirmLeftovers(exit.value(rows), transaction.signal))),
  );
  return prepareChange(transaction, (current) => want(transaction, source, current), options);
}

/** Plans a change on a firewall, with all that would stop it. `carryOut` takes the `plan`. */
export async function prepare(
  firewall: Firewall,
  source: ChangeSource,
  options: PlanningOptions = {},
): Promise<DeployResult> {
  let prepared: Prepared | undefined;
  const result = await inTurn(firewall, options, async (transaction, outside) => {
    prepared = await prepareInTurn(transaction, outside, source, options);
    return { status: "planned" as const, plan: prepared.plan };
  });
  PREPARED.set(result.plan, { firewall, prepared: prepared as Prepared });
  return result;
}

/** The error with which `carryOut` would refuse this plan, going by its blockers. */
export function refusalOf(plan: Plan, { attended }: Pick<CarryOutOptions, "attended"> = {}): FirewallError | undefined {
  const { prepared } = PREPARED.get(plan) ?? {};
  const refusal = refusalFor(
    [...plan.blockers, ...(prepared ? blockersOf(prepared).slice(plan.blockers.length) : [])],
    attended,
  );
  return refusal && new Exit(new Secrets()).failure(refusal);
}

/** Checks that the plan's base has not moved, backs up, stages, reads back, commits safely, and compares the result. */
export async function carryOut(plan: Plan, options: CarryOutOptions = {}): Promise<DeployResult> {
  const { firewall, prepared } = PREPARED.get(plan) ?? {};
  if (!firewall || !prepared) {
    const reason = "This plan was not made by prepare, or has been carried out already. Prepare it again.";
    throw new FirewallError("not sent", "plan-refused", reason);
  }
  PREPARED.delete(plan);
  const result = await inTurn(firewall, { ...options, keyRun: prepared.run }, (transaction, _outside, onStage) =>
    carryOutChange(transaction, prepared, { ...options, onStage }),
  );
  return { ...result, plan };
}

/** Prepares, asks and carries out, with no other caller's commands between. */
export function makeChange(firewall: Firewall, source: ChangeSource, options: DeployOptions): Promise<DeployResult> {
  const { confirm, attended, checks = [] } = options;
  return inTurn(firewall, options, async (transaction, outside, onStage): Promise<Omit<DeployResult, "warnings">> => {
    refuseBadChecks(transaction, checks);
    const prepared = await prepareInTurn(transaction, outside, source, options);
    const { plan, steps } = prepared;
    if (!confirm) return { status: "planned", plan };
    refuse(plan.blockers, attended);
    if (steps.length > 0 && !(await outside.call(() => confirm(outside.exit.value(plan), transaction.signal))))
      return { status: "declined", plan };
    return { ...(await carryOutChange(transaction, prepared, { ...options, onStage })), plan };
  });
}

/** What a script, an edited export or an intent would change, and what would stop it. None of it is sent. */
export async function planChanges(
  firewall: Firewall | undefined,
  wish: ScriptLine[] | DesiredFile | IntentSource | IdleSource,
  options: QuestionOptions & PrepareOptions = {},
): Promise<Answered & { plan: Plan }> {
  const lines = Array.isArray(wish) ? wish : [];
  const change: Extract<ChangeSource, { kind: "script" | "desired" | "intent" | "idle" }> = Array.isArray(wish)
    ? { kind: "script", lines }
    : "intent" in wish || "log" in wish
      ? wish
      : { ...wish, kind: "desired" };
  if (firewall && options.from === undefined) {
    const { plan, warnings, alert } = await prepare(firewall, change, options);
    return { plan, from: plan.base.from, warnings, alert };
  }
  for (const { command } of lines) noteSecretsIn(command);
  return withReader(firewall, options, options.from !== undefined, async (reader) => {
    checkScript(lines, reader.settings);
    const source = await loadSource(reader, options.from);
    const [from, configuration] = [source.name, readSource(reader, source)];
    const wantOffline = (): Promise<Wanted> => {
      if (change.kind === "script") return wantScript(reader, configuration, lines);
      if (change.kind === "intent") return wantIntent(reader, configuration, change);
      if (change.kind === "desired") return wantDesired(reader, configuration, change, source);
      return wantIdleDisabled(reader, configuration, change, options.from);
    };
    const { plan } = await planFrom(reader, { from, configuration }, await wantOffline(), options);
    return { plan, from, warnings: reader.warnings };
  });
}

export function deployScript(firewall: Firewall, lines: ScriptLine[], options: DeployOptions): Promise<DeployResult> {
  return makeChange(firewall, { kind: "script", lines }, options);
}

/** Deploys the way back to a backup, or without one, undoes the last deploy or apply. */
export function rollBack(
  firewall: Firewall,
  options: DeployOptions & { to?: string; replacementHardware?: boolean },
): Promise<DeployResult> {
  const { to, replacementHardware, attended } = options;
  const source: ChangeSource = to
    ? { kind: "backup", name: to, replacementHardware }
    : { kind: "undo", furtherBack: attended };
  return makeChange(firewall, source, options);
}
