// The way back from one version alone.

import type {
  Change,
  Configuration,
  Finding,
  MergeConflict,
  ObjectPath,
  PropertyChange,
} from "@pi-clavister/cos-model";
import {
  compareConfigurations,
  findLostReferences,
  formatPath,
  hasWithheldSecret,
  identityOf,
  isMemberList,
  mergeChange,
  Policy,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { listOwnFolders } from "../history/backups.ts";
import { readRecord } from "../history/change-records.ts";
import type { StoredVersion } from "../history/version-files.ts";
import { versionNumbered } from "../history/version-names.ts";
import { changesOf, configurationsOf, listVersions } from "../history/versions.ts";
import { identitiesOf } from "../reading/pending/rows.ts";
import { Fault } from "../safety/fault.ts";
import { isSameDevice, keepOwnLogin, presentsOneOf } from "./from-backup.ts";
import { secretsChangedBy } from "./recording.ts";
import type { Wanted } from "./wanted.ts";

const CLASHES_SHOWN = 10;

/** An object that later work has changed or needs. */
interface Clash {
  path: ObjectPath;
  text: string;
  /** Tells the changes of a later version that caused it. */
  isCause(change: Change): boolean;
}

interface Later {
  version: StoredVersion;
  changes: Change[];
}

/** Without those that have been undone since, and without what undid them. */
function standingAfter(versions: StoredVersion[], number: number): StoredVersion[] {
  const later = versions.filter((each) => each.number > number);
  const undone = new Set<StoredVersion>();
  for (const version of later.toReversed()) {
    const restores = version.how === "rollback" ? readRecord(version.folder)?.restores : undefined;
    const first = later.find((each) => each.slot === "made" && each.backup === restores)?.number;
    const targets = later.filter(
      (each) => each.number === version.reverts || (first && first <= each.number && each.number < version.number),
    );
    if (!undone.has(version) && targets.length > 0) for (const each of [version, ...targets]) undone.add(each);
  }
  return later.filter((each) => !undone.has(each));
}

function isAtOrIn(path: ObjectPath, { path: other, ...change }: Change): boolean {
  const identities = [
    ...identitiesOf({ ...change, path: other }),
    ...other.map((_, depth) => identityOf(other.slice(0, depth + 1))),
  ];
  return identities.includes(identityOf(path));
}

function clashOf({ path, property, why }: MergeConflict): Clash {
  const text = property
    ? `its ${property} was changed`
    : why === "added"
      ? "another of that name was added"
      : `it was ${why}`;
  return {
    path,
    text,
    isCause: (change) =>
      isAtOrIn(path, change) && (!property || change.properties.some(({ name }) => name === property)),
  };
}

function editedMembers({ from, to }: PropertyChange): Set<string> {
  return new Set(from?.split(",")).symmetricDifference(new Set(to?.split(",")));
}

/** A later version that set the same property shows in no configuration, if it has the same value again. */
function hiddenClashes(undoing: Change[], later: Later[]): Clash[] {
  const edits = Map.groupBy(
    later.flatMap(({ changes }) => changes),
    ({ path }) => identityOf(path),
  );
  return undoing.flatMap(({ kind, type, path, name, index, properties }) => {
    const isSame = (other: PropertyChange): boolean =>
      properties.some(
        (own) =>
          own.name === other.name &&
          !(isMemberList(type, own.name) && editedMembers(own).isDisjointFrom(editedMembers(other))),
      );
    const isCause = (change: Change): boolean =>
      identityOf(change.path) === identityOf(path) &&
      (kind === "removed"
        ? change.kind === "added"
        : kind !== "added" && change.kind === "changed" && change.properties.some(isSame));
    const isKnownByName = !index || (name !== null && kind !== "removed");
    return isKnownByName && edits.get(identityOf(path))?.some(isCause)
      ? { path, text: "it was set again", isCause }
      : [];
  });
}

/** An object of the version that is gone may live on under another name, which no file shows. */
function renamedSince(made: Change[], since: Change[]): Clash[] {
  const own = new Set(made.flatMap(({ kind, path }) => (kind === "added" ? identityOf(path) : [])));
  const added = Map.groupBy(
    since.filter(({ kind }) => kind === "added"),
    ({ type }) => type,
  );
  return since.flatMap(({ kind, type, path, properties }) => {
    if (kind !== "removed" || !own.has(identityOf(path))) return [];
    const isAlike = (other: Change): boolean =>
      2 *
        properties.filter(({ name, from }) => other.properties.some((each) => each.name === name && each.to === from))
          .length >
      properties.length;
    const heir = added.get(type)?.find(isAlike);
    return heir
      ? {
          path,
          text: `it was removed, and may live on as ${formatPath(heir.path)}`,
          isCause: (change: Change) => isAtOrIn(path, change),
        }
      : [];
  });
}

/** What would name an object that is not there. */
function brokenReferences(current: Configuration, reverted: Configuration): Clash[] {
  const keyOf = ({ path, reference }: Pick<Finding, "path" | "reference">): string =>
    `${identityOf(path)} ${JSON.stringify(reference)}`;
  const missingIn = (configuration: Configuration): Finding[] =>
    new Policy(configuration).audit({ kinds: ["missing"] });
  const known = new Set(missingIn(current).map(keyOf));
  const { broken, possibleUses } = findLostReferences(current, reverted);
  const found = new Map([...broken, ...possibleUses, ...missingIn(reverted)].map((each) => [keyOf(each), each]));
  return [...found].flatMap(([key, { path, reference }]) => {
    const name = reference?.name.split("/").at(-1);
    const isCause = (change: Change): boolean =>
      change.kind === "removed"
        ? change.name === name
        : isAtOrIn(path, change) && change.properties.some((each) => each.name === reference?.property);
    return known.has(key) ? [] : { path, text: `its ${reference?.property} needs ${reference?.name}`, isCause };
  });
}

function refuseClashes(number: number, clashes: Clash[], later: Later[], { stamps }: Configuration): void {
  if (clashes.length === 0) return;
  const causes = clashes
    .slice(0, CLASHES_SHOWN)
    .map(({ isCause }) => later.findLast(({ changes }) => changes.some(isCause))?.version);
  const unrecorded = `a change that is not in the history yet${stamps.ConfigUser ? `, last saved by ${stamps.ConfigUser}` : ""}`;
  const lines = causes.map((version, at) => {
    const { path, text } = clashes[at] as Clash;
    return `${formatPath(path)}: ${text}, by ${version ? `version ${version.number} (${version.by})` : unrecorded}.`;
  });
  const numbers = [...new Set(causes.flatMap((version) => version?.number ?? []))].sort((a, b) => b - a);
  const named = numbers.map((each) => `version ${each}`).join(" and ");
  const fix =
    numbers.length > 0
      ? `Revert ${named} first, or make the change with a script.`
      : "A backup adds that work to the history.";
  const more = clashes.length > CLASHES_SHOWN ? [`… and ${clashes.length - CLASHES_SHOWN} more`] : [];
  throw new Fault("not sent", "later-work", `Later work builds on version ${number}. ${fix}`, {
    output: [...lines, ...more].join("\n"),
  });
}

/** The configuration as it would be had this version not been made. */
export async function wantRevert(transaction: Transaction, current: Configuration, number: number): Promise<Wanted> {
  const { settings } = transaction;
  const versions = await listVersions(settings);
  const version = versionNumbered(versions, number);
  const { before, after } = await configurationsOf(settings, version);
  if (version.uncertain || !before || !after || before.source !== current.source) {
    const why = version.uncertain ?? "Its two sides are not stored in a form that can be compared with the firewall.";
    throw new Fault(
      "not sent",
      "plan-refused",
      `Version ${number} is uncertain, so it cannot be reverted. ${why} Undo it with a script.`,
    );
  }
  const { label } = (await listOwnFolders(settings)).find(({ name }) => name === version.backup) ?? {};
  if (label ? !presentsOneOf(transaction, label.hostKeys) : isSameDevice(after, current) === false)
    throw new Fault(
      "not sent",
      "plan-refused",
      `Version ${number} was made on another device, or under another host key. Undo it with a script.`,
    );

  const { configuration, conflicts } = mergeChange(after, before, current);
  const notes = [
    `Undoes version ${number}, by ${version.by}${version.message ? `: ${version.message}` : ""}.`,
    ...keepOwnLogin(transaction, configuration, current),
  ];
  const undoing = compareConfigurations(current, configuration);
  const later: Later[] = [];
  for (const each of standingAfter(versions, number))
    later.push({ version: each, changes: await changesOf(settings, each) });
  const clashes = conflicts.length > 0 ? conflicts.map(clashOf) : hiddenClashes(undoing, later);
  refuseClashes(
    number,
    [
      ...clashes,
      ...renamedSince(compareConfigurations(before, after), compareConfigurations(after, current)),
      ...brokenReferences(current, configuration),
    ],
    later,
    current,
  );

  const record = version.slot === "made" ? readRecord(version.folder) : undefined;
  const visible = new Set(secretsChangedBy(compareConfigurations(before, after)));
  const lostSecrets = (record?.secretsChanged ?? []).filter((secret) => !visible.has(secret));
  if (!record?.objects && hasWithheldSecret(before.root))
    notes.push("The firewall masks its secrets, so a change of one is neither seen nor undone.");
  if (version.others) notes.push(`It also undoes edits that were someone else's: ${version.others.join(", ")}.`);
  if (version.saves) notes.push(`It holds ${version.saves} saves, which were found together.`);
  if (undoing.length === 0 && lostSecrets.length === 0)
    notes.push("Nothing of it that can be seen is still in effect.");
  return {
    configuration,
    entry: { purpose: "revert", reverts: number, message: `Revert version ${number}` },
    notes,
    removedKeys: record?.keys,
    restore: { lostSecrets },
  };
}
