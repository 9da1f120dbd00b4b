import {
  type Configuration,
  compareConfigurations,
  hasWithheldSecret,
  keepLogin,
  Secret,
  sameValue,
  type Value,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { type ChangeRecord, listChangeRecords, mayStand } from "../history/change-records.ts";
import { isVersionName } from "../history/version-names.ts";
import { loadStored, toConfiguration } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import { labelOfSecret, secretsChangedBy } from "./recording.ts";
import type { Wanted } from "./wanted.ts";

/** A fleet may share one device name, but not its host keys. Undefined where the files cannot tell. */
export function isSameDevice(backup: Configuration, current: Configuration): boolean | undefined {
  const valuesOf = ({ root }: Configuration, type: string, property: string): Value[] =>
    root.children.flatMap((object) => (object.type === type && object.properties[property]) || []);
  if (valuesOf(backup, "Device", "Name").join() !== valuesOf(current, "Device", "Name").join()) return false;
  const [old = [], now = []] = [backup, current].map((each) =>
    valuesOf(each, "SSHHostKey", "Key").filter((key) => key instanceof Secret && !key.isWithheld),
  );
  return old.length > 0 && now.length > 0 ? old.some((key) => now.some((other) => sameValue(key, other))) : undefined;
}

/** An address or a settings file can pass to another customer's device, so only the key that it presented counts. */
export function presentsOneOf({ lastLogin }: Transaction, hostKeys: string[]): boolean {
  return hostKeys.includes(lastLogin.ssh?.hostKey.fingerprint ?? "");
}

export function anotherDevice(name: string): Fault {
  const reason = `${name} is a backup of another device, or was taken under another host key. Only if this firewall replaces that one, name it and add --replacement-hardware.`;
  return new Fault("not sent", "plan-refused", reason);
}

/** Leaves the login that is in use in `older`, and says so. */
export function keepOwnLogin(
  { settings: { username, auth } }: Transaction,
  older: Configuration,
  current: Configuration,
): string[] {
  const by = auth.type === "privateKey" || auth.type === "agent" ? "key" : "password";
  if (!keepLogin(older, current, username, by)) return [];
  return [`The login of ${username} is kept with its present ${by}, since the backup's would lock you out.`];
}

/** The secrets that these changes replaced, and that look the same on both sides because they are masked. */
export function findLostSecrets(records: ChangeRecord[], older: Configuration, current: Configuration): string[] {
  const changed = new Set(
    records.flatMap(({ state, secretsChanged }) => (state === "committed" ? secretsChanged : [])),
  );
  if (changed.size === 0 || !hasWithheldSecret(older.root)) return [];
  return [...changed.difference(new Set(secretsChangedBy(compareConfigurations(older, current))))];
}

/** An account's password in each user database, as a record names it. */
function passwordsOf(username: string, { root }: Configuration): string[] {
  return root.children
    .filter(({ type }) => type === "LocalUserDatabase")
    .map(({ type, properties }) => [
      { type, name: String(properties.Name) },
      { type: "User", name: username },
    ])
    .map((path) => labelOfSecret(path, "Password"));
}

/** The way back to a named backup. */
export async function wantBackup(
  transaction: Transaction,
  current: Configuration,
  reference: string,
  replacementHardware = false,
): Promise<Wanted> {
  const {
    name,
    snapshot,
    isForeign,
    hostKeys,
    since = name,
  } = await loadStored(
    { settings: transaction.settings, warnings: isVersionName(reference) ? transaction.warnings : [] },
    reference,
  );
  const configuration = toConfiguration(
    name,
    snapshot,
    transaction,
    current.source === "script" ? "script" : undefined,
  );
  const isOwn = hostKeys ? !isForeign && presentsOneOf(transaction, hostKeys) : isSameDevice(configuration, current);
  if (isOwn === false && !replacementHardware) throw anotherDevice(name);
  if (configuration.source !== current.source) {
    const reason = `${name} is a script, which may leave out objects. Name a backup that has a config.bak.`;
    throw new Fault("not sent", "plan-refused", reason);
  }
  const undone = (await listChangeRecords(transaction.settings)).filter(
    (record) => isOwn && mayStand(record) && record.name >= since,
  );
  const own = passwordsOf(transaction.settings.username, current);
  const lostSecrets = findLostSecrets(undone, configuration, current).filter((secret) => !own.includes(secret));
  const notes = [`Back to ${name}.`, ...keepOwnLogin(transaction, configuration, current)];
  if (isOwn === undefined) notes.push("It bears this device's name, and nothing else in it shows whose it is.");
  if (hasWithheldSecret(configuration.root))
    notes.push("The backup masks its secrets, so those of existing objects stay as they are.");
  return {
    configuration,
    entry: { purpose: "rollback", restores: since },
    notes,
    removedKeys: undone.flatMap(({ keys = [] }) => keys),
    restore: { lostSecrets },
  };
}
