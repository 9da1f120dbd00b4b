import {
  type Change,
  type Configuration,
  compareConfigurations,
  formatPath,
  identityOf,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { type ChangeRecord, listChangeRecords, readSides } from "../history/change-records.ts";
import { toConfiguration } from "../reading/load.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { anotherDevice, findLostSecrets, keepOwnLogin, presentsOneOf } from "./from-backup.ts";
import type { Wanted } from "./wanted.ts";

/** A recorded change beside the firewall as it is now. */
export interface Remains {
  before: Configuration;
  /** What has changed since, if its result was saved. */
  since?: Change[];
  /** Some of it is still there. */
  isInEffect: boolean;
  /** Masked secrets that it changed. They look the same on both sides. */
  lostSecrets: string[];
  notes: string[];
}

export async function readRemains(
  transaction: Transaction,
  record: ChangeRecord,
  current: Configuration,
): Promise<Remains | undefined> {
  const sides = await readSides(record);
  if (!sides.before) return undefined;
  const before = toConfiguration(record.name, sides.before, transaction);
  const lostSecrets = findLostSecrets(record.isUndone ? [] : [record], before, current);
  const notes = keepOwnLogin(transaction, before, current);
  const left = compareConfigurations(before, current);
  const since = sides.after && compareConfigurations(toConfiguration(record.name, sides.after, transaction), current);
  const own = record.objects && new Set(record.objects.map(identityOf));
  // After a rollback, an object is the change's work only if it is just as the change left it.
  const changedSince = new Set(record.isUndone ? since?.map(({ path }) => identityOf(path)) : []);
  const remains = left
    .map(({ path }) => identityOf(path))
    .some((object) => (own?.has(object) ?? true) && !changedSince.has(object));
  return { before, since, isInEffect: remains || lostSecrets.length > 0, lostSecrets, notes };
}

/** For a change that is not in effect, there are only notes. */
async function wantBefore(
  transaction: Transaction,
  record: ChangeRecord,
  current: Configuration,
): Promise<Wanted | { notes: string[] }> {
  const { name, purpose, hostKeys, state } = record;
  if (state === "withdrawn") return { notes: [`The last run, the ${purpose} of ${name}, committed nothing here.`] };
  if (!presentsOneOf(transaction, hostKeys)) throw anotherDevice(name);
  const remains = await readRemains(transaction, record, current);
  if (!remains) {
    const reason = `The apply of ${name} could not save the configuration from before it. Name a backup.`;
    throw new Fault("not sent", "no-backup", reason);
  }
  const { before, since, isInEffect, lostSecrets, notes } = remains;
  if (!isInEffect) {
    const verdict =
      notes.length > 0 ? "has nothing else to undo" : state === "committed" ? "is undone already" : "is not in effect";
    return { notes: [...notes, `The last change, the ${purpose} of ${name}, ${verdict}.`] };
  }
  if (since?.length !== 0) {
    const objects = since
      ?.slice(0, 5)
      .map(({ path }) => formatPath(path))
      .join(", ");
    const what = since ? `has changed since the ${purpose} (${objects})` : `was not read after the ${purpose}`;
    throw new Fault(
      "not sent",
      "changes-moved",
      `The configuration ${what}. To go back all the same, name the backup: ${name}`,
    );
  }
  return {
    configuration: before,
    entry: { purpose: "rollback", restores: name },
    notes: [`Undoes the ${purpose} of ${name}.`, ...notes],
    removedKeys: record.keys,
    restore: { lostSecrets },
  };
}

export interface UndoOptions {
  /** The name of the change's backup. The last change by default. */
  change?: string;
  /** With `change`: later ones have been undone. Without it: go on to an earlier change if the last one has been. */
  furtherBack?: boolean;
}

/** The way back from a deploy or an apply, if nothing has changed since. */
export async function wantUndo(
  transaction: Transaction,
  current: Configuration,
  { change, furtherBack }: UndoOptions,
): Promise<Wanted> {
  const all = await listChangeRecords(transaction.settings);
  const [last, ...earlier] = change
    ? all.filter(({ name }) => name === change)
    : all.filter(({ state }) => state !== "withdrawn");
  if (!last) {
    const reason = "No deploy or apply from this computer has changed this firewall. Name a backup.";
    throw new Fault("not sent", "no-backup", reason);
  }
  const wanted = await wantBefore(transaction, last, current);
  if ("configuration" in wanted)
    return change && furtherBack ? { ...wanted, blockers: [{ kind: "further-back" }] } : wanted;
  for (const record of furtherBack ? earlier : []) {
    const older = await wantBefore(transaction, record, current).catch(toFault);
    if (older instanceof Fault) break;
    if ("configuration" in older) return { ...older, blockers: [{ kind: "further-back" }] };
  }
  return { configuration: current, entry: { purpose: "rollback" }, notes: wanted.notes };
}
