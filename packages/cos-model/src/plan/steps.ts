import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import { differingProperties, type Pair, pairChildren } from "../compare/match.ts";
import { repeatedSecretsHider } from "../compare/repeated-secrets.ts";
import { Editor } from "../read/editor.ts";
import { Normaliser } from "../read/values.ts";
import { hasUnknownDefault } from "../schema/defaults.ts";
import { isNote, isRuleEntry, namingOf, propertyOf, typeOf } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { formatPath, type ObjectPath, stepOf } from "../tree/path.ts";
import { type ConfigObject, type Configuration, nameOf, Secret, type Value } from "../tree/tree.ts";
import { isDefaultUnsure, type Omission } from "./defaults.ts";
import { copyOf } from "./script.ts";

/** One command, and the `cc` steps from the root to where it runs. */
export interface Step {
  context: string[];
  /** Without its secrets. */
  shown: string;
  /** A `Secret` if the command holds one. */
  command: Value;
}

/** Something that the CLI cannot do: add or delete an object, or write one of its properties. */
export interface Obstacle {
  path: ObjectPath;
  property?: string;
  /** The file holds stars or a hash in place of the secret. */
  isMasked?: boolean;
  /** It should go back to its default, and nobody knows what that is. */
  lacksDefault?: true;
  /** It is only text for people, such as a comment's line break. */
  minor: boolean;
}

export interface Steps {
  steps: Step[];
  obstacles: Obstacle[];
  /** The value of each secret reference in the commands. */
  references: Map<string, Secret>;
  /** Secrets that the steps write into comments, where nothing marks them as such. */
  repeatedSecrets: Set<Secret>;
  /** What should go back to a default that only the firewall can tell. The paths are the target's. */
  unsureDefaults: Omission[];
}

export interface StepOptions {
  /** The target is a file of the firewall's own, so what it leaves out is at its default, and not to be emptied. */
  isUndo?: boolean;
}

const MINOR_PROPERTIES = new Set(["CommentGroup", "Comments", "readOnly", "Inherited"]);
const UNTYPEABLE_NAME = /[^\w.]/;
const UNTYPEABLE = /[\p{Cc}\p{Cs}\u2028\u2029]/u;

/** Whether commands could write all of its texts and secrets again, once it is deleted. */
export function canBeRetyped({ properties }: ConfigObject): boolean {
  return Object.entries(properties).every(
    ([property, value]) =>
      !UNTYPEABLE_NAME.test(property) &&
      (value instanceof Secret ? !value.isWithheld && !UNTYPEABLE.test(value.reveal()) : !UNTYPEABLE.test(value)),
  );
}

/** Where the objects of one list are: for commands, and for messages. */
interface Parent {
  context: string[];
  path: ObjectPath;
}

function pathOf({ before, after, beforeIndex, afterIndex }: Pair, { path }: Parent): ObjectPath {
  return [...path, stepOf((after ?? before) as ConfigObject, afterIndex ?? beforeIndex)];
}

/** A masked secret is taken to be the one that is there, unless that one is known to have been typed since. */
function namesToWrite(before: ConfigObject, after: ConfigObject, equality: Equality): string[] {
  const names = differingProperties(before, after, equality);
  for (const name in before.properties) {
    const [there, wanted] = [before.properties[name], after.properties[name]];
    if (
      there instanceof Secret &&
      there.isTyped &&
      wanted instanceof Secret &&
      wanted.isWithheld &&
      !wanted.equals(there)
    )
      names.push(name);
  }
  return names;
}

class Writer implements Steps {
  readonly steps: Step[] = [];
  readonly obstacles: Steps["obstacles"] = [];
  readonly references: Steps["references"] = new Map();
  readonly repeatedSecrets: Set<Secret> = new Set();
  readonly unsureDefaults: Omission[] = [];
  readonly #equality: Equality;
  readonly #version: string | undefined;
  readonly #isUndo: boolean;
  readonly #rulesContext: string[];
  readonly #hide: (comment: string) => string;

  constructor(current: Configuration, target: Configuration, { isUndo = false }: StepOptions) {
    this.#equality = new Equality(current, target);
    this.#version = target.schemaVersion ?? current.schemaVersion;
    this.#isUndo = isUndo;
    this.#rulesContext = current.rulesAt === "rule-set" ? ["IPRuleSet main"] : [];
    this.#hide = repeatedSecretsHider([current, target], (secret) => this.repeatedSecrets.add(secret));
  }

  /** Deletions come last, from the bottom up, so the numbers are right whether they shift at once or at the commit. */
  writeChildren(before: ConfigObject | undefined, after: ConfigObject, parent: Parent): void {
    const deletions: (() => void)[] = [];
    for (const pairs of pairChildren(before, after, this.#equality)) {
      const type = (pairs[0]?.after ?? pairs[0]?.before)?.type ?? "";
      const isMainRule = parent.context.length === 0 && isRuleEntry(type);
      deletions.unshift(this.#writeList(pairs, isMainRule ? { ...parent, context: this.#rulesContext } : parent));
    }
    for (const write of deletions) write();
  }

  #writeList(pairs: Pair[], parent: Parent): () => void {
    const list = pairs.filter(({ before }) => before).sort((a, b) => (a.beforeIndex ?? 0) - (b.beforeIndex ?? 0));
    const namesakes = Map.groupBy(
      pairs.flatMap(({ before, after }) => [...new Set([before, after].map((each) => each && nameOf(each)))]),
      (name) => name,
    );
    const identify = (pair: Pair, object: ConfigObject): string => {
      const [name, naming] = [nameOf(object), namingOf(object)];
      if (naming === "singleton") return object.type;
      const isSure =
        naming === "named" || (name && /^\D/.test(name) && !UNTYPEABLE.test(name) && namesakes.get(name)?.length === 1);
      return `${object.type} ${isSure ? quote(name ?? "") : list.lastIndexOf(pair) + 1}`;
    };
    const inside = (pair: Pair, object: ConfigObject): Parent => ({
      context: [...parent.context, identify(pair, object)],
      path: pathOf(pair, parent),
    });

    for (const pair of pairs) {
      const { before, after } = pair;
      if (!before || !after) continue;
      if (before.children.length + after.children.length > 0) this.writeChildren(before, after, inside(pair, before));
      const flags = before.disabled === after.disabled ? [] : [after.disabled ? "-disable" : "-enable"];
      const names = namesToWrite(before, after, this.#equality);
      const values = names.length > 0 ? this.#writable(after, names, pathOf(pair, parent)) : [];
      if (values.length + flags.length > 0) this.#write(parent, `set ${identify(pair, before)}`, after, values, flags);
    }
    let previous: Pair | undefined;
    for (const pair of pairs) {
      const { before, after, moved, afterIndex } = pair;
      if (!after || (!before && !this.#canAddOrDelete(after, pathOf(pair, parent)))) continue;
      if (moved || !before) {
        const subject = before && identify(pair, after);
        if (before) list.splice(list.lastIndexOf(pair), 1);
        const index = afterIndex ? (previous ? list.lastIndexOf(previous) + 1 : 0) : list.length;
        const position = before || index < list.length ? [`Index=${index + 1}`] : [];
        list.splice(index, 0, pair);
        if (subject) this.#write(parent, `set ${subject}`, after, [], position);
        else this.#add(after, parent, pathOf(pair, parent), position);
        if (!before && after.children.length > 0) this.writeChildren(undefined, after, inside(pair, after));
      }
      previous = pair;
    }
    return (): void => {
      for (const pair of list.toReversed()) {
        const { before, after } = pair;
        if (before && !after && this.#canAddOrDelete(before, pathOf(pair, parent)))
          this.#write(parent, `delete ${identify(pair, before)}`, before, [], []);
      }
    };
  }

  #add(object: ConfigObject, parent: Parent, path: ObjectPath, position: string[]): void {
    const naming = namingOf(object);
    const given = new Set([...Object.keys(object.properties), ...this.#equality.shiftedDefaults(object.type)]);
    const names = [...given].filter((name) => naming !== "named" || name !== "Name");
    const head = `${naming === "singleton" ? "set" : "add"} ${object.type}${naming === "named" ? ` ${quote(nameOf(object) ?? "")}` : ""}`;
    this.#write(parent, head, object, this.#writable(object, names, path), [
      ...position,
      ...(object.disabled ? ["-disable"] : []),
    ]);
  }

  #canAddOrDelete(object: ConfigObject, path: ObjectPath): boolean {
    const minor = typeOf(object.type).role === "note";
    const isFixed = typeOf(object.type).isFixed || UNTYPEABLE.test(nameOf(object) ?? "");
    if (isFixed) this.obstacles.push({ path, minor });
    return !isFixed;
  }

  #writable(object: ConfigObject, names: string[], path: ObjectPath): string[] {
    return names.filter((property) => {
      const value = object.properties[property] ?? "";
      const isMasked = value instanceof Secret && value.isWithheld;
      const isFixed =
        propertyOf(object.type, property).isFixed ||
        UNTYPEABLE_NAME.test(property) ||
        UNTYPEABLE.test(value instanceof Secret ? value.reveal() : value);
      if (isMasked || isFixed) this.obstacles.push({ path, property, isMasked, minor: MINOR_PROPERTIES.has(property) });
      return !isMasked && !isFixed && (property in object.properties || this.#canReset(object, property, path));
    });
  }

  #canReset({ type }: ConfigObject, property: string, path: ObjectPath): boolean {
    if (isDefaultUnsure(type, property, this.#version)) this.unsureDefaults.push({ path, property });
    const isKnown = this.#equality.defaultOf(type, property) !== undefined;
    if (isKnown || !this.#isUndo || !hasUnknownDefault(type, property)) return true;
    this.obstacles.push({ path, property, lacksDefault: true, minor: false });
    return false;
  }

  /** `-force` allows a reference to an object that a later step makes. `show -errors` is read afterwards. */
  #write({ context }: Parent, head: string, object: ConfigObject, names: string[], flags: string[]): void {
    // There is no way back to a default but to set its value.
    const values = names.map(
      (name) => [name, object.properties[name] ?? this.#equality.defaultOf(object.type, name) ?? ""] as const,
    );
    const line = (text: (value: Value, name: string) => string): string =>
      [head, ...values.map(([name, value]) => `${name}=${text(value, name)}`), ...flags, "-force"].join(" ");
    const shown = line((value, name) =>
      value instanceof Secret ? String(value) : quote(isNote(object.type, name) ? this.#hide(value) : value),
    );
    const wire = line((value) => {
      if (!(value instanceof Secret)) return quote(value);
      if (value.reference) this.references.set(value.reference, value);
      return value.reference ?? quote(value.reveal());
    });
    const command = wire === shown ? shown : new Secret(wire);
    this.steps.push({ context, shown, command });
  }
}

/** The commands that take a firewall from one configuration to another. A secret is written only if it differs. */
export function stepsBetween(current: Configuration, target: Configuration, options: StepOptions = {}): Steps {
  const writer = new Writer(current, target, options);
  writer.writeChildren(current.root, target.root, { context: [], path: [] });
  const { steps, obstacles, references, repeatedSecrets, unsureDefaults } = writer;
  return { steps, obstacles, references, repeatedSecrets, unsureDefaults };
}

/** Steps as the lines of a script that starts at the root. */
export function scriptOf(steps: Step[], text: (step: Step) => string): string[] {
  let here: string[] = [];
  return steps.flatMap((step) => {
    const isBelow = here.every((each, depth) => each === step.context[depth]);
    const way = [
      ...(isBelow ? [] : ["cc /"]),
      ...step.context.slice(isBelow ? here.length : 0).map((each) => `cc ${each}`),
    ];
    here = step.context;
    return [...way, text(step)];
  });
}

export function wireOf({ command }: Step): string {
  return command instanceof Secret ? command.reveal() : command;
}

/** The configuration that the steps would leave. It falls short of their target by the obstacles. */
export function afterSteps(
  current: Configuration,
  { steps, references }: Pick<Steps, "steps" | "references">,
  alsoSecret?: (property: string) => boolean,
): Configuration {
  const after = copyOf(current);
  const editor = new Editor(after, new Normaliser(alsoSecret, (typed) => references.get(typed)?.reveal()));
  for (const [at, command] of scriptOf(steps, wireOf).entries()) editor.apply({ number: at + 1, command });
  editor.finish();
  return after;
}

export function describeObstacle({ path, property, isMasked, lacksDefault }: Obstacle): string {
  if (!property) return `${formatPath(path)}: cannot be added or deleted through the CLI`;
  if (lacksDefault) return `${formatPath(path)}: the default of ${property} is not known, so set it yourself`;
  const why = isMasked ? "is masked in the backup, so it cannot be restored" : "cannot be written through the CLI";
  return `${formatPath(path)}: ${property} ${why}`;
}
