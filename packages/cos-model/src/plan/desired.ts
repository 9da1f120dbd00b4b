// An export shows less than the configuration holds. So an edited one is compared with what the configuration would be
// exported as, and only the difference is applied. What an export masks or cannot hold is thereby left alone.
import { quote, type ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { exportLines, type Redact } from "../compare/export.ts";
import { differingProperties, type Pair, pairChildren, signatureOf } from "../compare/match.ts";
import { repeatedSecretsHider } from "../compare/repeated-secrets.ts";
import { restoreControls } from "../read/export-editor.ts";
import type { ExportFile } from "../read/export-frame.ts";
import { Normaliser } from "../read/values.ts";
import { ROOT_TYPE } from "../schema/definition.ts";
import { kindOf, namingOf } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { type ObjectPath, stepOf } from "../tree/path.ts";
import {
  type ConfigObject,
  type Configuration,
  cloneObject,
  createObject,
  nameOf,
  PLACEHOLDER,
  Secret,
  type Value,
} from "../tree/tree.ts";
import { DesiredEditor } from "./desired-editor.ts";
import { fitsMasked, unmask } from "./masked.ts";

const REFERENCE = /^\{\{(?:random|secret|env):.+\}\}$/;

/** A value of the file that cannot be written to a firewall. */
export interface HiddenValue {
  line: number;
  path: ObjectPath;
  property: string;
  /** A placeholder with nothing behind it, one in a text that was edited too much, or a secret in plain text. */
  why: "new" | "edited" | "literal";
}

export interface DesiredOptions {
  /** The value of a secret reference. */
  resolve?: (reference: string) => string | undefined;
  /** Whether a reference leaves a secret alone that is there already. */
  keeps?: (reference: string) => boolean;
}

export interface Desired {
  configuration: Configuration;
  hidden: HiddenValue[];
  /** The secrets that were left alone although the file gives a reference. */
  kept: { given: Secret; there: Secret }[];
}

interface Read {
  configuration: Configuration;
  lines: Map<ConfigObject, number>;
}

function holdsPlaceholder({ properties }: ConfigObject): boolean {
  return Object.values(properties).some((value) => String(value).includes(PLACEHOLDER));
}

/** A configuration beside its export. */
export class ExportView {
  readonly configuration: Configuration;
  readonly commands: string[];
  readonly #exported: ReadonlySet<string>;
  readonly #objects: (ConfigObject | undefined)[];
  readonly #redact: Redact;
  readonly #normaliser: Normaliser;

  constructor(configuration: Configuration, redact: Redact, alsoSecret?: (property: string) => boolean) {
    const lines = exportLines(configuration, redact);
    this.configuration = configuration;
    this.commands = lines.map(({ command }) => command);
    this.#exported = new Set(this.commands);
    this.#objects = lines.map(({ object }) => object);
    this.#redact = redact;
    this.#normaliser = new Normaliser(alsoSecret);
  }

  /** The lines that are not in this export. */
  editedLines({ lines }: ExportFile): ScriptLine[] {
    return lines.filter(({ command }) => !this.#exported.has(command));
  }

  /** The configuration that a file stands for, with this one's values behind its placeholders. Throws `ModelError`. */
  fill(file: ExportFile, options: DesiredOptions = {}): Desired {
    const own = this.#read(
      this.commands.map((command, at) => ({ command, number: at + 1 })),
      2,
    );
    const originals = new Map(
      [...own.lines].map(([object, line]) => [object, this.#objects[line - 1] as ConfigObject]),
    );
    const given = this.#read(file.lines, file.format);
    const hide = repeatedSecretsHider([this.configuration]);
    const show = (property: string, text: string): string =>
      this.#redact(`${property}=${quote(hide(text).replace(/[\p{Cc}\p{Cs}\u2028\u2029]/gu, " "))}`);
    const filler = new Filler(own.configuration, given, originals, { ...options, show, format: file.format });
    const { root } = this.configuration;
    const children = filler.children(own.configuration.root, given.configuration.root, root, []);
    const { hidden, kept } = filler;
    return { configuration: { ...this.configuration, root: { ...root, children } }, hidden, kept };
  }

  #read(lines: ScriptLine[], format: number): Read {
    const configuration = { ...this.configuration, root: createObject(ROOT_TYPE) };
    const editor = new DesiredEditor(configuration, this.#normaliser, format, this.#exported);
    for (const line of lines) editor.apply(line);
    editor.finish();
    return { configuration, lines: editor.lines };
  }
}

interface FillOptions extends DesiredOptions {
  format: number;
  /** A property's value as a plan would show it. */
  show(property: string, text: string): string;
}

/** Each object has three forms: `given` in the file, `shown` in the configuration's own export, and `original`. */
class Filler {
  readonly hidden: Desired["hidden"] = [];
  readonly kept: Desired["kept"] = [];
  readonly #lines: Read["lines"];
  readonly #originals: Map<ConfigObject, ConfigObject>;
  readonly #options: FillOptions;
  readonly #equality: Equality;
  readonly #pskNames: Set<string | undefined>;
  /** By signature, so that a line can move to another folder with its placeholders. */
  readonly #movable: Map<string, ConfigObject[]>;

  constructor(own: Configuration, given: Read, originals: Map<ConfigObject, ConfigObject>, options: FillOptions) {
    this.#lines = given.lines;
    this.#originals = originals;
    this.#options = options;
    this.#equality = new Equality(own, given.configuration);
    this.#pskNames = new Set([...given.lines.keys()].filter(({ type }) => kindOf(type) === "psk").map(nameOf));
    const masksText = ({ properties }: ConfigObject): boolean =>
      Object.values(properties).some((value) => typeof value === "string" && value.includes(PLACEHOLDER));
    this.#movable = Map.groupBy([...originals.keys()].filter(masksText), (object) => signatureOf(object));
  }

  children(
    shown: ConfigObject | undefined,
    given: ConfigObject,
    original: ConfigObject | undefined,
    path: ObjectPath,
  ): ConfigObject[] {
    const filled = pairChildren(shown, given, this.#equality).flatMap((pairs) => {
      const removed = pairs.flatMap(({ before, after }) => (before && !after ? before : []));
      return pairs.flatMap(({ before, after, afterIndex }: Pair) => {
        if (!after) return [];
        const counterpart = before ?? this.#takeNamesake(after, removed) ?? this.#findMoved(after);
        return this.#object(counterpart, after, [...path, stepOf(after, afterIndex)]);
      });
    });
    const exported = new Set(shown?.children.map((child) => this.#originals.get(child)));
    return [...filled, ...(original?.children.filter((child) => !exported.has(child)).map(cloneObject) ?? [])];
  }

  /** A name that equals a password is masked only by a process that knows the password. */
  #takeNamesake(given: ConfigObject, removed: ConfigObject[]): ConfigObject | undefined {
    const name = nameOf(given);
    if (name === undefined) return undefined;
    const [only, another] = removed.filter(
      (shown) => shown.type === given.type && fitsMasked(name, nameOf(this.#originals.get(shown) ?? shown) ?? ""),
    );
    return only && !another ? removed.splice(removed.indexOf(only), 1)[0] : undefined;
  }

  #findMoved(given: ConfigObject): ConfigObject | undefined {
    const [only, another] = (holdsPlaceholder(given) && this.#movable.get(signatureOf(given))) || [];
    return another ? undefined : only;
  }

  #object(shown: ConfigObject | undefined, given: ConfigObject, path: ObjectPath): ConfigObject[] {
    const original = shown && this.#originals.get(shown);
    const properties = { ...original?.properties };
    const secrets = Object.keys(given.properties).filter((name) => given.properties[name] instanceof Secret);
    const edited =
      shown && original ? differingProperties(shown, given, this.#equality) : Object.keys(given.properties);
    for (const property of new Set([...edited, ...secrets])) {
      const [value, there] = [given.properties[property], original?.properties[property]];
      const refuse = (why: HiddenValue["why"]): void =>
        void this.hidden.push({ line: this.#lines.get(given) ?? 0, path, property, why });
      if (value === undefined) delete properties[property];
      else if (value instanceof Secret) properties[property] = this.#secret(value.reveal(), there, refuse);
      else properties[property] = this.#text(property, value, shown?.properties[property], there, refuse);
    }
    const children = this.children(shown, given, original, path);
    const isAbsent = namingOf(given) === "singleton" && !original && !this.#lines.has(given);
    return isAbsent ? [] : [{ type: original?.type ?? given.type, properties, disabled: given.disabled, children }];
  }

  #secret(typed: string, there: Value | undefined, refuse: (why: HiddenValue["why"]) => void): Value {
    const { resolve, keeps } = this.#options;
    if (typed === PLACEHOLDER && there !== undefined) return there;
    if (!REFERENCE.test(typed) && !this.#pskNames.has(typed)) {
      refuse(typed !== PLACEHOLDER ? "literal" : "new");
      return there ?? new Secret(PLACEHOLDER);
    }
    const given = new Secret(resolve?.(typed) ?? typed, typed);
    if (!(there instanceof Secret)) return given;
    if (there.equals(given)) return there;
    if (!keeps?.(typed)) return given;
    this.kept.push({ given, there });
    return there;
  }

  #text(
    property: string,
    text: string,
    shown: Value | undefined,
    there: Value | undefined,
    refuse: (why: HiddenValue["why"]) => void,
  ): Value {
    const { format, show } = this.#options;
    // Format 1 spelt a line break and the text `&#10;` alike.
    if (format === 1 && typeof there === "string" && fitsMasked(text, restoreControls(there)) && there.includes("&#"))
      return there;
    // This also catches one that an edit has broken.
    if (!/\[REDAC|DACTED\]/i.test(text)) return text;
    const value =
      typeof there === "string" && text.includes(PLACEHOLDER)
        ? unmask(text, String(shown), there, (restored) => show(property, restored))
        : undefined;
    if (value === undefined) refuse(there === undefined ? "new" : "edited");
    return value ?? text;
  }
}
