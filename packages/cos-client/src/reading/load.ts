import type { Environment, Settings } from "@pi-clavister/config";
import { type Configuration, trafficNamesIn } from "@pi-clavister/cos-model";
import type { Keys } from "../connection/keys.ts";
import type { Transaction } from "../connection/transaction.ts";
import { isBackupName, loadBackup, type Snapshot, type StoredBackup } from "../history/backups.ts";
import { describeDamage, inspectPackage } from "../history/package.ts";
import { hasXml, readSnapshot } from "../history/snapshot.ts";
import type { StoredState } from "../history/version-names.ts";
import { isVersionName, loadVersion } from "../history/version-names.ts";
import { type Actor, isModel } from "../safety/actor.ts";
import { Fault } from "../safety/fault.ts";
import { counted } from "../shorten.ts";
import { fetchPackage, fetchScript } from "./fetch.ts";
import { readPending } from "./pending/list.ts";
import { SEEN_NAMES } from "./seen-names.ts";

export const LIVE = "the firewall";
export const FROM_SCRIPT =
  "A script was read, for want of XML. It may leave out predefined objects, interfaces and exclusions.";

/** What reading a backup needs. A file that is named by its path needs no settings. */
export interface Reader {
  settings?: Settings;
  /** The settings file of its HA peer. */
  peerPath?: string;
  /** The default firewall's settings file. */
  defaultPath?: string;
  signal?: AbortSignal;
  env?: Environment;
  actor?: Actor;
  keys?: Keys;
  warnings: string[];
}

export function toConfiguration(
  name: string,
  snapshot: Snapshot,
  { settings, actor }: Reader,
  prefer?: "script",
): Configuration {
  const configuration = readSnapshot(name, snapshot, settings, prefer);
  // Only Pi completes names.
  if (settings && name === LIVE && (actor === "person" || actor === "model"))
    SEEN_NAMES.set(settings.path, trafficNamesIn(configuration));
  return configuration;
}

export async function loadStored(reader: Reader, reference: string): Promise<StoredBackup & Partial<StoredState>> {
  if (reader.settings && isVersionName(reference))
    return loadVersion(reader.settings, reference, (text) => reader.warnings.push(text));
  const stored = await loadBackup(reader.settings, reference);
  const damage = stored.snapshot.package && describeDamage(inspectPackage(stored.snapshot.package));
  if (damage && !stored.isFile)
    throw new Fault("not sent", "bad-backup", `${stored.name} ${damage}. Use another backup.`);
  if (stored.isForeign) reader.warnings.push(`${stored.name} is a backup of another firewall.`);
  return stored;
}

/** The firewall's own configuration, with a warning if changes are pending. A script is fetched only if it is needed. */
export async function fetchSnapshot(transaction: Transaction, needs?: "script"): Promise<Snapshot> {
  // This proves that a kept connection is alive, before a transfer waits on it.
  await transaction.enter();
  const pending = await readPending(transaction);
  if (pending?.length !== 0) {
    const what = pending ? counted(pending.length, "pending change") : "any pending changes";
    transaction.warnings.push(`This answer may leave out ${what}.`);
  }
  return needs && !isModel(transaction.actor) ? { script: await fetchScript(transaction) } : fetchReadable(transaction);
}

async function fetchReadable(transaction: Transaction): Promise<Snapshot> {
  const snapshot = { package: await fetchPackage(transaction) };
  if (hasXml(snapshot)) return snapshot;
  if (isModel(transaction.actor)) {
    throw new Fault(
      "not sent",
      "bad-backup",
      "This firewall's config.bak holds no XML. Ask the user to run backup, and name it with --from.",
    );
  }
  return { ...snapshot, script: await fetchScript(transaction) };
}

/** One of the firewall's two files, with its configuration. One that equals the `earlier` file is not parsed again. */
export async function fetchSource(
  transaction: Transaction,
  source: "script" | "package",
  earlier?: Current,
): Promise<Current> {
  const file = await (source === "script" ? fetchScript : fetchPackage)(transaction);
  if (earlier?.snapshot[source]?.equals(file)) return earlier;
  const snapshot = { [source]: file };
  return { snapshot, configuration: toConfiguration(LIVE, snapshot, transaction) };
}

export async function readSource(transaction: Transaction, source: "script" | "package"): Promise<Configuration> {
  return (await fetchSource(transaction, source)).configuration;
}

export interface Current {
  snapshot: Snapshot;
  configuration: Configuration;
}

export async function fetchCurrent(transaction: Transaction): Promise<Current> {
  const snapshot = await fetchReadable(transaction);
  return { snapshot, configuration: toConfiguration(LIVE, snapshot, transaction) };
}

/** One configuration to ask questions of: a backup or a file if `from` names one, and else the firewall. */
export async function loadConfiguration(
  reader: Reader | Transaction,
  from: string | undefined,
): Promise<{ from: string; configuration: Configuration }> {
  const { name, snapshot } =
    from === undefined
      ? { name: LIVE, snapshot: await fetchSnapshot(reader as Transaction) }
      : await loadStored(reader, from);
  const configuration = toConfiguration(name, snapshot, reader);
  if (configuration.source === "script") reader.warnings.push(FROM_SCRIPT);
  return { from: name, configuration };
}

/** Whether it names something in a firewall's backup directory, and no other file. */
export function isStoredName(reference: string): boolean {
  return isBackupName(reference) || isVersionName(reference);
}
