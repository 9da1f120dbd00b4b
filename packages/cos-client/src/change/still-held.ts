// After a fleet's rollback: which firewalls still hold what the undone run's script does, from an earlier run.
import { type Change, type Configuration, compareConfigurations, identityOf } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { type ChangeRecord, listChangeRecords, mayStand, readSides } from "../history/change-records.ts";
import { fetchCurrent, toConfiguration } from "../reading/load.ts";
import { readRemains } from "./from-undo.ts";

export interface StillHeld {
  /** The backup from before this computer put it there. Absent if it came another way. */
  backup?: string;
  /** How many later changes a rollback to that backup would undo too. */
  laterChanges: number;
}

/** The run that was undone. */
export interface UndoneRun {
  /** The ids of earlier runs that tried the same. */
  attempts: Set<string>;
  /** One of its records for each set of objects that it changed. */
  samples: ChangeRecord[];
}

function objectsOf(records: Iterable<ChangeRecord>): Set<string> {
  return new Set([...records].flatMap(({ objects = [] }) => objects.map(identityOf)));
}

/** An attempt had the same script, or changed the same objects and stopped, as when a script is edited after a failure. */
export function describeRun<Firewall>(runs: Map<Firewall, ChangeRecord>[]): UndoneRun {
  const [undone = [], ...earlier] = runs.map((run) => [...run]);
  const records = undone.map(([, record]) => record);
  const [objects, digest] = [objectsOf(records), records[0]?.scriptDigest];
  const hasFailed = ([firewall, { scriptDigest }]: [Firewall, ChangeRecord]): boolean =>
    !runs.some((run) => run.get(firewall)?.state === "committed" && run.get(firewall)?.scriptDigest === scriptDigest);
  const attempts = earlier.flatMap((run) => {
    const own = run.map(([, record]) => record);
    const isAttempt =
      (digest !== undefined && own[0]?.scriptDigest === digest) ||
      (!objectsOf(own).isDisjointFrom(objects) && run.some(hasFailed));
    return isAttempt ? (own[0]?.rollout ?? []) : [];
  });
  const samples = new Map(
    records.filter(({ state }) => state === "committed").map((record) => [[...objectsOf([record])].join(), record]),
  );
  return { attempts: new Set(attempts), samples: [...samples.values()] };
}

/** A record's changes, by whether this configuration holds their result too. */
async function compareWith(
  transaction: Transaction,
  record: ChangeRecord,
  current: Configuration,
): Promise<{ held?: Change[]; lacking?: Change[] }> {
  const { before, after } = await readSides(record);
  if (!before || !after) return {};
  const result = toConfiguration(record.name, after, transaction);
  const differences = Map.groupBy(compareConfigurations(result, current), ({ path }) => identityOf(path));
  const isHeld = ({ kind, path, properties }: Change): boolean =>
    (differences.get(identityOf(path)) ?? []).every(
      (difference) =>
        (difference.kind === "changed" || (difference.kind === "moved" && kind !== "moved")) &&
        !difference.properties.some(({ name }) => properties.some((own) => own.name === name)),
    );
  const changes = compareConfigurations(toConfiguration(record.name, before, transaction), result);
  return Object.groupBy(changes, (change) => (isHeld(change) ? "held" : "lacking"));
}

/** `own` is this firewall's record of the undone run, if it has one. */
export async function findStillHeld(
  transaction: Transaction,
  { attempts, samples }: UndoneRun,
  own?: ChangeRecord,
): Promise<StillHeld | undefined> {
  const records = (await listChangeRecords(transaction.settings)).filter(
    (record) => mayStand(record) && record.name !== own?.name,
  );
  const changedHere = objectsOf(own?.state === "committed" ? [own] : []);
  const elsewhere = samples.filter((sample) => changedHere.size === 0 || !objectsOf([sample]).isSubsetOf(changedHere));
  const tried = records.filter(({ rollout }) => attempts.has(rollout));
  if (tried.length + elsewhere.length === 0) return undefined;

  const { configuration } = await fetchCurrent(transaction);
  const makers = new Set<ChangeRecord | undefined>();
  for (const record of tried)
    if ((await readRemains(transaction, record, configuration))?.isInEffect) makers.add(record);
  let holdsAll = false;
  for (const sample of elsewhere) {
    const { held = [], lacking = [] } = await compareWith(transaction, sample, configuration);
    const unclaimed = new Set(held.map(({ path }) => identityOf(path))).difference(changedHere);
    for (const record of records)
      for (const object of objectsOf([record])) if (unclaimed.delete(object)) makers.add(record);
    // That an object is missing does not show that anyone deleted it.
    holdsAll ||= lacking.length === 0 && held.some(({ kind }) => kind !== "removed");
  }
  const oldest = records.findLastIndex((record) => makers.has(record));
  if (oldest < 0) return holdsAll ? { laterChanges: 0 } : undefined;
  return { backup: records[oldest]?.name, laterChanges: oldest + 1 - makers.size };
}
