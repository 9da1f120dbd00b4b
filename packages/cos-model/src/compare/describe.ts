import { defaultOf } from "../schema/schema.ts";
import { formatPath, formatPlace } from "../tree/path.ts";
import type { Change, PropertyChange } from "./changes.ts";

const MARKS: Record<Change["kind"], string> = { added: "+", removed: "-", changed: "*", moved: ">" };
/** Up to this length, a list is shown whole on both sides. */
const SHORT_LIST = 60;

function shown(value: string | null): string {
  return value === null ? "<empty>" : /[\s"]/.test(value) ? JSON.stringify(value) : value;
}

function describeEdit({ name, from, to, secret }: PropertyChange): string {
  if (secret && from && to) return `${name}: [REDACTED, changed]`;
  if (from && to && name !== "Comments" && from.includes(",") && from.length > SHORT_LIST) {
    const [old, current] = [new Set(from.split(",")), new Set(to.split(","))];
    const edits = [
      ...[...current].filter((item) => !old.has(item)).map((item) => `+${item}`),
      ...[...old].filter((item) => !current.has(item)).map((item) => `-${item}`),
    ];
    return `${name}: ${edits.join(" ") || "in another order"}`;
  }
  return `${name}: ${shown(from)} → ${shown(to)}`;
}

/** An added rule shows its action even where that is the default. */
function impliedAction({ kind, type, properties }: Change): string[] {
  const action = kind === "added" && defaultOf(type, "Action");
  return action && !properties.some(({ name }) => name === "Action") ? [`Action=${action}`] : [];
}

/** One change as text: a line for the object, and one for each property that was edited. */
export function describeChange(change: Change): string {
  const { kind, from, properties } = change;
  const head = `${MARKS[kind]} ${formatPath(change.path)}`;
  if (kind === "added" || kind === "removed") {
    const values = properties.map(({ name, from, to }) => `${name}=${shown(to ?? from)}`);
    return [head, ...impliedAction(change), ...values].join(" ");
  }
  const origin = from ? `, moved from ${formatPlace(from.path)}` : "";
  return [head + origin, ...properties.map((property) => `    ${describeEdit(property)}`)].join("\n");
}
