import { randomUUID } from "node:crypto";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Activation, Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { type Answer, silentAnswer } from "../safety/report.ts";
import { findRulesFiles } from "../safety/rules-files.ts";
import { propertyIn, readBaseline } from "./evidence.ts";
import { endActivation, saveActivation } from "./pair-activation.ts";
import { defaultHoldMs } from "./schedule.ts";
import { timeAfterHold } from "./second-look.ts";
import type { Review } from "./standing-check.ts";
import { type Draft, draftRecord, dropRecord, startRecord } from "./typed-record.ts";

const TIMEOUT_OBJECT = "RemoteMgmtSettings";
export const SHOW_TIMEOUT: string = `show Settings ${TIMEOUT_OBJECT}`;
const SAYS_DEADLINE = /\bwithin (\d+) seconds\b/i;
/** An explicit wait must leave this share of the window for the login and the commit. */
const LEAST_RESERVE = 0.1;
/** Up to this share of the window, a delay is within the hold's own margin. */
const NEGLIGIBLE_DELAY = 0.01;

export interface ActivateOptions {
  /** Sees what was last read, and may throw to stop the activation. */
  inspect?(baseline: Baseline): Promise<void>;
  /** What the caller has settled about the standing rules. */
  review?: Review;
  /** What the record calls this activation. */
  id?: string;
  /** What the caller's own checks on the new login will take. */
  checkMs?: number;
  /** No workflow has recorded the change, so this does. */
  isTyped?: boolean;
}

/** The firewall's own time from `activate` to the rollback, if it shows it. */
async function readWindowMs(transaction: Transaction, { pending = [] }: Baseline): Promise<number | undefined> {
  // The value shown would be a pending edit, which may not govern this activation.
  if (pending.some((row) => row.includes(TIMEOUT_OBJECT))) return undefined;
  return windowMsIn(await transaction.read({ command: SHOW_TIMEOUT }));
}

export function windowMsIn(output: string | undefined): number | undefined {
  return Number(propertyIn(output, "NetconBiDirTimeout")) * 1000 || undefined;
}

/** For a caller that goes on to commit: a firewall may go silent or hang up while it reconfigures. */
export function answerIfSilent(error: unknown): Answer {
  const isSilent =
    error instanceof Fault && error.outcome === "outcome unknown" && ["link-lost", "timeout"].includes(error.code);
  if (!isSilent) throw error;
  return silentAnswer(error.output, ["No prompt came back, which is normal while the firewall reconfigures."]);
}

/** The commit will need a login on the other node too, so one that does not answer is found out now. */
async function timePeerLogin(transaction: Transaction): Promise<number> {
  try {
    return (await transaction.onPeer((peer) => peer.enter().then(() => peer.lastLogin.elapsedMs))) ?? 0;
  } catch (error) {
    if (!(error instanceof Fault && error.details.peerDown)) throw error;
    throw error.restated({
      reason: `${error.reason} A person can go on with this node alone, with apply --without-peer.`,
    });
  }
}

/** Records what is pending and when it will be rolled back, then sends `activate`. */
export async function activate(
  transaction: Transaction,
  request: CommandRequest,
  { inspect, review, id = randomUUID(), checkMs = 0, isTyped }: ActivateOptions = {},
): Promise<Answer> {
  const { activations, settings, clock } = transaction;
  const peerLoginMs = await timePeerLogin(transaction);
  const { baseline, shownWindowMs, draft } = await prepare(transaction, request, { inspect, review, isTyped });
  const windowMs = shownWindowMs ?? settings.validationTimeoutMs;
  baseline.checkMs += checkMs + timeAfterHold(baseline.standing?.fingerprint);
  const loginMs = (transaction.lastLogin.elapsedMs ?? 0) + peerLoginMs;

  const recorded = draft && (await startRecord(transaction, draft, baseline));
  const earlier = activations.find(settings);
  const activatedAt = clock.now();
  const rollbackAt = activatedAt + windowMs;
  const activation: Activation = { id, activatedAt, rollbackAt, loginMs, baseline, recorded };
  // A workflow that activates typed edits again has a record of its own.
  const takeOver = (): Promise<void> => dropRecord(isTyped ? undefined : earlier?.recorded, "withdrawn");
  const unsaved = await saveActivation(transaction, activation);
  // New rules can cut the link in silence, and waiting for the prompt must not use up the time for the commit.
  const timeoutMs = request.timeoutMs ?? Math.ceil(defaultHoldMs(windowMs, loginMs + baseline.checkMs));
  let heardAt = clock.now();
  const amend = async (saidMs = 0): Promise<void> => {
    const delayMs = heardAt - activatedAt;
    if (saidMs || delayMs > windowMs * NEGLIGIBLE_DELAY)
      await saveActivation(transaction, { ...activation, delayMs, rollbackAt: activatedAt + (saidMs || windowMs) });
  };
  try {
    const result = await transaction.sendInPlace(request.command, timeoutMs, () => {
      heardAt = clock.now();
    });
    await amend(shownWindowMs ? undefined : Number(SAYS_DEADLINE.exec(result.output)?.[1]) * 1000);
    await takeOver();
    if (!unsaved) return result;
    const note = `This activation could not be recorded (${unsaved.message}), so commit it from this process. Set CLAVISTER_STATE_DIR to a folder that you can write.`;
    return { ...result, notes: [...result.notes, note] };
  } catch (error) {
    if (error instanceof Fault && error.outcome !== "outcome unknown") {
      await endActivation(transaction, activation);
      if (earlier) await saveActivation(transaction, earlier);
      if (!draft?.continues) await dropRecord(recorded, "needless");
    } else await amend().then(takeOver);
    throw error;
  }
}

/** Without standing rules, this neither asks the firewall anything nor loads the model. */
async function passStandingRules(
  transaction: Transaction,
  request: CommandRequest,
  baseline: Baseline,
  review: Review = {},
): Promise<Baseline["standing"]> {
  try {
    if ((await findRulesFiles(transaction.settings, transaction.peerPath)).length === 0) return undefined;
    const { checkActivation } = await import("./standing-check.ts");
    return await checkActivation(transaction, baseline, review);
  } catch (error) {
    throw transaction.recordRefusal(request, toFault(error));
  }
}

/** Whatever fails here, `activate` was not written, and a caller must not go on to commit. */
async function prepare(
  transaction: Transaction,
  request: CommandRequest,
  { inspect, review, isTyped }: ActivateOptions,
): Promise<{ baseline: Baseline; shownWindowMs?: number; draft?: Draft }> {
  const { path, reconfigureWaitMs = 0, validationTimeoutMs } = transaction.settings;
  try {
    const baseline = await readBaseline(transaction, "next");
    const shownWindowMs = await readWindowMs(transaction, baseline);
    const windowMs = shownWindowMs ?? validationTimeoutMs;
    if (reconfigureWaitMs >= windowMs * (1 - LEAST_RESERVE)) {
      const reason = `reconfigureWaitMs in ${path} leaves no time to log in and commit. Keep it under nine tenths of the firewall's ${windowMs / 1000} s.`;
      throw new Fault("not sent", "bad-config", reason);
    }
    await inspect?.(baseline);
    const draft = isTyped ? await draftRecord(transaction, baseline) : undefined;
    baseline.standing = await passStandingRules(transaction, request, baseline, review);
    // A download may have closed the shell, and a read may have left the root.
    if (request.context || transaction.prompt?.context !== "/") await transaction.enter(request.context);
    return { baseline, shownWindowMs, draft };
  } catch (error) {
    if (!(error instanceof Fault) || error.outcome === "not sent") throw error;
    const reason = "The read of what is pending did not end, so nothing was activated. Try again.";
    throw error.restated({ outcome: "not sent", reason });
  }
}
