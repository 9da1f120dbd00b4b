// Makes the secrets of a configuration known values. It skims the file for properties, since loading the model and
// building its tree would delay the first command of every process.
import { unquote } from "@pi-clavister/cos-cli-framing/syntax";
import { isNoteName, isSecretName, secretsIn } from "@pi-clavister/redaction";
import { notePskNames, noteSecret } from "./secrets.ts";
import { VAULT } from "./vault.ts";

/** A shorter secret, such as `public` or `admin`, is too likely to be an ordinary word. */
const MIN_LENGTH = 8;
/** `password`, `Internet`, or what stands for a masked value. */
const ORDINARY_WORD = /^(?:<?[A-Za-z][a-z]{0,13}>?|[^\p{L}\p{N}]+|(.)\1+)$/u;

const XML_ATTRIBUTE = /\s([\w.]+)="([^"]*)"/g;
const XML_PSK_NAME = /<PSK\s(?:[^<>]*?\s)?Name="([^"]*)"/g;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", num: "#" };
const SCRIPT_PROPERTY = / ([\w.]+)=("(?:[^"\\\n]|\\.)*"|\S*)/g;
const SCRIPT_NAME = /^[ \t]*(?:add|set) (\w+) ("(?:[^"\\\n]|\\.)*"|[^\s=]+)(?!\S)/gm;

/** Goes through the properties of all objects. Reading a file twice costs far less than keeping its values. */
type EachProperty = (visit: (name: string, value: string) => void) => void;

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,6}|x[\da-fA-F]{1,5})|(amp|lt|gt|quot|apos|num));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? ""),
  );
}

function skim(text: string, pattern: RegExp, decode: (value: string) => string): EachProperty {
  return (visit) => {
    for (const [, name = "", value = ""] of text.matchAll(pattern))
      visit(name, /["&\\]/.test(value) ? decode(value) : value);
  };
}

/** A secret that is part of a name is left alone. One that ordinary output may hold is masked only with its comment. */
export function noteSecretsAmong(eachProperty: EachProperty): void {
  const roles = new Map<string, "comment" | "secret" | "other">();
  const secrets = new Set<string>();
  eachProperty((name, value) => {
    if (!roles.has(name)) roles.set(name, isNoteName(name) ? "comment" : isSecretName(name) ? "secret" : "other");
    if (value.length < MIN_LENGTH || roles.get(name) !== "secret") return;
    if (secretsIn(`${name}=${JSON.stringify(value)}`).length > 0) secrets.add(value);
  });
  if (secrets.size === 0) return;

  const names: string[] = [];
  const comments = new Set<string>();
  const alsoPlain = new Set<string>();
  eachProperty((name, value) => {
    if (value.length < MIN_LENGTH) return;
    const role = roles.get(name);
    if (name === "Name") names.push(value);
    else if (role === "comment") comments.add(value);
    else if (role === "other" && secrets.has(value)) alsoPlain.add(value);
  });
  const allNames = names.join("\n");
  for (const secret of secrets) {
    if (VAULT.pskNames.has(secret) || allNames.includes(secret)) continue;
    const isOrdinary = ORDINARY_WORD.test(secret) || alsoPlain.has(secret);
    const telling = isOrdinary ? [...comments].filter((text) => text.includes(secret)) : [secret];
    // A match would keep the whole file in memory.
    for (const text of telling) noteSecret(structuredClone(text));
  }
}

/** `file` is a `config.bak` or a script, and need not be whole. The names of its PSK objects are noted as no secrets. */
export function propertiesOfFile(file: Buffer, encoding: BufferEncoding = "utf-8"): EachProperty {
  if (file.includes("</SecurityGateway>")) {
    const xml = file.toString();
    notePskNames([...xml.matchAll(XML_PSK_NAME)].map(([, name = ""]) => structuredClone(decodeEntities(name))));
    return skim(xml, XML_ATTRIBUTE, decodeEntities);
  }
  const script = file.toString(encoding);
  const eachName = skim(script, SCRIPT_NAME, unquote);
  const pskNames: string[] = [];
  eachName((type, name) => {
    if (type === "PSK") pskNames.push(name);
  });
  notePskNames(structuredClone(pskNames));
  return (visit) => {
    eachName((_, name) => visit("Name", name));
    skim(script, SCRIPT_PROPERTY, unquote)(visit);
  };
}

const skimmed = new WeakSet<Buffer>();

export function noteSecretsOfFile(file: Buffer, encoding?: BufferEncoding): void {
  if (skimmed.has(file)) return;
  skimmed.add(file);
  noteSecretsAmong(propertiesOfFile(file, encoding));
}
