import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { differingProperties } from "../compare/match.ts";
import { Normaliser } from "../read/values.ts";
import { Equality } from "../tree/equality.ts";
import type { ObjectPath } from "../tree/path.ts";
import { type ConfigObject, type Configuration, cloneObject, ModelError } from "../tree/tree.ts";
import { Locator, mayBeName } from "./elsewhere.ts";
import { NewNames } from "./new-names.ts";
import { type EditNotes, type Mention, ScriptEditor, type SecretClash } from "./script-editor.ts";
import { conflictsBetween } from "./twin.ts";

export interface PlanOptions {
  alsoSecret?: (property: string) => boolean;
  /** The value of a secret reference. */
  resolve?: (reference: string) => string | undefined;
  /** References to keys that are being replaced. An `add` writes them even where its object has a key. */
  rotated?: string[];
  /** References to keys that were given to this firewall. An `add` writes them again where it masks what it has. */
  given?: string[];
}

export interface Planned {
  after: Configuration;
  /** Lines that delete or rename something that exists nowhere. */
  absent: number[];
  /** It knows an object by its number alone, so a second run could hit another. */
  isPositional: boolean;
  /** Lines that edit or delete an object by a bare number, although it has a name. */
  byBareNumber: { line: number; path: ObjectPath }[];
  /** The objects that it deletes and knows by their number alone. */
  deletedByNumber: ObjectPath[];
  /** Existing secrets that were left alone although an `add` gives another, or one that cannot be compared. */
  kept: EditNotes["kept"];
}

export function copyOf(configuration: Configuration): Configuration {
  return { ...configuration, root: cloneObject(configuration.root) };
}

function isUnchanged(before: ConfigObject, after: ConfigObject | undefined, equality: Equality): boolean {
  return (
    before.disabled === after?.disabled &&
    differingProperties(before, after, equality).length === 0 &&
    before.children.length === after.children.length &&
    before.children.every((child, at) => isUnchanged(child, after.children[at], equality))
  );
}

/** Maps each object to its copy, before the copy is edited. */
export function copiesOf(
  copy: ConfigObject,
  original: ConfigObject,
  copies: Map<ConfigObject, ConfigObject>,
): typeof copies {
  copies.set(original, copy);
  for (const [at, child] of copy.children.entries()) copiesOf(child, original.children[at] as ConfigObject, copies);
  return copies;
}

/** The configuration that a script would leave. What already holds changes nothing. Throws `ModelError`. */
export function planScript(before: Configuration, lines: ScriptLine[], options: PlanOptions = {}): Planned {
  const { alsoSecret, resolve = (): undefined => undefined, rotated = [], given = [] } = options;
  const after = copyOf(before);
  const copies = copiesOf(after.root, before.root, new Map());
  const settle: SecretClash = (secret, there) => {
    const typed = secret.reference ?? secret.reveal();
    if (rotated.includes(typed) || (there.isWithheld && given.includes(typed))) return "replace";
    return there.isWithheld || typed.startsWith("{{random:") ? "keep" : "refuse";
  };
  const equality = new Equality(before);
  const editor = new ScriptEditor(after, new Normaliser(alsoSecret, resolve), new NewNames(lines), settle, equality);
  const { added, removed, readded, absent, standIns, presumed, positional, kept, orders } = editor.notes;

  // Messages name objects where they are on the firewall, not where the script has moved them.
  let locator: Locator | undefined;
  const find = (): Locator => {
    locator ??= new Locator(before);
    return locator;
  };
  const notThere = ({ line, type, identifier }: Mention, [meant] = find().lookalikes(type, identifier)): ModelError => {
    const hint = meant ? find().describe(meant, type) : "Check the name and the context.";
    return new ModelError(`There is no ${type} "${identifier}" here. ${hint}`, line);
  };
  const refuseStandIns = (): void => {
    for (const [standIn, mention] of standIns) if (!removed.has(standIn)) throw notThere(mention);
  };

  try {
    for (const line of lines) editor.apply(line);
  } finally {
    // An object that is not there is the cause of whatever went wrong after it.
    refuseStandIns();
  }
  for (const order of orders.values()) {
    const { line, type, place } = order.finish() ?? {};
    if (line)
      throw new ModelError(`That ${type} exists, at another place: ${place}. Move it with set and Index.`, line);
  }
  editor.finish();
  for (const mention of absent) {
    const meant = find()
      .lookalikes(mention.type, mention.identifier)
      .filter((original) => {
        const copy = copies.get(original) as ConfigObject;
        return (
          !removed.has(copy) &&
          !added.has(copy) &&
          !presumed.has(copy) &&
          copy.properties.Name === original.properties.Name
        );
      });
    if (meant.length > 0 || !mayBeName(mention.identifier)) throw notThere(mention, meant);
  }
  for (const [object, { original, order, ...mention }] of presumed) {
    if (removed.has(object) || order.hasMoved(object) || !isUnchanged(original, object, equality))
      throw notThere(mention);
  }
  for (const { line, object, original } of readded) {
    const other = conflictsBetween(original, object, equality);
    if (other.length > 0)
      throw new ModelError(
        `That ${object.type} exists, with another ${other.join(", ")}. Use set, or another name.`,
        line,
      );
  }
  const originals = new Map(positional.length > 0 ? [...copies].map(([original, copy]) => [copy, original]) : []);
  const pathOf = (copy: ConfigObject): ObjectPath[] =>
    [originals.get(copy)].flatMap((original) => (original ? [find().pathOf(original)] : []));
  return {
    after,
    absent: [...new Set(absent.map(({ line }) => line))],
    isPositional: positional.length > 0,
    byBareNumber: positional.flatMap(({ line, object, isBareEdit }) =>
      isBareEdit ? pathOf(object).map((path) => ({ line, path })) : [],
    ),
    deletedByNumber: positional.flatMap(({ object }) => (removed.has(object) ? pathOf(object) : [])),
    kept,
  };
}
