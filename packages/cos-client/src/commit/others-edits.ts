import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import type { Change, Configuration } from "@pi-clavister/cos-model";
import { compareConfigurations, formatPath, identityOf } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import type { Snapshot } from "../history/backups.ts";
import { hasXml, readSnapshot } from "../history/snapshot.ts";
import { LIVE } from "../reading/load.ts";
import { ownershipFrom } from "../reading/pending/ours.ts";
import { readRecentChanges } from "../reading/pending/recent-changes.ts";

/** The objects of a typed commit that this computer's log does not account for. `activate` applies everyone's edits. */
export async function findOthersEdits(transaction: Transaction, before: Snapshot, after: Snapshot): Promise<string[]> {
  if (!hasXml(before) || !hasXml(after)) return [];
  const [old, current] = [before, after].map((snapshot) => readSnapshot(LIVE, snapshot, transaction.settings)) as [
    Configuration,
    Configuration,
  ];
  const entries = await readRecentChanges(transaction);
  const isOurs = ownershipFrom(
    entries.slice(
      0,
      entries.findLastIndex(({ command }) => lifecycleStep(command) === "commit"),
    ),
    current,
  );
  const { removed = [], others = [] } = Object.groupBy(
    compareConfigurations(old, current, { ofFiles: true }),
    ({ kind }) => (kind === "removed" ? "removed" : "others"),
  );
  // Between two files, a rename shows as a removal and an addition.
  const typed = entries
    .filter(({ command }) => /^set\s.*\sName=/i.test(command))
    .map(({ command }) => command.split(/[\s="/()]+/));
  const isRenamed = ({ name }: Change): boolean => name !== null && typed.some((words) => words.includes(name));
  const gone = new Set(removed.filter(isOurs).map(({ path }) => identityOf(path)));
  const isInGoneFolder = ({ path }: Change): boolean =>
    path.some((_, depth) => depth > 0 && gone.has(identityOf(path.slice(0, depth))));
  const isAccounted = (change: Change): boolean =>
    isOurs(change) || (change.kind !== "changed" && (isRenamed(change) || isInGoneFolder(change)));
  return [...removed, ...others].flatMap((change) => (isAccounted(change) ? [] : formatPath(change.path)));
}
