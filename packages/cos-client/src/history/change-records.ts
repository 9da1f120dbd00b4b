import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "@pi-clavister/config";
import { type Change, labelOf } from "@pi-clavister/cos-model";
import { writePrivateFile } from "@pi-clavister/private-files";
import { readStateFile } from "../state-file.ts";
import { listOwnFolders, type Purpose, readFolder, readIfPresent, type Snapshot } from "./backups.ts";

const OUTCOME_FILE = "committed.json";
const AFTER_FILE = "after.bak";
const FORMAT_VERSION = 1;

/** What is added to the backup that a workflow made, once its change has been committed. */
interface CommitOutcome {
  purpose: Purpose;
  scriptDigest?: string;
  /** The result was read back, and was as planned. */
  verified?: boolean;
  /** As `PSK name: PSKAscii`. */
  secretsChanged: string[];
  /** The same on each firewall that got the same script, or applied the same changes. */
  rollout: string;
}

export interface Committed extends CommitOutcome {
  name: string;
  /** Each is absent if it could not be read at the time. */
  before?: Snapshot;
  after?: Snapshot;
}

export async function recordCommit(
  folder: string,
  { changes, ...outcome }: Omit<CommitOutcome, "secretsChanged" | "rollout"> & { changes: Change[] },
): Promise<void> {
  const secretsChanged = changes.flatMap((change) =>
    change.properties.flatMap(({ name, secret }) =>
      secret && change.kind === "changed" ? `${labelOf(change)}: ${name}` : [],
    ),
  );
  const rollout = outcome.scriptDigest ?? createHash("sha256").update(JSON.stringify(changes)).digest("base64");
  await writePrivateFile(
    join(folder, OUTCOME_FILE),
    JSON.stringify({ version: FORMAT_VERSION, ...outcome, secretsChanged, rollout }),
  );
}

export async function recordResult(folder: string, snapshot: Snapshot): Promise<void> {
  await writePrivateFile(join(folder, AFTER_FILE), snapshot.script ?? snapshot.package ?? "");
}

/** The record of this firewall's newest committed change that `accept` takes. */
export async function findOutcome(
  settings: Settings,
  accept: (outcome: CommitOutcome) => boolean,
): Promise<(CommitOutcome & { name: string }) | undefined> {
  for (const { name } of await listOwnFolders(settings)) {
    const outcome = readStateFile<CommitOutcome>(join(settings.backupDirectory, name, OUTCOME_FILE), FORMAT_VERSION);
    if (outcome && accept(outcome)) return { ...outcome, name };
  }
  return undefined;
}

/** As `findOutcome`, with the configurations from before and after. */
export async function findCommitted(
  settings: Settings,
  accept: (outcome: CommitOutcome) => boolean,
): Promise<Committed | undefined> {
  const outcome = await findOutcome(settings, accept);
  if (!outcome) return undefined;
  const folder = join(settings.backupDirectory, outcome.name);
  const [before, after] = [await readFolder(folder), await readIfPresent(join(folder, AFTER_FILE))];
  return {
    ...outcome,
    before: before.package || before.script ? before : undefined,
    after: after && { package: after, script: after },
  };
}

/** A rollback without a backup's name undoes the newest of these. */
export function isUndoable({ purpose }: CommitOutcome): boolean {
  return purpose !== "rollback";
}
