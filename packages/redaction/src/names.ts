import { after, anyOf, matchesAt, optional, sequence } from "./patterns.ts";
import type { Span } from "./text.ts";

/** A word that names a secret. */
export interface SecretName extends Span {
  /** In lower case, without an option's dashes. */
  word: string;
  /** It names a parameter in a URL's query. */
  inQuery: boolean;
}

const JOINER = /[_-]?/;

/** `word`, but only directly after `prefix`. Looking for the word first is much quicker than trying each prefix. */
function onlyAfter(prefix: RegExp | string, word: string): string {
  return sequence(word, after(prefix, word));
}

/** A name counts by how it ends, which leaves out MinPasswordLength, AESKeySize and SSHKeys. */
const SECRET_WORD = anyOf(
  sequence("pass", anyOf("word", "wd", "phrase", "code")), // XAuthPassword
  onlyAfter(anyOf("auth", "priv", "user", "admin", "_"), "pass"), // AuthPass, but not Bypass
  onlyAfter(/\w/, "pwd"), // MYSQL_PWD, but not the shell's PWD
  "secret", // SharedSecret
  sequence("community", optional("name")), // SNMPGetCommunity
  "token", // api_token
  "key", // AuthMD5Key
  sequence("psk", JOINER, anyOf("ascii", "hex", "data", "string", "value")), // PSKAscii. A bare PSK names an object.
  sequence(/wpa2?/, JOINER, "psk"), // WPAPSK
  sequence(onlyAfter(/(?<![a-z])(?:sim)?/, "pin"), optional("code")), // SIMPin, but not Spin
);

/** What may follow the word without making it the name of something else. */
const QUALIFIER = anyOf(
  sequence(JOINER, anyOf("ascii", "hex", "hash", "data", "string", "value", "text")), // PasswordHash
  sequence(JOINER, anyOf("confirm", "old", "new", /\d\d?/)), // PasswordConfirm, Password2
  sequence(" ", anyOf("data", "string", "material")), // Key data
);
const END_OF_NAME = /(?![\w-])/;
/** `Password.0`, `Password[0]` */
const INDEX = /(?:\.\d{1,6}|\[\d{1,6}\]){0,4}/;
const PROPERTY = sequence(SECRET_WORD, optional(QUALIFIER), INDEX, END_OF_NAME);

const IKE_KEY = sequence(
  anyOf(
    sequence(onlyAfter(/(?<![a-z])s/, "keyid"), optional(/_[ade]/)), // SKEYID_d, but not AuthKeyID
    "keyseed", // SKEYSEED
    "keymat",
    sequence(onlyAfter(/\b/, "sk_"), anyOf("d", "ai", "ar", "ei", "er", "pi", "pr")), // SK_ei
  ),
  /(?!\w)/,
);
/** Words that name a secret only in a URL: `?pass=`, `&sig=` */
const QUERY_PARAMETER = sequence(/[?&]/, anyOf("pass", "pw", "pwd", "psk", "auth", "sig", "signature"), /(?==)/);
/** `Authorization: Bearer abc` */
const HTTP_HEADER = /authorization(?=: (?:basic|bearer) )/;
const END_OF_SECRET_NAME = new RegExp(anyOf(PROPERTY, IKE_KEY, QUERY_PARAMETER, HTTP_HEADER), "gi");

const NOT_A_SECRET_KIND = anyOf(
  anyOf("public", "pub", "host", "ssh", "sshclient"), // HostKey
  sequence(anyOf(/^/, /[_-]/), anyOf("hot", "mon", "tur", "hoc", "joc", "don", "whis")), // Turkey, vpn_hockey
  sequence(anyOf(/^/, /[_-]/, "ike", "sa", "ipsec"), "re"), // IKERekey, but not PreKey
);
/** Whole names that end like a secret's but are none. */
const LOOK_ALIKE = new RegExp(
  anyOf(sequence(NOT_A_SECRET_KIND, JOINER, "key", optional(/[ _-]?data/), /$/), /^oldpwd$/),
);
/** `Host key: SHA256:…`, `Press any key: ` */
const KEY_IN_PROSE = new RegExp(
  sequence(after(/\b/, anyOf("public", "host", "ssh", "unknown", "any", "the", "this", "a"), " "), "key"),
  "iy",
);
const IN_QUERY = new RegExp(after(anyOf(/[?&]/, "&amp;")), "y");
const WORD_CHARACTER = /[\w-]/;
const LONGEST_NAME = 64;

/** Finds secret names in one pass. The rules for each layout then read only the lines that hold one. */
export function findSecretNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  for (const { 0: ending, index } of text.matchAll(END_OF_SECRET_NAME)) {
    const end = index + ending.length;
    let start = /^[?&]/.test(ending) ? index + 1 : index;
    while (index - start < LONGEST_NAME && WORD_CHARACTER.test(text.charAt(start - 1))) start--;
    const word = text
      .slice(start, end)
      .toLowerCase()
      .replace(/^-+|[.[].*/g, "");
    if (LOOK_ALIKE.test(word)) continue;
    if (text[end] !== "=" && matchesAt(KEY_IN_PROSE, text, start)) continue;
    names.push({ start, end, word, inQuery: matchesAt(IN_QUERY, text, start) });
  }
  return names;
}

/** Whether a property or an option with this name holds a secret. */
export function isSecretName(name: string): boolean {
  return findSecretNames(`${name}=`).some(({ end }) => end === name.length);
}
