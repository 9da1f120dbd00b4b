export const PLACEHOLDER = "[REDACTED]";

/** Stars, a dummy or a hash. */
const STAND_IN =
  /^(?:\*+|•+|x{6,}|<?(?:hidden|masked|removed|anonymi[sz]ed|anonymous)>?|\[REDACTED\]|\$\w+\$\S{20,}|\{\w+\}\S{20,})$/i;

/** A password or key. It can be compared, and prints as a placeholder in every way. */
export class Secret {
  readonly #value: string;
  readonly #typedAs: string | undefined;

  /** `typedAs` is what a script has for it: the value itself, or a reference such as `{{env:KEY}}`. */
  constructor(value: string, typedAs?: string) {
    this.#value = value;
    this.#typedAs = typedAs;
  }

  /** A script gave it, so it is the real value whatever it looks like. */
  get isTyped(): boolean {
    return this.#typedAs !== undefined;
  }

  /** The reference that stands for it in a script. */
  get reference(): string | undefined {
    return this.#typedAs === this.#value ? undefined : this.#typedAs;
  }

  /** The file holds something else in place of the value. */
  get isWithheld(): boolean {
    return !this.isTyped && STAND_IN.test(this.#value);
  }

  equals(other: unknown): boolean {
    return other instanceof Secret && other.#value === this.#value;
  }

  /** Only for writing it back to a firewall. */
  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return PLACEHOLDER;
  }

  toJSON(): string {
    return PLACEHOLDER;
  }
}

export type Value = string | Secret;

/**
 * One object, the same from XML or from a script: switches are `True` or `False`, list items are joined by a bare comma,
 * and an empty property is left out. Its name is the property `Name`.
 */
export interface ConfigObject {
  type: string;
  properties: Record<string, Value>;
  disabled: boolean;
  /** In the file's order, which is the order of rules. */
  children: ConfigObject[];
  /** Only in a pending configuration: the committed name of an object that was renamed, or "" if it had none. */
  formerName?: string;
}

/** Who saved the configuration last, and when. It is never a difference. */
export type SaveStamps = Partial<
  Record<"LocalCfgVersion" | "ConfigUser" | "ConfigSession" | "ConfigIP" | "ConfigDate", string>
>;

/** By `Type.Property`. "" for one that stays unset. */
export type Defaults = ReadonlyMap<string, string>;

export interface Configuration {
  /** The rules of `main` are its children, wherever the file had them. */
  root: ConfigObject;
  /** A script may leave out predefined objects, interfaces and the exclusions of groups. */
  source: "xml" | "script";
  /** Where this firewall's CLI takes the rules of `main`: at the root, or in `IPRuleSet main`. */
  rulesAt: "root" | "rule-set";
  schemaVersion?: string;
  stamps: SaveStamps;
  /** Those that were read from its firewall. They come before the schema's. */
  defaults?: Defaults;
}

/** A file that cannot be read as a configuration. The message names the place, and never quotes a value. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  /** The message without its line. */
  readonly problem: string;
  readonly line: number | undefined;

  constructor(problem: string, line?: number) {
    super(line === undefined ? problem : `Line ${line}: ${problem}`);
    this.problem = problem;
    this.line = line;
  }
}

export function createObject(type: string, properties: Record<string, Value> = {}): ConfigObject {
  return { type, properties, disabled: false, children: [] };
}

export function nameOf({ properties: { Name } }: ConfigObject): string | undefined {
  return typeof Name === "string" ? Name : undefined;
}

export function sameValue(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (a instanceof Secret && a.equals(b));
}

export function cloneObject({ type, properties, disabled, children, formerName }: ConfigObject): ConfigObject {
  const clone = { type, properties: { ...properties }, disabled, children: children.map(cloneObject) };
  return formerName === undefined ? clone : { ...clone, formerName };
}

export function hasWithheldSecret({ properties, children }: ConfigObject): boolean {
  return (
    Object.values(properties).some((value) => value instanceof Secret && value.isWithheld) ||
    children.some(hasWithheldSecret)
  );
}
