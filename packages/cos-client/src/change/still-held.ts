// After a fleet's rollback: which firewalls still hold what the undone run's script does, from an earlier run of it.
import { type Change, type Configuration, compareConfigurations, identityOf } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { type ChangeRecord, listChangeRecords, readSides } from "../history/change-records.ts";
import { fetchCurrent, toConfiguration } from "../reading/load.ts";
import { readRemains } from "./from-undo.ts";

export interface StillHeld {
  /** The backup from before this computer put it there. Absent if it came another way. */
  backup?: string;
  /** How many later changes a rollback to that backup would undo too. */
  laterChanges: number;
}

function objectsOf(records: Iterable<ChangeRecord>): Set<string> {
  return new Set([...records].flatMap(({ objects = [] }) => objects.map(identityOf)));
}

/**
 * The ids of the runs that tried what the first of `runs` did: those with its script, and those just before it that
 * changed the same objects and reached fewer firewalls, as when a rollout stopped and its script was edited.
 */
export function earlierAttempts<Firewall>([newest = new Map(), ...earlier]: Map<
  Firewall,
  ChangeRecord
>[]): Set<string> {
  const [objects, digest] = [objectsOf(newest.values()), [...newest.values()][0]?.scriptDigest];
  const attempts = new Set<string>();
  let isUnbroken = true;
  for (const run of earlier) {
    const [{ rollout, scriptDigest }] = [...run.values()] as [ChangeRecord];
    isUnbroken &&=
      !objectsOf(run.values()).isDisjointFrom(objects) && [...newest.keys()].some((firewall) => !run.has(firewall));
    if (isUnbroken || (digest !== undefined && scriptDigest === digest)) attempts.add(rollout);
  }
  return attempts;
}

/** Whether another firewall's change is all there. That an object is missing, or a secret masked, shows nothing. */
async function holdsResultOf(transaction: Transaction, record: ChangeRecord, current: Configuration): Promise<boolean> {
  const { before, after } = await readSides(record);
  if (!before || !after) return false;
  const result = toConfiguration(record.name, after, transaction);
  const changes = compareConfigurations(toConfiguration(record.name, before, transaction), result);
  const differences = Map.groupBy(compareConfigurations(result, current), ({ path }) => identityOf(path));
  const isThere = ({ path, properties }: Change): boolean =>
    (differences.get(identityOf(path)) ?? []).every(
      (difference) =>
        ["changed", "moved"].includes(difference.kind) &&
        !difference.properties.some(({ name }) => properties.some((own) => own.name === name)),
    );
  return changes.some(({ kind }) => kind === "added" || kind === "changed") && changes.every(isThere);
}

/** `sample` is a record of the undone run from another firewall, if that run did not change this one. */
export async function findStillHeld(
  transaction: Transaction,
  attempts: Set<string>,
  sample?: ChangeRecord,
): Promise<StillHeld | undefined> {
  const records = await listChangeRecords(transaction.settings);
  const candidates = records.filter(({ rollout }) => attempts.has(rollout)).toReversed();
  if (candidates.length === 0 && !sample) return undefined;
  const { configuration } = await fetchCurrent(transaction);
  const heldBy = (record: ChangeRecord): StillHeld => {
    const later = records
      .slice(0, records.indexOf(record))
      .filter(({ isUndone, rollout }) => !isUndone && !attempts.has(rollout));
    return { backup: record.name, laterChanges: later.length };
  };
  for (const record of candidates)
    if ((await readRemains(transaction, record, configuration))?.isInEffect) return heldBy(record);
  if (!sample || !(await holdsResultOf(transaction, sample, configuration))) return undefined;
  const objects = objectsOf([sample]);
  const maker = records.find((record) => !record.isUndone && !objectsOf([record]).isDisjointFrom(objects));
  return maker ? heldBy(maker) : { laterChanges: 0 };
}
