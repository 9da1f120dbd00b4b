import { type Configuration, compareConfigurations, labelOf } from "@pi-clavister/cos-model";
import { describeRollback } from "../commit/wording.ts";
import type { Transaction } from "../connection/transaction.ts";
import { type Current, fetchCurrent } from "../reading/load.ts";
import { readPending } from "../reading/pending/list.ts";
import { unexplainedRows } from "../reading/pending/rows.ts";
import { Fault } from "../safety/fault.ts";
import type { Effects } from "./plan.ts";
import type { Plan } from "./proposal.ts";
import { withdraw } from "./withdraw.ts";

const ROWS_SHOWN = 20;
/** Each node of a pair has its own. */
const PER_NODE = new Set(["Device", "HighAvailability", "SSHHostKey", "EthernetDevice"]);

function pendingFault(reason: string, rows: string[]): Fault {
  const more = rows.length > ROWS_SHOWN ? [`… and ${rows.length - ROWS_SHOWN} more`] : [];
  return new Fault("not sent", "already-pending", reason, {
    output: [...rows.slice(0, ROWS_SHOWN), ...more].join("\n"),
  });
}

/** `activate` applies every administrator's edits, so a change is all or nothing only if it starts from none. */
export async function refusePending(
  transaction: Transaction,
  confirmLeftovers?: (rows: string[]) => Promise<boolean>,
): Promise<void> {
  const { rollbackAt = 0 } = transaction.activations.find(transaction.settings) ?? {};
  if (rollbackAt > Date.now())
    throw pendingFault(`An activation is open, and ${describeRollback(rollbackAt)}. Commit it, or wait.`, []);
  await transaction.enter();
  let rows = await readPending(transaction);
  for (const { thing, settle } of await transaction.leftovers.orphans()) {
    if (thing.kind !== "edits" || !rows) continue;
    const foreign = new Set(unexplainedRows(rows, thing.changes));
    const left = rows.filter((row) => !foreign.has(row));
    if (left.length > 0 && !(await confirmLeftovers?.(left))) {
      throw pendingFault(
        "A run that was killed left these changes pending. Run this again on a terminal and agree to remove them, or reject them yourself.",
        left,
      );
    }
    if (left.length > 0) await withdraw(transaction, thing.changes);
    await settle();
    rows = await readPending(transaction);
  }
  if (!rows)
    throw pendingFault("The pending list could not be understood, so nothing was sent. Use run and apply instead.", []);
  if (rows.length > 0)
    throw pendingFault(
      `Changes are already pending on ${transaction.name}, so nothing was sent. Apply or reject them first.`,
      rows,
    );
}

/** The other node's configuration, if this firewall has one. A pair is changed only while both answer and agree. */
export function readAgreeingPeer(transaction: Transaction, current: Configuration): Promise<Current | undefined> {
  return transaction.onPeer(async (peer) => {
    await refusePending(peer);
    const found = await fetchCurrent(peer);
    const differences = compareConfigurations(current, found.configuration).filter(({ type }) => !PER_NODE.has(type));
    if (differences.length === 0) return found;
    const output = differences.slice(0, ROWS_SHOWN).map(labelOf).join("\n");
    throw new Fault(
      "not sent",
      "plan-refused",
      "The two nodes differ in these objects, so nothing was sent. Synchronise them first.",
      { output },
    );
  });
}

export function refuseMisses({ misses }: Pick<Effects, "misses">): void {
  if (misses.length === 0) return;
  const output = misses.map(
    ({ line, flow, expected, verdict, reason }) =>
      `Line ${line}: ${flow}: expected ${expected}, got ${verdict}. ${reason}`,
  );
  throw new Fault("not sent", "plan-refused", "Flows would not be as expected, so nothing was sent.", {
    output: output.join("\n"),
  });
}

export function refuseBlockers(plan: Plan, purpose: "deploy" | "rollback"): void {
  refuseMisses(plan);
  const broken = plan.findings.filter(({ kind }) => kind === "missing");
  if (broken.length > 0 && purpose === "deploy") {
    const output = broken.map((finding) => `${labelOf(finding)}: ${finding.detail}`).join("\n");
    throw new Fault("not sent", "config-errors", "The change would break references, so nothing was sent.", { output });
  }
  // Part of a rollback may be better than none, and a person is asked. Part of a script is not what its author meant.
  if (plan.cannotRebuild.length > 0 && (purpose === "deploy" || plan.commands.length === 0)) {
    throw new Fault("not sent", "plan-refused", "The CLI cannot do all of it, so nothing was sent.", {
      output: plan.cannotRebuild.join("\n"),
    });
  }
}
