// The one way to commit. An open session can survive a change that blocks all new ones, so `commit` is held until the
// new rules must be in force, is sent once from a login made after that, and counts as a success only on evidence.

import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Clock } from "../clock.ts";
import type { Activation } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { type Answer, silentAnswer } from "../safety/report.ts";
import { findRulesFiles, unchecked } from "../safety/rules-files.ts";
import { type Doubt, holdsAny } from "./evidence.ts";
import { endActivation } from "./pair-activation.ts";
import { type Proof, type ProofSteps, proveAccess } from "./proof.ts";
import { scheduleCommit } from "./schedule.ts";
import { beginLook } from "./second-look.ts";
import { dropRecord, recordCommit } from "./typed-record.ts";
import { readRollbackState } from "./watch.ts";
import { findUndone } from "./witness.ts";
import { COMMITTED, describeConflict, describeStage, refused, rolledBack, unconfirmed, withheld } from "./wording.ts";

const SAYS_COMMITTED = /^(?!.*\b(?:no|not|nothing)\b).*\bcommitted\b/im;

/** Called as each stage begins, with a way to describe it and the time left. */
export type OnStage = (describe: () => string) => void;

export interface CommitOptions {
  onStage?: OnStage;
  /** The same turn with the settings that the new login uses, after a change of the port, address or password. */
  afterwards?: Transaction;
  verify?: ProofSteps["verify"];
  /** The id that a workflow gave its own activation. No other is then committed. */
  own?: string;
}

function isOverdue(activation: Activation | undefined, clock: Clock): activation is Activation {
  return activation !== undefined && clock.now() >= activation.rollbackAt;
}

/** Why the commit cannot be called a success, if it cannot. */
async function findDoubt(
  transaction: Transaction,
  activation: Activation | undefined,
  { listed }: Proof,
  answer: string,
): Promise<Doubt | undefined> {
  const { pending = listed, witnesses = [] } = activation?.baseline ?? {};
  const listedAfter = await readPending(transaction);
  if (holdsAny(listedAfter, pending)) return "still-pending";
  if (await findUndone(transaction, witnesses)) return "undone";
  if (await transaction.onPeer((peer) => findUndone(peer, witnesses))) return "not-on-peer";
  if (SAYS_COMMITTED.test(answer)) return undefined;
  // A rollback empties the list just as a commit does, so that counts only where a rollback is ruled out.
  const cannotBeRollback =
    witnesses.some(({ showsAll }) => showsAll) ||
    (activation !== undefined && !isOverdue(activation, transaction.clock));
  return listedAfter && holdsAny(listed, pending) && cannotBeRollback ? undefined : "no-sign";
}

/** Under standing rules, only what has passed them is committed. Resolves with the check that it is still the same. */
async function requireStandingCheck(
  transaction: Transaction,
  activation: Activation | undefined,
): Promise<ProofSteps["verify"]> {
  const standing = activation?.baseline.standing;
  if (!standing && (await findRulesFiles(transaction.settings, transaction.peerPath)).length > 0)
    throw unchecked(describeConflict({ kind: "never-checked" }));
  const fingerprint = standing?.fingerprint;
  if (!fingerprint) return undefined;
  const { checkFingerprint } = await import("./fingerprint.ts");
  return beginLook(transaction, { ...fingerprint, check: (later) => checkFingerprint(later, fingerprint) });
}

/** Commits the firewall's open activation: whoever sent it, unless there are standing rules. */
export async function commit(
  transaction: Transaction,
  request: CommandRequest,
  { onStage, afterwards = transaction, verify, own }: CommitOptions = {},
): Promise<Answer> {
  const { activations, settings, clock } = transaction;
  const activation = activations.find(settings);
  const rollbackAt = activation?.rollbackAt;
  const schedule = scheduleCommit(activation, settings, clock.now());
  const unsent = (fault: Fault): Fault => transaction.recordRefusal(request, fault);
  if (own && activation?.id !== own) throw unsent(withheld(describeConflict({ kind: "settled-elsewhere" })));
  if (isOverdue(activation, clock) && (await readRollbackState(transaction, activation).catch(toFault)) === "gone") {
    throw unsent(rolledBack(activation.rollbackAt));
  }
  const look = await requireStandingCheck(transaction, activation).catch((error: unknown) =>
    Promise.reject(unsent(withheld(toFault(error), rollbackAt, clock.now()))),
  );
  const proof = await proveAccess(transaction, {
    schedule,
    baseline: activation?.baseline,
    afterwards,
    verify: async (attempt) => (await look?.(attempt)) ?? verify?.(attempt),
    onStage: (stage) => onStage?.(() => describeStage(stage, schedule.logInAt, rollbackAt, clock.now())),
  }).catch((error: unknown) => Promise.reject(unsent(withheld(toFault(error), rollbackAt, clock.now()))));

  if (proof.conflict?.kind === "undone" && isOverdue(activation, clock)) {
    await dropRecord(activation.recorded, "withdrawn");
    throw unsent(rolledBack(activation.rollbackAt));
  }
  if (proof.conflict) throw unsent(withheld(describeConflict(proof.conflict), rollbackAt, clock.now()));
  if (activations.find(settings)?.id !== activation?.id)
    throw unsent(withheld(describeConflict({ kind: "settled-elsewhere" })));

  const sent = await afterwards.send(request).catch(toFault);
  if (sent instanceof Fault && sent.outcome === "not sent") throw withheld(sent, rollbackAt, clock.now());
  if (sent instanceof Fault && sent.outcome === "rejected")
    throw rollbackAt ? refused(sent, rollbackAt, clock.now()) : sent;

  const answer = sent instanceof Fault ? silentAnswer(sent.output, []) : sent;
  const doubt = await findDoubt(afterwards, activation, proof, answer.output).catch((error: unknown): Doubt => {
    toFault(error);
    return "unread";
  });
  if (doubt) throw unconfirmed(doubt, answer.output, rollbackAt, clock.now());
  if (activation) await endActivation(transaction, activation);
  await recordCommit(transaction, activation);
  return { ...answer, kind: "commit", headline: COMMITTED };
}
