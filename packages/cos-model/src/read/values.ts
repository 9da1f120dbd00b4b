import { definitionOf, TYPES } from "../schema.ts";
import { Secret, type Value } from "../tree.ts";

export const MAX_DEPTH = 32;

const FREE_TEXT = new Set(["Name", "Comments", "Description", "CommentGroup"]);
const SWITCHES = new Map([
  ["yes", "True"],
  ["true", "True"],
  ["no", "False"],
  ["false", "False"],
]);
/** For a property that the schema does not know. In doubt it is a secret. */
const SECRET_NAME =
  /(?:password|passwd|passphrase|secret|community|token|(?<!Public)Key|PIN|PSKAscii|PSKHex)(?:\.\d+)?$/i;

const byLowerCase = (names: string[]): Map<string, string> => new Map(names.map((name) => [name.toLowerCase(), name]));
const KEYWORD_PROPERTY = /Action$|^(?:Type|SATTranslate)$|Translation$/;
const KEYWORDS = byLowerCase(
  "Allow Deny Drop Reject NAT SAT SLB_SAT FwdFast Accept Expect None Auto TCP UDP TCPUDP ASCII HEX SingleIP OutgoingInterfaceIP UseInterfaceAddress DestinationIP SourceIP".split(
    " ",
  ),
);
const TYPE_SPELLINGS = byLowerCase(Object.keys(TYPES));

const MIN_ABBREVIATION = 3;

type Role = "text" | "secret" | "switch-or-secret" | "references" | "keyword" | "other";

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
      const { refers = {}, plain = {}, secrets = [] } = definitionOf(type) ?? {};
      spellings = byLowerCase(["Name", "Comments", "Index", ...Object.keys({ ...refers, ...plain }), ...secrets]);
      this.#spellings.set(type, spellings);
    }
    return spellings.get(typed.toLowerCase()) ?? typed;
  }

  /** Undefined for an empty value. */
  value(type: string, property: string, text: string): Value | undefined {
    if (text === "" || text === "<empty>") return undefined;
    const role = this.#roleOf(type, property);
    if (role === "text") return text;
    if (role === "secret") return this.#secret(text);
    if (role === "switch-or-secret") return SWITCHES.get(text.toLowerCase()) ?? this.#secret(text);
    if (role === "keyword") return KEYWORDS.get(text.toLowerCase()) ?? text;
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
    const { refers = {}, plain = {}, secrets = [] } = definitionOf(type) ?? {};
    if (FREE_TEXT.has(property)) return "text";
    if (Object.hasOwn(refers, property)) return "references";
    if (Object.hasOwn(plain, property) && KEYWORD_PROPERTY.test(property)) return "keyword";
    if (Object.hasOwn(plain, property)) return "other";
    const abbreviates = (secret: string): boolean =>
      property.length >= MIN_ABBREVIATION && secret.toLowerCase().startsWith(property.toLowerCase());
    if (!secrets.some(abbreviates) && !SECRET_NAME.test(property) && !this.#alsoSecret(property)) return "other";
    return /^(?:Allow|Enable|Use|Require)[A-Z]/.test(property) ? "switch-or-secret" : "secret";
  }
}
