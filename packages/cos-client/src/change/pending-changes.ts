import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import { type Change, type Effects, type ExpectedFlow, effectsOf } from "@pi-clavister/cos-model";
import { ActivationWatch } from "../commit/watch.ts";
import type { Transaction } from "../connection/transaction.ts";
import { type Holds, judgeListing } from "../reading/pending/list.ts";
import { ownershipFrom } from "../reading/pending/ours.ts";
import { readRecentChanges } from "../reading/pending/recent-changes.ts";
import { formatRow, unexplainedRows } from "../reading/pending/rows.ts";
import { type PendingView, readPendingView } from "../reading/pending/view.ts";
import { type Replay, refuseBadLog, replayChange } from "../reading/traffic/replay.ts";
import { toFault } from "../safety/explain.ts";
import type { CommandResult } from "../safety/report.ts";
import type { Blocker } from "./blockers.ts";
import type { PrepareOptions } from "./prepare.ts";
import { findUncheckable, readStanding, type Standing } from "./standing.ts";

export interface Listing {
  holds: Holds;
  result: CommandResult;
}

export interface PendingEffects extends Effects {
  /** `ours` means that this computer's log holds the commands that made it. */
  changes: (Change & { ours: boolean })[];
  /** Rows of the list in whose objects no difference could be seen, such as a masked secret. */
  unexplained: string[];
  /** What they would have done to logged traffic. Absent without a log. */
  replay?: Replay | undefined;
}

export interface Changes {
  /** `show -changes`, which includes other administrators' edits. */
  pending: Listing;
  /** `show -errors`. */
  errors: Listing;
  /** Absent if nothing is pending, or if the old values could not be read. */
  effects?: PendingEffects;
  /** How the standing rules would stop an `activate`. */
  standing: Blocker[];
}

/** What stops `apply` in the pending values themselves. */
export function blockersOfPending({ effects, standing }: Changes): Blocker[] {
  return effects?.invalidValues.length
    ? [{ kind: "invalid-values", values: effects.invalidValues }, ...standing]
    : standing;
}

function standingBlockers(standing: Standing, effects: Effects | undefined): Blocker[] {
  const { changes = [], breaches = [], narrowedNames: names = [] } = effects ?? {};
  const blockers = [...findUncheckable(standing, changes)];
  if (breaches.length > 0) blockers.push({ kind: "standing-rules", breaches });
  if (names.length > 0) blockers.push({ kind: "narrows-names", names });
  return blockers;
}

async function explain(
  transaction: Transaction,
  rows: string[],
  { expect, standing }: { expect?: ExpectedFlow[]; standing?: ExpectedFlow[] },
): Promise<{ effects?: PendingEffects; view?: PendingView }> {
  try {
    const view = await readPendingView(transaction, rows);
    if (!view) {
      transaction.warnings.push(
        "The old values could not be read from this firewall, so values and traffic are not shown.",
      );
      return {};
    }
    const effects = effectsOf(view.committed, view.pending, {
      username: transaction.settings.username,
      expect,
      standing,
      now: new Date(),
      changes: view.skipsWithheld ? undefined : view.changes,
    });
    const isOurs = ownershipFrom(await readRecentChanges(transaction), view.pending);
    const changes = effects.changes.map((change) => ({ ...change, ours: isOurs(change) }));
    const unexplained = unexplainedRows(rows, changes).map(formatRow);
    // The firewall has taken these edits, so it knows their names.
    return { view, effects: { ...effects, changes, unexplained, unlistedNames: [] } };
  } catch (error) {
    const fault = toFault(error);
    if (transaction.signal.aborted) throw fault;
    transaction.warnings.push(`Values and traffic are not shown. ${fault.reason}`);
    return {};
  }
}

/** `view` holds secrets, and is for the caller's own use. */
export async function listChanges(
  transaction: Transaction,
  { expect, log }: Pick<PrepareOptions, "expect" | "log"> = {},
): Promise<{ changes: Changes; view?: PendingView }> {
  await refuseBadLog(transaction, log);
  const watch = new ActivationWatch(transaction);
  const pending = await watch.around(async () => {
    await watch.lookBack();
    return transaction.send({ command: "show -changes" });
  });
  const holds = judgeListing(pending.output);
  const errors = await transaction.send({ command: "show -errors" });
  const standing: Standing = holds === "nothing" ? { blockers: [] } : await readStanding(transaction);
  const { effects, view } =
    holds === "objects"
      ? await explain(transaction, listedRows(pending.output), { expect, standing: standing.rules })
      : {};
  if (effects && view)
    effects.replay = await replayChange(
      transaction,
      { before: view.committed, after: view.pending, traffic: effects },
      log,
    );
  if (standing.rules && !effects)
    transaction.warnings.push("The standing rules were not checked. Unless activate can check them, it is not sent.");
  return {
    view,
    changes: {
      pending: { holds, result: { ...pending, lateOutput: "" } },
      errors: { holds: judgeListing(errors.output), result: transaction.toResult(errors) },
      effects,
      standing: standingBlockers(standing, effects),
    },
  };
}
