import type { SecretName } from "./names.ts";
import { after, anyOf, matchAt, matchesAt, sequence } from "./patterns.ts";

const COMPLAINT_WORD = anyOf("error", "warning", "failed", "cannot", "invalid", "wrong");
/** `Error: bad value for Password` */
const LATER_IN_COMPLAINT = after(/\b/, COMPLAINT_WORD, /\b[^\n]{1,100}/);
/** `hq_key` in `PSK hq_key: Type must be set`, but not the label `PSK key:` */
const NAME_OF_PSK_OBJECT = /(?<=\bPSK "?)(?!(?:key|(?:shared)?secret|pass[a-z]{1,6}):)/;
const SUBJECT_OF_COMPLAINT = new RegExp(anyOf(LATER_IN_COMPLAINT, NAME_OF_PSK_OBJECT), "iy");

const REASON_WORD = anyOf("is", "was", "has", "no", "not", "too", "must", "cannot", "should", "from");
const A_FEW_WORDS = /(?:[a-z]{1,20} ){0,6}/;
/** ` value is too short` */
const REASON = new RegExp(sequence(/[ \t]{0,8}/, A_FEW_WORDS, REASON_WORD, " "), "iy");

/** Whether a reason follows the name, as in `Error: bad value for Password: it is too short`. */
export function isExplained(text: string, name: SecretName, from: number): boolean {
  return matchesAt(REASON, text, from) && matchesAt(SUBJECT_OF_COMPLAINT, text, name.start);
}

/** After `Comments="old ` */
const IN_QUOTED_VALUE = /(?<=\w="[^"\n]{0,200})/y;
/** A quote that is not escaped, opens no other value, and has a space or the end of an XML tag after it. */
const CLOSING_QUOTE = /(?<![\\=])"(?:\s|\/?>|$)/;
const REST_OF_QUOTED_VALUE = new RegExp(sequence(/[^"\n]{0,512}/, `(?=${CLOSING_QUOTE.source})`), "y");

/** Where another property's value ends, if the name stands inside it, as in `Comments="old key: abc" Action=Allow`. */
export function enclosingEnd(text: string, name: SecretName): number | undefined {
  if (!matchesAt(IN_QUOTED_VALUE, text, name.start)) return undefined;
  const rest = matchAt(REST_OF_QUOTED_VALUE, text, name.end);
  return rest === undefined ? undefined : name.end + rest.length;
}

const PLACEHOLDER_WORD = anyOf(
  anyOf("empty", "none", "not set", "hidden"), // <empty>
  anyOf("string", "text", "value", "name", "integer", "number", "n", "hex", "hexadecimal", "ascii", "data"), // <String>
  anyOf("new", "old", "user", "shared", "pre-shared", "private"), // <new password>
  anyOf("password", "passphrase", "secret", "community", "key", "token", "psk", "pwd", "pin"), // <password>
);
/** `<hex key>`, also in brackets or at the end of a sentence. `<hunter2>` is a value. */
const HELP_PLACEHOLDER = new RegExp(sequence(/^\[?</, `(?:${PLACEHOLDER_WORD}[ _-]?){1,4}`, />[\].,;)]{0,3}$/), "i");

/** `{{random:site_b}}` names a secret and is none. It may end a sentence. */
const REFERENCE = /^\{\{(?:random|secret|env):[\w.-]{1,128}\}\}[.,;)]?$/;

const SWITCH_VERB = anyOf(
  anyOf("allow", "permit", "require", "force", "enable", "disable", "show", "hide", "check", "verify"),
  /use(?!r)/, // UsePassword, but not UserPassword
  /has(?!h)/, // HasKey, but not HashKey
  /is(?![ap])/, // IsSecret, but not ISAKMPKey or ISPPassword
  /send(?!er)/, // SendKey, but not SenderPassword
);
const SWITCH_NAME = new RegExp(`^${SWITCH_VERB}`);
const SWITCH_VALUES = new Set(["yes", "no", "true", "false", "on", "off", "enabled", "disabled"]);

/** Whether a value says nothing secret: unset, a help placeholder, a reference, or a switch such as `UseKey=Yes`. */
export function isHarmless({ word }: SecretName, value: string): boolean {
  if (value === "" || HELP_PLACEHOLDER.test(value) || REFERENCE.test(value)) return true;
  return SWITCH_NAME.test(word) && SWITCH_VALUES.has(value.toLowerCase());
}
