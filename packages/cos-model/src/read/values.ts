import { mayBeSwitch } from "../schema/fallback.ts";
import { KNOWN_TYPES, propertiesOf, propertiesWhere, propertyOf } from "../schema/schema.ts";
import { Secret, type Value } from "../tree/tree.ts";

export const MAX_DEPTH = 32;

const SWITCHES = new Map([
  ["yes", "True"],
  ["true", "True"],
  ["no", "False"],
  ["false", "False"],
]);

const byLowerCase = (names: Iterable<string>): Map<string, string> =>
  new Map([...names].map((name) => [name.toLowerCase(), name]));
const TYPE_SPELLINGS = byLowerCase(KNOWN_TYPES);

const MIN_ABBREVIATION = 3;

type Role = "text" | "secret" | "switch-or-secret" | "references" | "keyword" | "other";

/** V8 keeps a longer substring as a view, which holds all the text around it in memory. */
function detached(text: string): string {
  return text.length < 13 ? text : JSON.parse(JSON.stringify(text));
}

/** Brings what XML and scripts write in different ways to one form, and finds the secrets. */
export class Normaliser {
  readonly #alsoSecret: (property: string) => boolean;
  readonly #resolve: ((typed: string) => string | undefined) | undefined;
  readonly #roles = new Map<string, Map<string, Role>>();
  readonly #spellings = new Map<string, Map<string, string>>();

  /** `resolve` is given for text that was typed, not read from a firewall. It has the values of secret references. */
  constructor(
    alsoSecret: (property: string) => boolean = (): boolean => false,
    resolve?: (typed: string) => string | undefined,
  ) {
    this.#resolve = resolve;
    this.#alsoSecret = alsoSecret;
  }

  /** Scripts in the field do not keep to one letter case. */
  typeName(typed: string): string {
    return TYPE_SPELLINGS.get(typed.toLowerCase()) ?? typed;
  }

  propertyName(type: string, typed: string): string {
    let spellings = this.#spellings.get(type);
    if (!spellings) {
      spellings = byLowerCase(propertiesOf(type).keys());
      this.#spellings.set(type, spellings);
    }
    return spellings.get(typed.toLowerCase()) ?? typed;
  }

  /** Undefined for an empty value. */
  value(type: string, property: string, written: string): Value | undefined {
    if (written === "" || written === "<empty>") return undefined;
    const text = detached(written);
    const role = this.#roleOf(type, property);
    if (role === "text") return text;
    if (role === "secret") return this.#secret(text);
    if (role === "switch-or-secret") return SWITCHES.get(text.toLowerCase()) ?? this.#secret(text);
    if (role === "keyword") {
      const choice = propertyOf(type, property).choices?.find((each) => each.toLowerCase() === text.toLowerCase());
      if (choice) return choice;
    }
    if (text.includes(","))
      return text
        .split(",")
        .map((item) => item.trim())
        .join(",");
    return (role === "other" && text.length <= 5 && SWITCHES.get(text.toLowerCase())) || text;
  }

  #secret(text: string): Secret {
    return this.#resolve ? new Secret(this.#resolve(text) ?? text, text) : new Secret(text);
  }

  #roleOf(type: string, property: string): Role {
    const roles = this.#roles.get(type) ?? new Map<string, Role>();
    const known = roles.get(property);
    if (known) return known;
    const role = this.#decideRole(type, property);
    this.#roles.set(type, roles.set(property, role));
    return role;
  }

  #decideRole(type: string, property: string): Role {
    const { value } = propertyOf(type, property);
    if (propertiesOf(type).has(property)) {
      if (value === "choice" || value === "keyword") return "keyword";
      return value === "text" || value === "secret" || value === "references" ? value : "other";
    }
    const abbreviates = (secret: string): boolean =>
      property.length >= MIN_ABBREVIATION && secret.toLowerCase().startsWith(property.toLowerCase());
    const secrets = propertiesWhere(type, (each) => each.value === "secret");
    if (value !== "secret" && !secrets.some(abbreviates) && !this.#alsoSecret(property)) return "other";
    return mayBeSwitch(property) ? "switch-or-secret" : "secret";
  }
}
