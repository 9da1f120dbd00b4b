import type { Actor } from "../actor.ts";
import { type ErrorCode, FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import type { Report } from "../report.ts";
import { holdsAny, readPending } from "./evidence.ts";
import { waitUntil } from "./proof.ts";
import type { Activation } from "./records.ts";
import { findUndone } from "./witness.ts";
import { describeFate, describeLostAccess, describeOwedCommit, type Fate } from "./wording.ts";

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

async function readFate(operation: Operation, { activatedAt, rollbackAt, baseline }: Activation): Promise<Fate> {
  await waitUntil(rollbackAt + Math.min(LONGEST_LAG_MS, (rollbackAt - activatedAt) * ROLLBACK_LAG), operation.signal);
  if (await findUndone(operation, baseline.witnesses)) return "gone";
  if (holdsAny(await readPending(operation), baseline.pending)) return "pending";
  return baseline.witnesses.length > 0 ? "in-place" : "unread";
}

/** Adds to each result where an open activation stands: the time left, or once, that it was rolled back. */
export class Standing {
  readonly #operation: Operation;
  readonly #actor: Actor;
  #fate: Fate = "unread";

  constructor(operation: Operation, actor: Actor = "library") {
    this.#operation = operation;
    this.#actor = actor;
  }

  /** Reads what became of an overdue activation. It moves the context, and must precede commands that could hide it. */
  async lookBack(): Promise<void> {
    const overdue = this.#untold();
    if (!overdue) return;
    try {
      this.#fate = await readFate(this.#operation, overdue);
    } catch (error) {
      // Without a connection the command would fail in the same way, after the same wait.
      if (!(error instanceof FirewallError) || error.outcome === "not sent") throw error;
    }
  }

  /** Runs `work`, and adds the standing to its result or failure. `isCommit` leaves out what a commit says itself. */
  async around<Result extends Report>(work: () => Promise<Result>, isCommit = false): Promise<Result> {
    const overdueBefore = this.#untold();
    try {
      const result = await work();
      return { ...result, ...(await this.#additions(result, isCommit ? undefined : overdueBefore)) };
    } catch (error) {
      if (!(error instanceof FirewallError)) throw error;
      const saysItAll = ["not-committed", "commit-unconfirmed"].includes(error.code);
      if (saysItAll && !overdueBefore) throw error;
      const lostAccess = LOST_ACCESS.includes(error.code);
      throw error.restated(await this.#additions(error.report, overdueBefore, lostAccess));
    }
  }

  async #additions(
    report: Report,
    overdueBefore: Activation | undefined,
    lostAccess = false,
  ): Promise<Partial<Report>> {
    const { link, settings } = this.#operation;
    const overdue = overdueBefore ?? this.#untold();
    const alert = report.alert ?? (overdue && describeFate(this.#fate, overdue.rollbackAt));
    if (overdue) await link.activations.noteTold(settings, overdue, this.#actor, this.#actor === "cli");
    const { rollbackAt = 0 } = link.activations.find(settings) ?? {};
    if (rollbackAt <= Date.now()) return { alert };
    const cause = lostAccess ? [describeLostAccess(rollbackAt)] : [];
    return { alert, notes: [...report.notes, ...cause, describeOwedCommit(rollbackAt)] };
  }

  #untold(): Activation | undefined {
    const { link, settings } = this.#operation;
    const activation = link.activations.find(settings);
    if (!activation || activation.rollbackAt > Date.now()) return undefined;
    return link.activations.wasTold(settings, activation, this.#actor, this.#actor === "cli") ? undefined : activation;
  }
}
