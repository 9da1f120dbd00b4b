import { isNote } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { type ObjectPath, stepOf } from "../tree/path.ts";
import { type ConfigObject, type Configuration, Secret } from "../tree/tree.ts";
import { differingProperties, type Pair, pairChildren, signatureOf } from "./match.ts";
import { repeatedSecretsHider } from "./repeated-secrets.ts";

/** A side is null where the property is not set. A secret's sides are placeholders. */
export interface PropertyChange {
  name: string;
  from: string | null;
  to: string | null;
  secret?: true;
}

export interface Change {
  kind: "added" | "removed" | "changed" | "moved";
  /** For a removed object, where it was. `type`, `name`, `parent` and `index` are its parts, for a simple filter. */
  path: ObjectPath;
  type: string;
  /** Null for a singleton, and for a rule or route without one. */
  name: string | null;
  /** The names of the objects that hold it, joined by slashes. Empty at the root. */
  parent: string;
  /** The place of a rule or route, from 1. For a removed one it is the old place. */
  index?: number;
  /** Where a moved one was. */
  from?: { path: ObjectPath; parent: string; index?: number };
  /** Being disabled is the property `Disabled`. */
  properties: PropertyChange[];
}

interface Comparison extends CompareOptions {
  equality: Equality;
}

function describeProperty(name: string, { before, after }: Pair, equality: Equality): PropertyChange {
  const from = (before && equality.textOf(before, name, "before")) ?? null;
  const to = (after && equality.textOf(after, name, "after")) ?? null;
  const isSecret = [before, after].some((object) => object?.properties[name] instanceof Secret);
  return isSecret ? { name, from, to, secret: true } : { name, from, to };
}

function propertyChanges({ before, after }: Pair, { ofFiles, equality }: Comparison): PropertyChange[] {
  const wasWithheld = (name: string): boolean => {
    const old = before?.properties[name];
    return old instanceof Secret && old.isWithheld && after?.properties[name] instanceof Secret;
  };
  const names =
    before && after
      ? differingProperties(before, after, equality).filter((name) => !(ofFiles && wasWithheld(name)))
      : Object.keys((before ?? after)?.properties ?? {}).filter((name) => name !== "Name");
  const changes = names.map((name) => describeProperty(name, { before, after }, equality));
  if ((before?.disabled ?? false) === (after?.disabled ?? false)) return changes;
  const side = (object: ConfigObject | undefined): string | null =>
    object ? (object.disabled ? "True" : "False") : null;
  return [...changes, { name: "Disabled", from: side(before), to: side(after) }];
}

/** The paths of one object in the two configurations. */
interface Paths {
  old: ObjectPath;
  current: ObjectPath;
}

function parentOf(path: ObjectPath): string {
  return path
    .slice(0, -1)
    .map(({ name, index, type }) => name ?? index ?? type)
    .join("/");
}

function collect(parent: Pair, paths: Paths, found: Map<Change, ConfigObject>, options: Comparison): void {
  for (const pair of pairChildren(parent.before, parent.after, options.equality).flat()) {
    const { before, after, beforeIndex, afterIndex, moved } = pair;
    const properties = propertyChanges(pair, options);
    const kind = !before ? "added" : !after ? "removed" : moved ? "moved" : "changed";
    const isChanged = kind !== "changed" || properties.length > 0;
    const hasChildren = Boolean(before?.children.length || after?.children.length);
    if (!isChanged && !hasChildren) continue;
    const object = (after ?? before) as ConfigObject;
    const step = stepOf(object, afterIndex ?? beforeIndex);
    // A spread would leave room for 16 more steps in each path.
    const old = paths.old.concat(stepOf(before ?? object, beforeIndex));
    const path = after ? paths.current.concat(step) : old;
    if (isChanged) {
      const { type, name = null, index } = step;
      const holder = parentOf(path);
      const change: Change = index
        ? { kind, path, type, name, parent: holder, index, properties }
        : { kind, path, type, name, parent: holder, properties };
      if (moved) change.from = { path: old, parent: holder, index: beforeIndex };
      found.set(change, object);
    }
    if (hasChildren) collect(pair, { old, current: path }, found, options);
  }
}

/** An object that left one folder and appears unchanged in another is one move. */
function joinMoves(found: Map<Change, ConfigObject>, equality: Equality): Change[] {
  const isMovable = ({ properties }: Change): boolean => properties.every(({ secret }) => !secret);
  const removed = [...found].filter(([change]) => change.kind === "removed" && isMovable(change));
  if (removed.length === 0) return [...found.keys()];
  const bySignature = Map.groupBy(removed, ([, object]) => signatureOf(object, undefined, equality));
  const joined = new Set<Change>();
  const changes = [...found].map(([change, object]): Change => {
    const [origin] =
      (change.kind === "added" && bySignature.get(signatureOf(object, undefined, equality))?.pop()) || [];
    if (!origin) return change;
    joined.add(origin);
    return {
      ...change,
      kind: "moved",
      from: { path: origin.path, parent: origin.parent, index: origin.index },
      properties: [],
    };
  });
  return changes.filter((change) => !joined.has(change));
}

export interface CompareOptions {
  /** Both are files, so a secret that either withholds cannot be compared. In a plan, a new value for one is a change. */
  ofFiles?: boolean;
}

/** What was added, removed, changed and moved. Another spelling of a value is no change, and nor is a default that is spelt out. */
export function compareConfigurations(
  before: Configuration,
  after: Configuration,
  options: CompareOptions = {},
): Change[] {
  const found = new Map<Change, ConfigObject>();
  const equality = new Equality(before, after);
  collect({ before: before.root, after: after.root }, { old: [], current: [] }, found, { ...options, equality });
  const changes = joinMoves(found, equality);
  const hide = repeatedSecretsHider([before, after]);
  for (const comment of changes.flatMap(({ type, properties }) =>
    properties.filter(({ name }) => isNote(type, name)),
  )) {
    comment.from &&= hide(comment.from);
    comment.to &&= hide(comment.to);
  }
  return changes;
}
