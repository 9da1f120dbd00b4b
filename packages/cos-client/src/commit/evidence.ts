import { readProperties } from "@pi-clavister/cos-cli-framing/syntax";
import type { Baseline } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import { chooseWitnesses, findUndone } from "./witness.ts";

/** Why a commit that was sent cannot be called a success. */
export type Doubt = "still-pending" | "undone" | "not-on-peer" | "no-sign" | "unread";

/** What could be read back after an activation's deadline. */
export type RollbackState = "unread" | "gone" | "pending" | "in-place";

/** Evidence that what waits for a commit is not what we activated. */
export type Conflict =
  | { kind: "foreign-edits"; rows: string[] }
  | { kind: "missing-edits"; rows: string[] }
  | { kind: "undone"; label: string }
  | { kind: "activated-again" }
  | { kind: "edited-meanwhile"; labels: string[] }
  | { kind: "edited-after-check" }
  | { kind: "never-checked" }
  | { kind: "check-failed"; command: string; text: string }
  | { kind: "not-on-peer"; label: string }
  | { kind: "settled-elsewhere" };

/** A value in the listing of one object. */
export function propertyIn(output: string | undefined, property: string): string | undefined {
  return readProperties(output ?? "").find(({ name }) => name === property)?.value;
}

/** Who activated last, the number of that activation, and a stamp that tells it from others, where the firewall shows them. */
export async function readStamps(
  transaction: Transaction,
): Promise<{ version?: number; user?: string; stamp?: string }> {
  const output = await transaction.read({ command: "show Device" });
  const version = Number(propertyIn(output, "LocalCfgVersion")) || undefined;
  return {
    version,
    // A rollback may free a number for the next activation.
    stamp: version ? `${version} ${propertyIn(output, "ConfigDate")}` : undefined,
    user: propertyIn(output, "ConfigUser"),
  };
}

/** `of` says whether the activation is about to be made by us, or was made already by whoever the firewall names. */
export async function readBaseline(transaction: Transaction, of: "next" | "last"): Promise<Baseline> {
  // The login comes first, so that it does not count as the list's time.
  await transaction.enter();
  const startedAt = performance.now();
  const pending = await readPending(transaction);
  const listedAt = performance.now();
  const witnesses = await chooseWitnesses(transaction, pending ?? []);
  const { version, user = "", stamp } = await readStamps(transaction);
  const maker =
    of === "next"
      ? { configVersion: version && version + 1, username: transaction.settings.username, follows: stamp }
      : { configVersion: version, username: user };
  return { pending, ...maker, witnesses, listMs: listedAt - startedAt, checkMs: performance.now() - listedAt };
}

/** An empty list decides nothing, since some firmware may empty it at `activate`. */
export function compareLists(activated: string[] | undefined, listed: string[] | undefined): Conflict | undefined {
  if (!activated || !listed?.length) return undefined;
  const [ours, theirs] = [new Set(activated), new Set(listed)];
  const foreign = listed.filter((row) => !ours.has(row));
  if (foreign.length > 0) return { kind: "foreign-edits", rows: foreign };
  const missing = activated.filter((row) => !theirs.has(row));
  return missing.length > 0 ? { kind: "missing-edits", rows: missing } : undefined;
}

export function holdsAny(listed: string[] | undefined, activated: string[] | undefined): boolean {
  const ours = new Set(activated);
  return listed?.some((row) => ours.has(row)) ?? false;
}

/** The checks that cost a few round trips, however much is pending. */
export async function checkObjects(transaction: Transaction, baseline: Baseline): Promise<Conflict | undefined> {
  const label = await findUndone(transaction, baseline.witnesses);
  if (label) return { kind: "undone", label };
  if (baseline.configVersion === undefined) return undefined;
  // A second activation restarts the reconfiguration, so the hold has proved nothing. A lower version is no such sign:
  // some firmware may count at `commit`.
  const { version = 0, user = "system" } = await readStamps(transaction);
  const names = [user, ...user.split(/[:\\/@ ]/)].map((name) => name.toLowerCase());
  const byAnother = ![baseline.username.toLowerCase(), "system", "<empty>"].some((name) => names.includes(name));
  const isAgain = version > baseline.configVersion || (version === baseline.configVersion && byAnother);
  return isAgain ? { kind: "activated-again" } : undefined;
}
