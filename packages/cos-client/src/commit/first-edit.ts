// Nobody knows whether a download holds pending edits, so the configuration is saved ahead of the first one.
import { join } from "node:path";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { CommitDescription, EditNote } from "../connection/edit-notes.ts";
import type { Transaction } from "../connection/transaction.ts";
import { storable } from "../history/authorship.ts";
import { findInNewestFolder, saveBackup } from "../history/backups.ts";
import { saveNumberOf } from "../history/package.ts";
import { fetchPackage } from "../reading/fetch.ts";
import { readPending } from "../reading/pending/list.ts";
import { toFault } from "../safety/explain.ts";
import { tryToRecord } from "./best-effort.ts";
import { readStamps } from "./evidence.ts";
import { chooseWitnesses } from "./witness.ts";

/** After this long, someone else may well have committed or rejected the edits. */
const TRUSTED_MS = 1_800_000;
const EDIT_VERBS = ["add", "set", "delete", "undelete", "pskgen"];
const SHORTEST_VERB = 3;
const MOST_WITNESSES = 25;

function kindOf(command: string): "edit" | "reject" | "reject-all" | undefined {
  const [verb = "", ...rest] = command.toLowerCase().replaceAll('"', "").trim().split(/\s+/);
  const is = (word: string): boolean => verb.length >= SHORTEST_VERB && word.startsWith(verb);
  const has = (option: string): boolean => rest.some((word) => word.length > 1 && option.startsWith(word));
  if (is("reject")) return has("-all") ? "reject-all" : "reject";
  return EDIT_VERBS.some(is) || (is("script") && has("-execute")) ? "edit" : undefined;
}

async function saveBefore(transaction: Transaction): Promise<EditNote["before"]> {
  const { settings, leftovers } = transaction;
  const { version, stamp } = await readStamps(transaction);
  const bytes = await fetchPackage(transaction);
  // The numbers differ while someone's activation waits, which the list may not show.
  const isRunning = version === undefined || version === (saveNumberOf(bytes) ?? version);
  if (!isRunning || (await readPending(transaction))?.length !== 0) return undefined;
  const held = await findInNewestFolder(settings, bytes);
  const folder = held
    ? join(settings.backupDirectory, held)
    : await saveBackup(settings, leftovers, { package: bytes }, { purpose: "commit" });
  return { folder, stamp, isOwn: !held };
}

/** Resolves with whether nothing is pending. */
async function look(transaction: Transaction): Promise<boolean> {
  const { editNotes, settings, clock } = transaction;
  let isEmpty = false;
  const before = await tryToRecord(transaction, async (hurried) => {
    isEmpty = (await readPending(hurried))?.length === 0;
    if (!isEmpty) return undefined;
    await editNotes.end(settings);
    return saveBefore(hurried);
  });
  if (!transaction.signal.aborted)
    await editNotes.amend(settings, { lookedAt: clock.now(), ...(before && { before }) });
  return isEmpty;
}

/** For a workflow that stages edits and leaves the commit to be typed. It moves the context, and never fails. */
export async function noteFirstEdit(transaction: Transaction): Promise<void> {
  const wasEmpty = (await look(transaction)) && !isActivationOpen(transaction);
  await transaction.editNotes.amend(transaction.settings, { wasEmpty, described: undefined });
}

/** Comes after `noteFirstEdit` and the staging. It moves the context, and never fails. */
export async function describeNextCommit(
  transaction: Transaction,
  { message, reverts }: CommitDescription,
): Promise<void> {
  const { editNotes, settings } = transaction;
  await tryToRecord(transaction, async (hurried) => {
    const rows = await readPending(hurried);
    if (!rows?.length) return;
    const isRevert = reverts !== undefined && editNotes.find(settings)?.wasEmpty;
    const witnesses = isRevert ? await chooseWitnesses(hurried, rows, MOST_WITNESSES) : [];
    const described = { message: storable(message), reverts: isRevert ? reverts : undefined, rows, witnesses };
    await editNotes.amend(settings, { described, wasEmpty: undefined });
  });
}

function isActivationOpen({ activations, settings, clock }: Transaction): boolean {
  return (activations.find(settings)?.rollbackAt ?? 0) > clock.now();
}

/** Comes ahead of every typed command. Only a first edit asks the firewall anything, and it says first that it moves. */
export async function noteTyped(
  transaction: Transaction,
  request: CommandRequest,
  beforeMoving?: () => Promise<void>,
): Promise<void> {
  const kind = kindOf(request.command);
  if (!kind) return;
  const { editNotes, settings, clock } = transaction;
  const { lookedAt = Number.NEGATIVE_INFINITY } = editNotes.find(settings) ?? {};
  // An open activation has no time to spare.
  if (kind === "edit" && Math.abs(clock.now() - lookedAt) > TRUSTED_MS && !isActivationOpen(transaction)) {
    // A key that is refused stops the edit before anything is sent.
    await transaction.takeKeys(request);
    try {
      await beforeMoving?.();
      await transaction.enter();
    } catch (error) {
      // The edit would fail in the same way, after the same wait.
      throw transaction.recordRefusal(request, toFault(error));
    }
    await look(transaction);
  }
  if (kind === "reject-all") await editNotes.doubt(settings);
  const { described, message: earlier } = editNotes.find(settings) ?? {};
  const message = storable(transaction.message) ?? earlier;
  if (described?.reverts !== undefined || message !== earlier)
    await editNotes.amend(settings, { message, described: described && { ...described, reverts: undefined } });
}
