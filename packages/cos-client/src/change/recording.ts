import { type Change, formatPath, type ObjectPath } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { authorOf, storable } from "../history/authorship.ts";
import { type Snapshot, saveBackup } from "../history/backups.ts";
import { type ChangeEntry, recordEnd, recordStart } from "../history/change-records.ts";
import { Fault } from "../safety/fault.ts";
import type { Nodes } from "./readiness.ts";

export function labelOfSecret(path: ObjectPath, property: string): string {
  return `${formatPath(path)}: ${property}`;
}

export function secretsChangedBy(changes: Change[]): string[] {
  return changes.flatMap(({ kind, path, properties }) =>
    properties.flatMap(({ name, secret }) => (secret && kind === "changed" ? labelOfSecret(path, name) : [])),
  );
}

/** A change's backups and records. Each node of a pair gets its own, so that either can undo it. */
export interface Recording {
  folder: string;
  peerFolder?: string;
  /** It never fails: a record that stays as it is only says that nobody knows. */
  end(how: Parameters<typeof recordEnd>[1]): Promise<unknown>;
}

/** It comes before anything is sent, and a change that cannot be recorded does not start. */
export async function startRecording(
  { transaction, peer }: Nodes,
  before: Snapshot,
  changes: Change[],
  entry: Omit<ChangeEntry, "objects" | "secretsChanged">,
): Promise<Recording> {
  const whole = {
    ...entry,
    by: authorOf(transaction.actor),
    message: storable(transaction.message ?? entry.message),
    objects: changes.map(({ path }) => path),
    secretsChanged: secretsChangedBy(changes),
  };
  const save = async ({ settings, leftovers }: Transaction, snapshot: Snapshot): Promise<string> => {
    const folder = await saveBackup(settings, leftovers, snapshot, { purpose: entry.purpose });
    await recordStart(folder, whole).catch((error: Error) => {
      throw new Fault(
        "not sent",
        "save-failed",
        `The change could not be recorded: ${error.message}. Free some space.`,
      );
    });
    return folder;
  };
  const folder = await save(transaction, before);
  const peerFolder = await (peer && transaction.onPeer((node) => save(node, peer.snapshot)))?.catch(
    async (error: unknown) => {
      await recordEnd(folder, "withdrawn");
      throw error;
    },
  );
  const folders = peerFolder ? [folder, peerFolder] : [folder];
  return {
    folder,
    peerFolder,
    end: (how) => Promise.allSettled(folders.map((each) => recordEnd(each, how))),
  };
}
