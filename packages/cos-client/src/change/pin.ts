// The last moment before `activate` cannot be watched, and some firmware then empties the pending list. So the whole
// pending configuration is read before the read-back and again after `activate`, and must be the same.
import {
  type Change,
  type Configuration,
  compareConfigurations,
  formatPath,
  identityOf,
} from "@pi-clavister/cos-model";
import type { Conflict } from "../commit/evidence.ts";
import type { SecondLook } from "../commit/second-look.ts";
import type { Transaction } from "../connection/transaction.ts";
import { fetchSource } from "../reading/load.ts";
import { unlessRefused } from "../reading/pending/view.ts";
import type { Staged } from "./read-back.ts";

/** Nobody knows which source holds pending edits. One that does not may change at `activate` by itself. */
function showsEdits({ base, changes }: Staged, found: Configuration): boolean {
  const keyOf = ({ kind, path }: Change): string => `${kind} ${identityOf(path)}`;
  const planned = new Set(changes.map(keyOf));
  return compareConfigurations(base, found).some((change) => planned.has(keyOf(change)));
}

/** Undefined if no source shows the pending edits. */
export async function pinPending(transaction: Transaction, staged: Staged): Promise<SecondLook | undefined> {
  const isFileOnly = staged.changes.length === 0;
  for (const source of isFileOnly ? (["package"] as const) : (["script", "package"] as const)) {
    const startedAt = performance.now();
    const pinned = await fetchSource(transaction, source).catch(unlessRefused);
    if (!pinned || !(isFileOnly || showsEdits(staged, pinned.configuration))) continue;
    return {
      takesMs: performance.now() - startedAt,
      async check(later): Promise<Conflict | undefined> {
        const found = await fetchSource(later, source, pinned).catch(unlessRefused);
        if (!found || found === pinned) return undefined;
        const labels = compareConfigurations(pinned.configuration, found.configuration).map(({ path }) =>
          formatPath(path),
        );
        return labels.length > 0 ? { kind: "edited-meanwhile", labels } : undefined;
      },
    };
  }
  return undefined;
}
