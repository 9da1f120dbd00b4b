import { loadSettings } from "@pi-clavister/config";
import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import { activate, answerIfSilent } from "../commit/activate.ts";
import { commit, type OnStage } from "../commit/commit.ts";
import { leftUncommitted } from "../commit/wording.ts";
import { toFault } from "../explain.ts";
import { Fault } from "../fault.ts";
import type { Answer, CommandResult } from "../report.ts";
import type { Transaction } from "../transaction.ts";
import { type Changes, formatChanges, listChanges } from "./changes.ts";

export type Applied =
  | { status: "declined" }
  | { status: "nothing-pending"; changes: Changes }
  | { status: "committed"; activated: Answer; committed: CommandResult; newSettings?: string };

export interface ApplySteps {
  confirm(changes: Changes): Promise<boolean>;
  onStage?: OnStage;
  newSettings?: string;
}

/** Shows what is pending, asks, activates, and commits if a new login works. */
export async function apply(transaction: Transaction, { confirm, onStage, newSettings }: ApplySteps): Promise<Applied> {
  const afterwards = newSettings ? await withNewSettings(transaction, newSettings) : undefined;
  const shown = await listChanges(transaction);
  refuseErrors(shown);
  if (shown.pending.holds === "nothing") return { status: "nothing-pending", changes: shown };
  if (!(await confirm(shown))) return { status: "declined" };

  onStage?.(() => "Activating.");
  const activated = await activateAsShown(transaction, shown);
  try {
    const committed = await commit(transaction, { command: "commit" }, { onStage, afterwards });
    return {
      status: "committed",
      activated,
      committed: transaction.toResult(committed),
      newSettings: afterwards?.settings.path,
    };
  } finally {
    afterwards?.logOut();
  }
}

/** Checked before anything is activated: a mistake found afterwards would cost the change. */
export async function withNewSettings(transaction: Transaction, path: string): Promise<Transaction> {
  const { settings } = transaction;
  const loaded = await loadSettings(path);
  // Without the same key, the login could prove access to another firewall, and commit there.
  const hostKeySha256 = loaded.hostKeySha256.filter((key) => settings.hostKeySha256.includes(key));
  if (hostKeySha256.length > 0) return transaction.through({ ...loaded, hostKeySha256 });
  const reason = `${loaded.path} pins none of this firewall's host keys, so it may name another firewall. Copy hostKeySha256 from ${settings.path}.`;
  throw new Fault("not sent", "bad-config", reason);
}

async function activateAsShown(transaction: Transaction, shown: Changes): Promise<Answer> {
  const shownList = shown.pending.result.output;
  const refuseIfMoved = async (pending: string[] | undefined): Promise<void> => {
    const isSame = pending
      ? pending.join("\n") === listedRows(shownList).join("\n")
      : (await transaction.read({ command: "show -changes" })) === shownList;
    if (isSame) return;
    const reason = "The pending changes are no longer the ones that were shown, so nothing was activated. Apply again.";
    throw new Fault("not sent", "changes-moved", reason, { output: formatChanges(await listChanges(transaction)) });
  };
  try {
    return await activate(transaction, { command: "activate" }, refuseIfMoved).catch(answerIfSilent);
  } catch (error) {
    const fault = toFault(error);
    const activation = fault.outcome === "outcome unknown" && transaction.activations.find(transaction.settings);
    throw activation ? leftUncommitted(fault, activation.rollbackAt) : fault;
  }
}

function refuseErrors(changes: Changes): void {
  if (changes.errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new Fault("not sent", "config-errors", reason, { output: formatChanges(changes) });
}
