import {
  type Configuration,
  compareConfigurations,
  hasWithheldSecret,
  labelOf,
  Secret,
  sameValue,
  type Value,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { findCommitted, isUndoable } from "../history/change-records.ts";
import { loadStored, toConfiguration } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import type { Proposal } from "./proposal.ts";

/** For a file without a label. A fleet may share one device name, but not its host keys. */
function isAnotherDevice(backup: Configuration, current: Configuration): boolean {
  const valuesOf = ({ root }: Configuration, type: string, property: string): Value[] =>
    root.children.flatMap((object) => (object.type === type && object.properties[property]) || []);
  if (valuesOf(backup, "Device", "Name").join() !== valuesOf(current, "Device", "Name").join()) return true;
  const [old = [], now = []] = [backup, current].map((each) =>
    valuesOf(each, "SSHHostKey", "Key").filter((key) => key instanceof Secret && !key.isWithheld),
  );
  return old.length > 0 && now.length > 0 && !old.some((key) => now.some((other) => sameValue(key, other)));
}

/** The way back to a named backup. */
export async function proposeBackup(
  transaction: Transaction,
  current: Configuration,
  reference: string,
): Promise<Proposal> {
  const { name, snapshot, isForeign } = await loadStored({ settings: transaction.settings, warnings: [] }, reference);
  const target = toConfiguration(name, snapshot, transaction, current.source === "script" ? "script" : undefined);
  if (isForeign ?? isAnotherDevice(target, current)) {
    throw new Fault("not sent", "plan-refused", `${name} is a backup of another device. Name one of this firewall's.`);
  }
  if (target.source !== current.source) {
    throw new Fault(
      "not sent",
      "plan-refused",
      `${name} is a script, which may leave out objects. Name a backup that has a config.bak.`,
    );
  }
  const masked = hasWithheldSecret(target.root)
    ? ["The backup masks its secrets, so those of existing objects stay as they are."]
    : [];
  return { target, notes: [`Back to ${name}.`, ...masked] };
}

/** The way back from the last deploy or apply, if nothing has changed since. */
export async function proposeUndo(transaction: Transaction, current: Configuration): Promise<Proposal> {
  const last = await findCommitted(transaction.settings, isUndoable);
  if (!last)
    throw new Fault(
      "not sent",
      "no-backup",
      "No deploy or apply from this computer has changed this firewall. Name a backup.",
    );
  if (!last.before) {
    throw new Fault(
      "not sent",
      "no-backup",
      `The apply of ${last.name} could not save the configuration from before it. Name a backup.`,
    );
  }
  const target = toConfiguration(last.name, last.before, transaction);
  const since = last.after && compareConfigurations(toConfiguration(last.name, last.after, transaction), current);
  const isAsLeft = since?.length === 0;
  if (!isAsLeft && compareConfigurations(target, current).length > 0) {
    const what = since
      ? `has changed since the ${last.purpose} (${since.slice(0, 5).map(labelOf).join(", ")})`
      : `was not read after the ${last.purpose}`;
    throw new Fault(
      "not sent",
      "changes-moved",
      `The configuration ${what}. To go back all the same, name the backup: ${last.name}`,
    );
  }
  // Where the files mask secrets, a changed one looks the same on both sides.
  const isMasked = isAsLeft && hasWithheldSecret(target.root);
  const obstacles = isMasked
    ? last.secretsChanged.map((secret) => `${secret} is masked in the backup, so it cannot be restored`)
    : [];
  const what = `the ${last.purpose} of ${last.name}`;
  return {
    target,
    notes: [isAsLeft ? `Undoes ${what}.` : `The last change, ${what}, is undone already.`],
    obstacles,
  };
}
