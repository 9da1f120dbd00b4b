import {
  type ConfigObject,
  type Configuration,
  lastStep,
  objectFromShown,
  type PendingObject,
  type PossibleRenames,
  possibleRenames,
  unlikeness,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import type { Transaction } from "../../connection/transaction.ts";
import { slowTimeout } from "../fetch.ts";
import { listingFor, type PendingRow, requestFor } from "./rows.ts";
import { show } from "./shown.ts";

/** How many objects are looked up in vain, where a listing does not narrow them down. */
const MOST_MISSES = 25;
/** A moved rule or a new disabled object only may be a rename. That is not worth a long search, or a long listing. */
const FEW_MISSES = 3;
const SHORT_LISTING = 1000;
/** Up to this many renamed folders in one place are told apart by their content. */
const MOST_FOLDERS = 8;
/** A listing's line starts with a flag and a number, if it has them, and then the name. */
const LISTED_NAME = /^ *(?:[-+*!o] +)?(?:\d+ +)?(\S+(?: \S+)*)/gm;

/** The pending list, with what the firewall tells of renames. */
export interface Renames {
  /** With a `formerName` where it is known. */
  rows: PendingRow[];
  /** Objects that no longer have their name. One whose new name cannot be told is a deletion here. */
  vanished: PendingObject[];
  /** False if an object was renamed, and its old name was not found. */
  isComplete: boolean;
}

function nameOf({ properties }: ConfigObject): string {
  return String(properties.Name);
}

/** The row as it would read if its object had this name. */
function called(row: PendingRow, name: string): PendingRow {
  return { ...row, path: row.path.with(-1, { type: lastStep(row.path).type, name }) };
}

async function readObject(transaction: Transaction, row: PendingRow): Promise<ConfigObject> {
  const properties = await show(transaction, requestFor("show", row, "number"));
  return objectFromShown(lastStep(row.path).type, properties ?? [], isSecretName);
}

/** The listing only says where to look. An old name counts as gone once a `show` of it fails. */
async function findVanished(
  transaction: Transaction,
  { rows, existing, candidates, displaced }: PossibleRenames<PendingRow>,
): Promise<{ gone: ConfigObject[]; isComplete: boolean }> {
  const row = existing[0] ?? (rows[0] as PendingRow);
  const isWorthListing = existing.length > 0 || candidates.length <= SHORT_LISTING;
  const listing =
    (isWorthListing && (await transaction.read({ ...listingFor(row), timeoutMs: slowTimeout(transaction) }))) || "";
  const listed = new Set([...listing.matchAll(LISTED_NAME)].map(([, name]) => name));
  let suspects = candidates.filter((object) => !listed.has(nameOf(object)) && !displaced.includes(object));
  const misses = existing.length > 0 ? MOST_MISSES : FEW_MISSES;
  if (suspects.length > misses) {
    const shown = await readObject(transaction, row);
    const distances = new Map(suspects.map((object) => [object, unlikeness(object, shown)]));
    suspects = suspects.toSorted((a, b) => (distances.get(a) ?? 0) - (distances.get(b) ?? 0));
  }
  const gone = [...displaced];
  for (const [tried, object] of suspects.entries()) {
    if (tried - gone.length >= misses) return { gone, isComplete: gone.length >= existing.length };
    const properties = await show(transaction, requestFor("show", called(row, nameOf(object)), "number"));
    // A firewall that ignores case still shows an object whose name changed only in that.
    if (!properties || properties.some(([name, value]) => name === "Name" && value !== nameOf(object)))
      gone.push(object);
  }
  return { gone, isComplete: true };
}

async function holdsChildOf(transaction: Transaction, row: PendingRow, old: ConfigObject): Promise<boolean> {
  const child = old.children.find(({ properties }) => properties.Name);
  if (!child) return false;
  const path = [...row.path, { type: child.type, name: nameOf(child) }];
  return (await show(transaction, requestFor("show", { ...row, path }, "number"))) !== undefined;
}

/** The position of the least value, unless another is as small. */
function onlyLeast(values: number[]): number | undefined {
  const least = Math.min(...values);
  return values.indexOf(least) === values.lastIndexOf(least) ? values.indexOf(least) : undefined;
}

/** A row and an old object are one if nothing else is left, or if each is nearer to the other than to any rival. */
async function pairUp(
  transaction: Transaction,
  rows: PendingRow[],
  gone: ConfigObject[],
): Promise<Map<PendingRow, ConfigObject>> {
  const pairs = new Map<PendingRow, ConfigObject>();
  const distances: number[][] = [];
  for (const row of rows.length > 1 ? rows : []) {
    const shown = await readObject(transaction, row);
    const own: number[] = [];
    for (const old of gone) {
      const sharesContent = gone.length <= MOST_FOLDERS && (await holdsChildOf(transaction, row, old));
      own.push(sharesContent ? -1 : unlikeness(old, shown));
    }
    distances.push(own);
  }
  for (const [at, own] of distances.entries()) {
    const nearest = onlyLeast(own);
    if (nearest !== undefined && onlyLeast(distances.map((other) => other[nearest] as number)) === at)
      pairs.set(rows[at] as PendingRow, gone[nearest] as ConfigObject);
  }
  const paired = new Set(pairs.values());
  const [row, anotherRow] = rows.filter((each) => !pairs.has(each));
  const old = gone.find((each) => !paired.has(each));
  if (row && old && !anotherRow) pairs.set(row, old);
  return pairs;
}

/** Asks the firewall which committed objects the rows with unknown names were. It asks nothing if all names are known. */
export async function findRenames(
  transaction: Transaction,
  committed: Configuration,
  listed: PendingRow[],
): Promise<Renames> {
  const renames: Renames = { rows: listed.map((row) => ({ ...row })), vanished: [], isComplete: true };
  for (const depth of [...new Set(listed.map(({ path }) => path.length))].sort((a, b) => a - b)) {
    for (const possible of possibleRenames(committed, renames.rows, depth)) {
      const { gone, isComplete } = await findVanished(transaction, possible);
      renames.isComplete &&= isComplete;
      // More than the list explains means that the file is out of date, which says nothing about renames.
      if (gone.length === 0 || gone.length > possible.rows.length) continue;
      const rows = gone.length === possible.existing.length ? possible.existing : possible.rows;
      const pairs = await pairUp(transaction, rows, gone);
      for (const [row, old] of pairs) row.formerName = nameOf(old);
      const paired = new Set(pairs.values());
      for (const old of gone) {
        const { path } = called(rows[0] as PendingRow, nameOf(old));
        renames.vanished.push({ flag: paired.has(old) ? "*" : "-", path });
      }
      // What cannot be paired is a deletion and an addition. The content of a folder cannot be read that way.
      if (gone.every((old) => paired.has(old) || old.children.length === 0))
        for (const row of possible.existing) if (row.flag === "*" && !pairs.has(row)) row.flag = "+";
    }
  }
  return renames;
}
