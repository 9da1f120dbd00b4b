import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import type { Change, Identifier, PendingObject } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";

/** A row of `show -changes`, taken apart. */
export interface PendingRow extends PendingObject {
  text: string;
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

export function parseRow(text: string): PendingRow | undefined {
  const [, flag, type, path] = ROW.exec(text) ?? [];
  const matches = path?.match(PATH_STEPS)?.map((step) => PATH_STEP.exec(step)) ?? [];
  if (!flag || !type || matches.includes(null)) return undefined;
  const steps = matches.map(
    (match): Identifier => ({ index: Number(match?.[1]) || undefined, name: match?.[2] ?? match?.[3] }),
  );
  const parentType = ({ index }: Identifier, depth: number): string =>
    RULE_TYPE.test(type)
      ? index
        ? "IPRuleFolder"
        : "IPRuleSet"
      : (PARENT_TYPES.get(type)?.[depth] ?? "AddressFolder");
  const parents = steps.slice(0, -1).map((step, depth) => ({ ...step, type: parentType(step, depth) }));
  return { text, flag, type, parents, identifier: steps.at(-1) ?? {} };
}

/** A command for the row's object. Numbers can shift and names can repeat, so the caller says which to go by. */
export function requestFor(
  verb: string,
  { type, parents, identifier }: PendingRow,
  by: "name" | "number",
): CommandRequest {
  const word = ({ name, index }: Identifier): string =>
    String((by === "name" ? (name ?? index) : (index ?? name)) ?? "");
  if (parents[0]?.type === "AddressFolder")
    return { command: `${verb} ${type} ${quote([...parents, identifier].map(word).join("/"))}` };
  return {
    command: `${verb} ${type} ${word(identifier) && quote(word(identifier))}`.trimEnd(),
    context: parents.map((parent) => `${parent.type} ${quote(word(parent))}`).join(" > "),
  };
}

/** The same for a row and for the change of its object. Objects without a name share one. */
export function keyOfRow({ type, parents, identifier }: PendingRow): string {
  const path = parents.filter((parent) => parent.type !== "IPRuleSet" || parent.name !== "main");
  return `${type.toLowerCase()} ${path.map(({ name, index }) => name ?? index).join("/")} ${identifier.name ?? ""}`;
}

export function keysOfChange({ type, parent, name, from, properties }: Change): string[] {
  const oldName = properties.find((property) => property.name === "Name")?.from;
  const kind = type.toLowerCase();
  return [`${kind} ${parent} ${name ?? ""}`, `${kind} ${from?.parent ?? parent} ${oldName ?? name ?? ""}`];
}

/** The rows that none of the changes explains. One that cannot be taken apart counts as explained if it names a change. */
export function unexplainedRows(rows: string[], changes: Change[]): string[] {
  const keys = new Set(changes.flatMap(keysOfChange));
  return rows.filter((text) => {
    const row = parseRow(text);
    return row
      ? !keys.has(keyOfRow(row))
      : !changes.some(
          ({ type, name }) => name && text.toLowerCase().includes(` ${type.toLowerCase()} `) && text.includes(name),
        );
  });
}
