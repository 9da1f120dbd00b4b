// The one way to commit. An open session can survive a change that blocks all new ones, so `commit` is held until the
// new rules must be in force, is sent once from a login made after that, and counts as a success only on evidence.
import type { Settings } from "@pi-clavister/config";
import { FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import type { CommandRequest } from "../plan.ts";
import type { CommandResult } from "../report.ts";
import { type Conflict, holdsAny, readPending } from "./evidence.ts";
import { type Proof, proveAccess } from "./proof.ts";
import type { Activation } from "./records.ts";
import { scheduleCommit } from "./schedule.ts";
import { findUndone } from "./witness.ts";
import { describeConflict, describeFate, describeRollback, secondsUntil } from "./wording.ts";

const SAYS_COMMITTED = /^(?!.*\b(?:no|not|nothing)\b).*\bcommitted\b/im;
const HEADLINE = "Committed from a new login.";

export interface CommitOptions {
  /** Called once a second with what the commit is waiting for. */
  onStage?: (text: string) => void;
  /** Proves access with these instead, after a change of the port, address or password. */
  newSettings?: Settings;
}

function isOverdue(activation: Activation | undefined): activation is Activation {
  return activation !== undefined && Date.now() >= activation.rollbackAt;
}

function expectRollback(condition: string, activation: Activation | undefined): string {
  return activation
    ? `${condition}, the firewall ${describeRollback(activation.rollbackAt)}.`
    : `${condition}, an activation is rolled back at the firewall's own deadline.`;
}

function withheld(why: string, activation: Activation | undefined, cause?: FirewallError): FirewallError {
  const note = `No commit was sent. ${expectRollback("Unless someone else commits", activation)}`;
  return new FirewallError("not sent", "not-committed", `Commit withheld. ${why}`, cause?.report).restated({ note });
}

function refuseConflict(conflict: Conflict, activation: Activation | undefined): FirewallError {
  if (conflict.kind !== "undone" || !isOverdue(activation)) return withheld(describeConflict(conflict), activation);
  const alert = describeFate("gone", activation.rollbackAt);
  return new FirewallError("not sent", "not-committed", "There is nothing of ours left to commit.", { alert });
}

async function hold(
  operation: Operation,
  afterwards: Operation,
  activation: Activation | undefined,
  onStage: CommitOptions["onStage"],
): Promise<Proof> {
  let describe = (): string => "";
  const report = (): void => {
    const left = activation && ` Rollback in ${secondsUntil(activation.rollbackAt)} s unless committed.`;
    onStage?.(`${describe()}.${left ?? ""}`);
  };
  const ticker = setInterval(report, 1000);
  try {
    return await proveAccess(operation, {
      schedule: scheduleCommit(activation, operation.settings, Date.now()),
      baseline: activation?.baseline,
      afterwards,
      onStage(stage): void {
        describe = stage;
        report();
      },
    });
  } catch (error) {
    throw error instanceof FirewallError ? withheld(error.reason, activation, error) : error;
  } finally {
    clearInterval(ticker);
  }
}

/** Why the commit cannot be called a success, if it cannot. `answer` is absent if none arrived. */
async function findDoubt(
  operation: Operation,
  activation: Activation | undefined,
  { listed }: Proof,
  answer: string | undefined,
): Promise<string | undefined> {
  const { pending = listed, witnesses = [] } = activation?.baseline ?? {};
  const listedAfter = await readPending(operation);
  if (holdsAny(listedAfter, pending)) return "changes that were activated are still pending";
  const undone = await findUndone(operation, witnesses);
  if (undone) return `${undone} no longer holds what was activated`;
  if (SAYS_COMMITTED.test(answer ?? "")) return undefined;
  // A rollback empties the list just as a commit does, so that counts only where a rollback is ruled out.
  const cannotBeRollback = witnesses.length > 0 || (activation !== undefined && !isOverdue(activation));
  if (listedAfter && holdsAny(listed, pending) && cannotBeRollback) return undefined;
  return "nothing in the answers shows that it took effect";
}

/** Commits the firewall's open activation, whoever sent it. */
export async function commit(
  operation: Operation,
  request: CommandRequest,
  { onStage, newSettings }: CommitOptions = {},
): Promise<CommandResult> {
  const { settings, link } = operation;
  const activation = link.activations.find(settings);
  const afterwards = newSettings ? operation.through(newSettings) : operation;
  const proof = await hold(operation, afterwards, activation, onStage);
  if (proof.conflict) throw refuseConflict(proof.conflict, activation);
  if (link.activations.find(settings)?.id !== activation?.id) {
    throw withheld(describeConflict({ kind: "settled-elsewhere" }), undefined);
  }

  const sent = await afterwards.runUnseen(request).catch((error: FirewallError) => error);
  const mayRollBack = expectRollback("Unless a commit took effect", activation);
  if (sent instanceof FirewallError && sent.outcome === "not sent") throw withheld(sent.reason, activation, sent);
  if (sent instanceof FirewallError && sent.outcome === "rejected") {
    if (!activation) throw sent;
    const reason = "Not committed: the firewall refused the commit.";
    throw sent.restated({ code: "not-committed", reason, note: mayRollBack });
  }

  const answered = sent instanceof FirewallError ? undefined : sent;
  const doubt = await findDoubt(afterwards, activation, proof, answered?.output).catch((error: unknown) =>
    error instanceof FirewallError ? "its effect could not be read back" : Promise.reject(error),
  );
  if (doubt) {
    const reason = `Commit unconfirmed. It was sent, but ${doubt}. Check the objects after the deadline.`;
    const report = sent instanceof FirewallError ? sent.report : sent;
    throw new FirewallError("outcome unknown", "commit-unconfirmed", reason, report).restated({ note: mayRollBack });
  }
  if (activation) link.activations.end(settings, activation);
  const result = answered ?? (await afterwards.runUnseen({ command: "cc /" }));
  return { ...result, headline: HEADLINE, lateOutput: link.takeLate() };
}
