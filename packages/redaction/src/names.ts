import { matchAt, type Span } from "./text.ts";

/** A word that names a secret. */
export interface SecretName extends Span {
  /** In lower case, without an option's dashes. */
  word: string;
  /** It names a parameter in a URL's query. */
  inQuery: boolean;
}

// A name counts by how it ends, which leaves out MinPasswordLength, AESKeySize, SSHKeys and a bare PSK.
const ENDING =
  /(?:pass(?:word|wd|phrase|code|(?<=(?:auth|priv|user|admin|_)pass))|secret|community(?:name)?|token|key|psk(?=[_-]?(?:ascii|hex|data|string|value))|pwd(?<=\wpwd)|wpa2?[_-]?psk|pin(?<=(?<![a-z])(?:sim)?pin)(?:code)?)(?:[_-]?(?:ascii|hex|hash|data|string|value|text|confirm|old|new|\d\d?)| (?:data|string|material))?(?![\w-])/;
const IKE_KEY = /(?:key(?:id(?:_[ade])?|seed|mat)|sk_(?<!\wsk_)(?:d|[aep][ir]))(?!\w)/;
const QUERY_ONLY = /[?&](?:pass|pwd?|psk|auth|sig|signature)(?==)/;
const HTTP_HEADER = /authorization(?=: (?:basic|bearer) )/;
const CANDIDATE = new RegExp([ENDING, IKE_KEY, QUERY_ONLY, HTTP_HEADER].map(({ source }) => source).join("|"), "gi");

const LOOK_ALIKE =
  /(?:public|pub|host|ssh|sshclient|^(?:hot|mon|tur)|(?:^|[_-]|ike|sa|ipsec)re)[_-]?key(?:[ _-]?data)?$|^oldpwd$/;
const NOT_A_SECRET_KEY = /(?<=\b(?:public|host|ssh|unknown|any|the|this|a) )key/iy;
const WORD_CHARACTER = /[\w-]/;
const LONGEST_NAME = 64;

/** Finds secret names in one pass. Everything else looks only at the lines that this points to. */
export function findSecretNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  for (const { 0: ending, index } of text.matchAll(CANDIDATE)) {
    const end = index + ending.length;
    let start = /^[?&]/.test(ending) ? index + 1 : index;
    while (index - start < LONGEST_NAME && WORD_CHARACTER.test(text.charAt(start - 1))) start--;
    const word = text.slice(start, end).toLowerCase().replace(/^-+/, "");
    if (LOOK_ALIKE.test(word)) continue;
    if (text[end] !== "=" && matchAt(NOT_A_SECRET_KEY, text, start)) continue;
    names.push({ start, end, word, inQuery: /(?:[?&]|&amp;)$/.test(text.slice(Math.max(0, start - 5), start)) });
  }
  return names;
}

// Or the name is that of an object, as in "PSK hq_key: Type must be set".
const IN_COMPLAINT = /(?<=\b(?:error|warning|failed|cannot|invalid|wrong)\b[^\n]{1,100})|(?<=\bPSK "?)[a-z\d]+_/iy;
const EXPLANATION = /[ \t]{0,8}(?:[a-z]{1,20} ){0,6}(?:is|was|has|not?|too|must|cannot|should|from) /iy;
const IN_QUOTED_VALUE = /(?<=\w="[^"\n]{0,200})/y;
const REST_OF_QUOTED_VALUE = /[^"\n]{0,512}(?=(?<![\\=])"(?:\s|\/?>|$))/y;

/** Whether a reason follows the name, as in `Error: bad value for Password: it is too short`. */
export function isExplained(text: string, name: SecretName, from: number): boolean {
  return matchAt(EXPLANATION, text, from) !== undefined && matchAt(IN_COMPLAINT, text, name.start) !== undefined;
}

/** Where another property's value ends, if the name stands inside it, as in `Comments="old key: abc" Action=Allow`. */
export function enclosingEnd(text: string, name: SecretName): number | undefined {
  if (matchAt(IN_QUOTED_VALUE, text, name.start) === undefined) return undefined;
  const rest = matchAt(REST_OF_QUOTED_VALUE, text, name.end);
  return rest === undefined ? undefined : name.end + rest.length;
}

const HELP_PLACEHOLDER =
  /^\[?<(?:(?:empty|none|not set|hidden|string|text|value|name|integer|number|hex|hexadecimal|ascii|data|new|old|user|shared|pre-shared|private|password|passphrase|secret|community|key|token|psk|pwd|pin|n)[ _-]?){1,4}>[\].,;)]{0,3}$/i;
const SWITCH_NAME =
  /^(?:allow|use(?!r)|require|enable|disable|force|has(?!h)|is(?![ap])|send(?!er)|show|hide|check|verify|permit)/;
const SWITCH_VALUE = /^(?:yes|no|true|false|on|off|enabled|disabled)$/i;

/** Whether a value says nothing secret: unset, a help placeholder, or a switch such as `AllowAuthMethodPassword=Yes`. */
export function isHarmless({ word }: SecretName, value: string): boolean {
  return value === "" || HELP_PLACEHOLDER.test(value) || (SWITCH_NAME.test(word) && SWITCH_VALUE.test(value));
}
