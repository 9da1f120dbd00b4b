import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import { type Change, formatPath, identityOf, lastStep, type ObjectPath, type PathStep } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";

/** A row of `show -changes`, taken apart. */
export interface PendingRow {
  text: string;
  /** `+` new, `*` modified, `-` deleted, `o` disabled, `!` has errors. */
  flag: string;
  path: ObjectPath;
  /** The firewall lists it in `IPRuleSet main`, which a path leaves out and a command must enter. */
  isInMain: boolean;
}

const ROW = /^([-+*!o]) (\w+)(?: (.+))?$/;
const PATH_STEPS = /\d+\(.*?\)(?=\/|$)|[^/]+/g;
/** Names are typed back to the firewall, so none may look like an option. Only a rule's or folder's may hold a space. */
const PATH_STEP = /^(?:(\d+)(?:\(([\p{L}\p{N}_]\P{C}*)\))?|([\p{L}\p{N}_][\p{L}\p{N}_.-]*))$/u;
const RULE_TYPE = /(?:Policy|^IPRule|^GotoRule|^ReturnRule|^IPRuleFolder)$/;
/** The list gives a path of names, and `cc` needs the type of each. */
const PARENT_TYPES = new Map([
  ["Route", ["RoutingTable"]],
  ["User", ["LocalUserDatabase"]],
  ["OSPFArea", ["OSPFProcess"]],
  ["OSPFInterface", ["OSPFProcess", "OSPFArea"]],
]);

function parentType(type: string, depth: number, isNumbered: boolean): string {
  if (RULE_TYPE.test(type)) return isNumbered ? "IPRuleFolder" : "IPRuleSet";
  return PARENT_TYPES.get(type)?.[depth] ?? "AddressFolder";
}

export function parseRow(text: string): PendingRow | undefined {
  const [, flag, type, place] = ROW.exec(text) ?? [];
  const matches = place?.match(PATH_STEPS)?.map((step) => PATH_STEP.exec(step)) ?? [];
  if (!flag || !type || matches.includes(null)) return undefined;
  const steps = matches.map((match, depth): PathStep => {
    const [index, name] = [Number(match?.[1]), match?.[2] ?? match?.[3]];
    const own = depth === matches.length - 1 ? type : parentType(type, depth, index > 0);
    return { type: own, ...(name && { name }), ...(index > 0 && { index }) };
  });
  const [first = { type }, ...rest] = steps;
  const isInMain = rest.length > 0 && first.type === "IPRuleSet" && first.name === "main";
  return { text, flag, path: isInMain ? rest : [first, ...rest], isInMain };
}

/** A row with its object printed as everywhere else. One that cannot be taken apart stays as it is. */
export function formatRow(text: string): string {
  const row = parseRow(text);
  return row ? `${row.flag} ${formatPath(row.path)}` : text;
}

/** A command for the row's object. Numbers can shift and names can repeat, so the caller says which to go by. */
export function requestFor(
  verb: string,
  { path, isInMain }: Pick<PendingRow, "path" | "isInMain">,
  by: "name" | "number",
): CommandRequest {
  const word = ({ name, index }: PathStep): string => String((by === "name" ? (name ?? index) : (index ?? name)) ?? "");
  const own = lastStep(path);
  const parents = [...(isInMain ? [{ type: "IPRuleSet", name: "main" }] : []), ...path.slice(0, -1)];
  if (parents[0]?.type === "AddressFolder")
    return { command: `${verb} ${own.type} ${quote(path.map(word).join("/"))}` };
  return {
    command: `${verb} ${own.type} ${word(own) && quote(word(own))}`.trimEnd(),
    context: parents.map((parent) => `${parent.type} ${quote(word(parent))}`).join(" > "),
  };
}

/** The `identityOf` a change's object: now, and before a move or a rename. */
export function identitiesOf({ path, from, properties }: Change): string[] {
  const name = properties.find((property) => property.name === "Name")?.from;
  const former = from?.path ?? (name ? path.with(-1, { ...lastStep(path), name }) : path);
  return [...new Set([path, former].map(identityOf))];
}

/** The rows that none of the changes explains. One that cannot be taken apart counts as explained if it names a change. */
export function unexplainedRows(rows: string[], changes: Change[]): string[] {
  const identities = new Set(changes.flatMap(identitiesOf));
  return rows.filter((text) => {
    const row = parseRow(text);
    return row
      ? !identities.has(identityOf(row.path))
      : !changes.some(
          ({ type, name }) => name && text.toLowerCase().includes(` ${type.toLowerCase()} `) && text.includes(name),
        );
  });
}
