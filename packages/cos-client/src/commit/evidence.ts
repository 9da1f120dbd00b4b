import { judgeListing, rowsOf } from "../listing.ts";
import type { Operation } from "../operation.ts";
import { chooseWitnesses, findUndone, type Witness } from "./witness.ts";

/** What was about to be activated, read just before `activate`. */
export interface Baseline {
  /** The rows of `show -changes`, if it could be understood. */
  pending?: string[];
  /** `LocalCfgVersion`, if the firewall shows it. */
  configVersion?: number;
  /** The account that activates. */
  username: string;
  witnesses: Witness[];
  /** How long the list took to read, and how long the rest. */
  listMs: number;
  checkMs: number;
}

/** Evidence that what waits for a commit is not what we activated. */
export type Conflict =
  | { kind: "foreign-edits"; rows: string[] }
  | { kind: "missing-edits"; rows: string[] }
  | { kind: "undone"; label: string }
  | { kind: "activated-again" }
  | { kind: "settled-elsewhere" };

/** A value in the listing of one object. */
export function propertyIn(output: string | undefined, property: string): string | undefined {
  return new RegExp(`^ *${property}: +(\\S+)`, "m").exec(output ?? "")?.[1];
}

async function readStamps(operation: Operation): Promise<{ version?: number; user?: string }> {
  const output = await operation.read({ command: "show Device" });
  return {
    version: Number(propertyIn(output, "LocalCfgVersion")) || undefined,
    user: propertyIn(output, "ConfigUser"),
  };
}

/** Undefined if the firewall refuses the list, or words it in an unknown way. */
export async function readPending(operation: Operation): Promise<string[] | undefined> {
  const output = await operation.read({ command: "show -changes" });
  if (output === undefined) return undefined;
  return { nothing: [], objects: rowsOf(output), unclear: undefined }[judgeListing(output)];
}

export async function readBaseline(operation: Operation): Promise<Baseline> {
  const startedAt = performance.now();
  const pending = await readPending(operation);
  const listedAt = performance.now();
  const witnesses = await chooseWitnesses(operation, pending ?? []);
  const { version: configVersion } = await readStamps(operation);
  const { username } = operation.settings;
  return {
    pending,
    configVersion,
    username,
    witnesses,
    listMs: listedAt - startedAt,
    checkMs: performance.now() - listedAt,
  };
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
export async function checkObjects(operation: Operation, baseline: Baseline): Promise<Conflict | undefined> {
  const label = await findUndone(operation, baseline.witnesses);
  if (label) return { kind: "undone", label };
  if (baseline.configVersion === undefined) return undefined;
  // A second activation restarts the reconfiguration, so the hold has proved nothing. Ours adds one to the version.
  const { version = 0, user = "system" } = await readStamps(operation);
  const byAnother =
    !user.toLowerCase().includes(baseline.username.toLowerCase()) && !/^(?:system|<empty>|\[REDACTED\])$/.test(user);
  const activations = version - baseline.configVersion;
  return activations > 1 || (activations === 1 && byAnother) ? { kind: "activated-again" } : undefined;
}
