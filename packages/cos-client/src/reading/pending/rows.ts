import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import type { Change } from "@pi-clavister/cos-model";
import {
  formatPath,
  holderOf,
  identityOf,
  lastStep,
  type ObjectPath,
  type PathStep,
  pathStep,
} from "@pi-clavister/cos-model/paths";
import type { CommandRequest } from "@pi-clavister/cos-session";

/** A row of `show -changes`, taken apart. */
export interface PendingRow {
  text: string;
  /** `+` new, `*` modified, `-` deleted, `o` disabled, `!` has errors. */
  flag: string;
  path: ObjectPath;
  /** The firewall lists it in `IPRuleSet main`, which a path leaves out and a command must enter. */
  isInMain: boolean;
  /** The list does not say this. `findRenames` asks for it. */
  formerName?: string;
}

const ROW = /^([-+*!o]) (\w+)(?: (.+))?$/;
const PATH_STEPS = /\d+\(.*?\)(?=\/|$)|[^/]+/g;
/** Names are typed back to the firewall, so none may look like an option. Only a rule's or folder's may hold a space. */
const PATH_STEP = /^(?:(\d+)(?:\(([\p{L}\p{N}_]\P{C}*)\))?|([\p{L}\p{N}_][\p{L}\p{N}_.-]*))$/u;

export function parseRow(text: string): PendingRow | undefined {
  const [, flag, type, place] = ROW.exec(text) ?? [];
  const matches = place?.match(PATH_STEPS)?.map((step) => PATH_STEP.exec(step)) ?? [];
  if (!flag || !type || matches.includes(null)) return undefined;
  // The list gives a path of names, and `cc` needs the type of each.
  const steps: PathStep[] = [];
  for (const match of matches.toReversed()) {
    const [index, name] = [Number(match?.[1]), match?.[2] ?? match?.[3]];
    const own = steps[0] ? holderOf(steps[0].type, index > 0) : type;
    steps.unshift(pathStep(own, name, index));
  }
  const [first = { type }] = steps;
  const rest = steps.slice(1);
  const isInMain = rest.length > 0 && first.type === "IPRuleSet" && first.name === "main";
  return { text, flag, path: isInMain ? rest : [first].concat(rest), isInMain };
}

/** A row with its object printed as everywhere else. One that cannot be taken apart stays as it is. */
export function formatRow(text: string): string {
  const row = parseRow(text);
  return row ? `${row.flag} ${formatPath(row.path)}` : text;
}

type Listed = Pick<PendingRow, "path" | "isInMain">;

function wordFor({ name, index }: PathStep, by: "name" | "number"): string {
  return String((by === "name" ? (name ?? index) : (index ?? name)) ?? "");
}

function contextOf({ path, isInMain }: Listed, by: "name" | "number"): string {
  const parents = [...(isInMain ? [{ type: "IPRuleSet", name: "main" }] : []), ...path.slice(0, -1)];
  return parents.map((parent) => `${parent.type} ${quote(wordFor(parent, by))}`).join(" > ");
}

/** A command for the row's object. Numbers can shift and names can repeat, so the caller says which to go by. */
export function requestFor(verb: string, row: Listed, by: "name" | "number"): CommandRequest {
  const { path } = row;
  const { type } = lastStep(path);
  const words = path.map((step) => wordFor(step, by));
  if (path.length > 1 && path[0]?.type === "AddressFolder")
    return { command: `${verb} ${type} ${quote(words.join("/"))}` };
  const own = words.at(-1);
  return { command: `${verb} ${type} ${own ? quote(own) : ""}`.trimEnd(), context: contextOf(row, by) };
}

/** The command that lists the row's object and its siblings of that type. */
export function listingFor(row: Listed): CommandRequest {
  return { command: `show ${lastStep(row.path).type}`, context: contextOf(row, "number") };
}

function formerNameOf({ properties }: Change): string | undefined {
  return properties.find(({ name }) => name === "Name")?.from ?? undefined;
}

/** The `identityOf` a change's object: now, and before a move or a rename. */
export function identitiesOf(change: Change): string[] {
  const { path, from } = change;
  const name = formerNameOf(change);
  const former = from?.path ?? (name ? path.with(-1, { ...lastStep(path), name }) : path);
  return former === path ? [identityOf(path)] : [...new Set([path, former].map(identityOf))];
}

/** The rows that none of the changes explains. One that cannot be taken apart counts as explained if it names a change. */
export function unexplainedRows(rows: string[], changes: Change[]): string[] {
  if (rows.length === 0) return [];
  const identities = new Set(changes.flatMap(identitiesOf));
  // A deleted object has its old path in a change, and the list may put it under its folder's new name.
  const oldNames = new Map(changes.map((change) => [identityOf(change.path), formerNameOf(change)]));
  const inOldFolders = (path: ObjectPath): ObjectPath =>
    path.map((step, at) => ({ ...step, name: oldNames.get(identityOf(path.slice(0, at + 1))) ?? step.name }));
  return rows.filter((text) => {
    const row = parseRow(text);
    return row
      ? !identities.has(identityOf(row.path)) && !identities.has(identityOf(inOldFolders(row.path)))
      : !changes.some(
          ({ type, name }) => name && text.toLowerCase().includes(` ${type.toLowerCase()} `) && text.includes(name),
        );
  });
}
