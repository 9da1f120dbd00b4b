import { quote } from "@pi-clavister/cos-cli-framing/syntax";
import { labelOf } from "../compare/describe.ts";
import { differingProperties, type Pair, pairChildren } from "../compare/match.ts";
import { Editor } from "../edit/editor.ts";
import { Normaliser } from "../read/values.ts";
import { isComment, repeatedSecretsHider } from "../repeated-secrets.ts";
import { namingOf, RULE_TYPES, textOf } from "../schema.ts";
import { type ConfigObject, type Configuration, nameOf, Secret, type Value } from "../tree.ts";
import { copyOf } from "./script.ts";

/** One command, and the `cc` steps from the root to where it runs. */
export interface Step {
  context: string[];
  /** Without its secrets. */
  shown: string;
  /** A `Secret` if the command holds one. */
  command: Value;
}

export interface Steps {
  steps: Step[];
  /** What the CLI cannot rebuild. `minor` is only text for people, such as a comment's line break. */
  obstacles: { text: string; minor: boolean }[];
  /** Secrets that the steps write into comments, where nothing marks them as such. */
  repeatedSecrets: Set<Secret>;
}

const FIXED_TYPES =
  /^(?:Ethernet|EthernetDevice|COMPortDevice|DefaultInterface|Certificate|SSHHostKey|SSH(?:Client|Public)Key)$/;
const FIXED_PROPERTIES = /^(?:CommentGroup|readOnly|Inherited|Text|CertificateData|PrivateKey)$|Exclu|[^\w.]/;
const MINOR_PROPERTIES = new Set(["CommentGroup", "Comments", "readOnly", "Inherited"]);
const UNTYPEABLE = /[\p{Cc}\p{Cs}\u2028\u2029]/u;

/** Where the objects of one list are: for commands, and for messages. */
interface Place {
  context: string[];
  parent: string;
}

class Writer implements Steps {
  readonly steps: Step[] = [];
  readonly obstacles: Steps["obstacles"] = [];
  readonly repeatedSecrets: Set<Secret> = new Set();
  readonly #rulesContext: string[];
  readonly #hide: (comment: string) => string;

  constructor(current: Configuration, target: Configuration) {
    this.#rulesContext = current.rulesAt === "rule-set" ? ["IPRuleSet main"] : [];
    this.#hide = repeatedSecretsHider([current, target], (secret) => this.repeatedSecrets.add(secret));
  }

  /** Deletions come last, from the bottom up, so the numbers are right whether they shift at once or at the commit. */
  writeChildren(before: ConfigObject | undefined, after: ConfigObject, place: Place): void {
    const deletions: (() => void)[] = [];
    for (const pairs of pairChildren(before, after)) {
      const type = (pairs[0]?.after ?? pairs[0]?.before)?.type ?? "";
      const isMainRule = place.context.length === 0 && RULE_TYPES.has(type);
      deletions.unshift(this.#writeList(pairs, isMainRule ? { ...place, context: this.#rulesContext } : place));
    }
    for (const write of deletions) write();
  }

  #writeList(pairs: Pair[], place: Place): () => void {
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
    const inside = (pair: Pair, object: ConfigObject): Place => ({
      context: [...place.context, identify(pair, object)],
      parent: [place.parent, nameOf(object) ?? pair.afterIndex].filter(Boolean).join("/"),
    });

    for (const pair of pairs) {
      const { before, after } = pair;
      if (!before || !after) continue;
      if (before.children.length + after.children.length > 0) this.writeChildren(before, after, inside(pair, before));
      const flags = before.disabled === after.disabled ? [] : [after.disabled ? "-disable" : "-enable"];
      const values = this.#writable(after, differingProperties(before, after), place);
      if (values.length + flags.length > 0) this.#write(place, `set ${identify(pair, before)}`, after, values, flags);
    }
    let previous: Pair | undefined;
    for (const pair of pairs) {
      const { before, after, moved, afterIndex } = pair;
      if (!after || (!before && !this.#canAddOrDelete(after, place))) continue;
      if (moved || !before) {
        const subject = before && identify(pair, after);
        if (before) list.splice(list.lastIndexOf(pair), 1);
        const index = afterIndex ? (previous ? list.lastIndexOf(previous) + 1 : 0) : list.length;
        const position = before || index < list.length ? [`Index=${index + 1}`] : [];
        list.splice(index, 0, pair);
        if (subject) this.#write(place, `set ${subject}`, after, [], position);
        else this.#add(after, place, position);
        if (!before && after.children.length > 0) this.writeChildren(undefined, after, inside(pair, after));
      }
      previous = pair;
    }
    return (): void => {
      for (const pair of list.toReversed()) {
        const { before, after } = pair;
        if (before && !after && this.#canAddOrDelete(before, place))
          this.#write(place, `delete ${identify(pair, before)}`, before, [], []);
      }
    };
  }

  #add(object: ConfigObject, place: Place, position: string[]): void {
    const naming = namingOf(object);
    const names = Object.keys(object.properties).filter((name) => naming !== "named" || name !== "Name");
    const head = `${naming === "singleton" ? "set" : "add"} ${object.type}${naming === "named" ? ` ${quote(nameOf(object) ?? "")}` : ""}`;
    this.#write(place, head, object, this.#writable(object, names, place), [
      ...position,
      ...(object.disabled ? ["-disable"] : []),
    ]);
  }

  #canAddOrDelete(object: ConfigObject, place: Place): boolean {
    const isFixed =
      FIXED_TYPES.test(object.type) || object.type === "CommentGroup" || UNTYPEABLE.test(nameOf(object) ?? "");
    if (isFixed)
      this.#obstacle(object, place, "cannot be added or deleted through the CLI", object.type === "CommentGroup");
    return !isFixed;
  }

  #writable(object: ConfigObject, names: string[], place: Place): string[] {
    return names.filter((name) => {
      const value = object.properties[name] ?? "";
      const isWithheld = value instanceof Secret && value.isWithheld;
      const isFixed = FIXED_PROPERTIES.test(name) || UNTYPEABLE.test(value instanceof Secret ? value.reveal() : value);
      if (isWithheld || isFixed) {
        const why = isWithheld
          ? "is masked in the file, so it cannot be restored"
          : "cannot be written through the CLI";
        this.#obstacle(object, place, `${name} ${why}`, MINOR_PROPERTIES.has(name));
      }
      return !isWithheld && !isFixed;
    });
  }

  #obstacle(object: ConfigObject, { parent }: Place, problem: string, minor: boolean): void {
    this.obstacles.push({
      text: `${labelOf({ type: object.type, name: nameOf(object) ?? null, parent })}: ${problem}`,
      minor,
    });
  }

  /** `-force` allows a reference to an object that a later step makes. `show -errors` is read afterwards. */
  #write({ context }: Place, head: string, object: ConfigObject, names: string[], flags: string[]): void {
    // There is no way back to a default but to set its value.
    const values = names.map((name) => [name, object.properties[name] ?? textOf(object, name) ?? ""] as const);
    const line = (text: (value: Value, name: string) => string): string =>
      [head, ...values.map(([name, value]) => `${name}=${text(value, name)}`), ...flags, "-force"].join(" ");
    const shown = line((value, name) =>
      value instanceof Secret ? String(value) : quote(isComment(name) ? this.#hide(value) : value),
    );
    const wire = line((value) => quote(value instanceof Secret ? value.reveal() : value));
    const command = wire === shown ? shown : new Secret(wire);
    this.steps.push({ context, shown, command });
  }
}

/** The commands that take a firewall from one configuration to another. A secret is written only if it differs. */
export function stepsBetween(current: Configuration, target: Configuration): Steps {
  const writer = new Writer(current, target);
  writer.writeChildren(current.root, target.root, { context: [], parent: "" });
  return { steps: writer.steps, obstacles: writer.obstacles, repeatedSecrets: writer.repeatedSecrets };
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
  steps: Step[],
  alsoSecret?: (property: string) => boolean,
): Configuration {
  const after = copyOf(current);
  const editor = new Editor(after, new Normaliser(alsoSecret), "read");
  for (const [at, command] of scriptOf(steps, wireOf).entries()) editor.apply({ number: at + 1, command });
  editor.finish();
  return after;
}
