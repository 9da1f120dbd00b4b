import type { Activation } from "../connection/activation.ts";
import { queuedAs } from "../connection/queued.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import type { ErrorCode } from "../safety/errors.ts";
import { toFault } from "../safety/explain.ts";
import type { Answer } from "../safety/report.ts";
import { holdsAny, type RollbackState } from "./evidence.ts";
import { waitUntil } from "./proof.ts";
import { dropRecord } from "./typed-record.ts";
import { findUndone } from "./witness.ts";
import { describeLostAccess, describeOwedCommit, describeRollback, describeRollbackState } from "./wording.ts";

const LOST_ACCESS: ErrorCode[] = [
  "refused",
  "unreachable",
  "connect-timeout",
  "not-ssh",
  "link-lost",
  "login-refused",
  "shell-refused",
  "session-refused",
  "timeout",
];
/** The firewall's clock starts a little after ours, so its rollback is awaited for this share of the window. */
const ROLLBACK_LAG = 1 / 30;
const LONGEST_LAG_MS = 1000;

function waitForRollback({ activatedAt, rollbackAt }: Activation, transaction: Transaction): Promise<void> {
  return waitUntil(rollbackAt + Math.min(LONGEST_LAG_MS, (rollbackAt - activatedAt) * ROLLBACK_LAG), transaction);
}

/** Waits until an open activation has been rolled back. The caller reports that, so its reader is not told again. */
export async function awaitRollback(
  transaction: Transaction,
  onStage?: (describe: () => string) => void,
): Promise<void> {
  const { activations, settings, actor, clock } = transaction;
  const open = activations.find(settings);
  if (!open || activations.wasTold(settings, open, actor)) return;
  onStage?.(() => `Not committed. The firewall ${describeRollback(open.rollbackAt, clock.now())}.`);
  await waitForRollback(open, transaction);
  await activations.noteTold(settings, open, actor);
  transaction.logOut();
}

export async function readRollbackState(transaction: Transaction, activation: Activation): Promise<RollbackState> {
  const { baseline } = activation;
  await waitForRollback(activation, transaction);
  if (await findUndone(transaction, baseline.witnesses)) {
    await dropRecord(activation.recorded, "withdrawn");
    return "gone";
  }
  if (holdsAny(await readPending(transaction), baseline.pending)) return "pending";
  return baseline.witnesses.some(({ showsAll }) => showsAll) ? "in-place" : "unread";
}

/** Adds to each result where an open activation stands: the time left, or once, that it was rolled back. */
export class ActivationWatch {
  readonly #transaction: Transaction;
  #state: RollbackState = "unread";

  constructor(transaction: Transaction) {
    this.#transaction = transaction;
  }

  /** Reads what became of an overdue activation. It moves the context, and must precede commands that could hide it. */
  async lookBack(): Promise<void> {
    const overdue = this.#untold();
    if (!overdue) return;
    try {
      this.#state = await readRollbackState(this.#transaction, overdue);
    } catch (error) {
      // Without a connection the command would fail in the same way, after the same wait.
      if (toFault(error).outcome === "not sent") throw error;
    }
  }

  /** Runs a command, and adds where the activation stands to its answer or failure. */
  async around(work: () => Promise<Answer>): Promise<Answer> {
    const { result, alert, notes } = await this.#beside(work, (answer) => answer.kind === "commit");
    return { ...result, alert, notes: [...result.notes, ...notes] };
  }

  /** The same for a workflow, whose warnings take the notes. */
  async aroundWorkflow<Result>(work: () => Promise<Result>): Promise<Result & Pick<Answer, "alert">> {
    const { result, alert, notes } = await this.#beside(work, () => false);
    this.#transaction.warnings.push(...notes);
    return { ...result, alert };
  }

  /** After a commit, whether it worked or was withheld, there is nothing to add that it does not say itself. */
  async #beside<Result>(
    work: () => Promise<Result>,
    isCommit: (result: Result) => boolean,
  ): Promise<{ result: Result } & Pick<Answer, "alert" | "notes">> {
    const overdueBefore = this.#untold();
    try {
      const result = await work();
      return isCommit(result) ? { result, notes: [] } : { result, ...(await this.#additions(overdueBefore)) };
    } catch (error) {
      const fault = toFault(error);
      if (fault.details.commit && !overdueBefore) throw fault;
      const { alert, notes } = await this.#additions(overdueBefore, LOST_ACCESS.includes(fault.code));
      throw fault.restated({ alert: fault.alert ?? alert, notes });
    }
  }

  async #additions(
    overdueBefore: Activation | undefined,
    lostAccess = false,
  ): Promise<Pick<Answer, "alert" | "notes">> {
    const { activations, settings, actor, clock } = this.#transaction;
    const open = activations.find(settings);
    const overdue = overdueBefore ?? this.#untold(open);
    const alert = overdue && describeRollbackState(this.#state, overdue.rollbackAt);
    if (overdue) await activations.noteTold(settings, overdue, actor);
    const now = clock.now();
    if (!open || open.rollbackAt <= now) return { alert, notes: [] };
    const cause = lostAccess ? [describeLostAccess(open.rollbackAt, now)] : [];
    const owed = queuedAs()?.isEndingQueued(this.#transaction.name) ? [] : [describeOwedCommit(open.rollbackAt, now)];
    return { alert, notes: [...cause, ...owed] };
  }

  #untold(open = this.#transaction.activations.find(this.#transaction.settings)): Activation | undefined {
    const { activations, settings, actor, clock } = this.#transaction;
    return open && open.rollbackAt <= clock.now() && !activations.wasTold(settings, open, actor) ? open : undefined;
  }
}
