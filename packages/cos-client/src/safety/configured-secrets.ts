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

/** The values of each property, over all objects. */
type PropertyValues = Map<string, Set<string>>;

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,6}|x[\da-fA-F]{1,5})|(amp|lt|gt|quot|apos|num));/g, (_, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? ""),
  );
}

function skim(text: string, pattern: RegExp, decode: (value: string) => string): PropertyValues {
  const values: PropertyValues = new Map();
  for (const [, name = "", value = ""] of text.matchAll(pattern)) {
    if (!values.has(name)) values.set(name, new Set());
    values.get(name)?.add(/["&\\]/.test(value) ? decode(value) : value);
  }
  return values;
}

/** A secret that is part of a name is left alone. One that ordinary output may hold is masked only with its comment. */
export function noteSecretsAmong(values: PropertyValues): void {
  const secrets = new Set<string>();
  const [comments, others]: [Set<string>[], Set<string>[]] = [[], []];
  for (const [property, set] of values) {
    if (isNoteName(property)) comments.push(set);
    else if (!isSecretName(property)) others.push(set);
    else
      for (const value of set)
        if (value.length >= MIN_LENGTH && secretsIn(`${property}=${JSON.stringify(value)}`).length > 0)
          secrets.add(value);
  }
  const names = [...(values.get("Name") ?? [])].join("\n");
  for (const secret of secrets) {
    if (VAULT.pskNames.has(secret) || names.includes(secret)) continue;
    const isOrdinary = ORDINARY_WORD.test(secret) || others.some((set) => set.has(secret));
    const telling = isOrdinary ? comments.flatMap((set) => [...set].filter((text) => text.includes(secret))) : [secret];
    // A match would keep the whole file in memory.
    for (const text of telling) noteSecret(structuredClone(text));
  }
}

const skimmed = new WeakSet<Buffer>();

/** `file` is a `config.bak` or a script, and need not be whole. */
export function noteSecretsOfFile(file: Buffer, encoding: BufferEncoding = "utf-8"): void {
  if (skimmed.has(file)) return;
  skimmed.add(file);
  if (file.includes("</SecurityGateway>")) {
    const xml = file.toString();
    notePskNames([...xml.matchAll(XML_PSK_NAME)].map(([, name = ""]) => structuredClone(decodeEntities(name))));
    noteSecretsAmong(skim(xml, XML_ATTRIBUTE, decodeEntities));
    return;
  }
  const script = file.toString(encoding);
  const namesByType = skim(script, SCRIPT_NAME, unquote);
  notePskNames(structuredClone([...(namesByType.get("PSK") ?? [])]));
  const values = skim(script, SCRIPT_PROPERTY, unquote);
  const names = [values.get("Name") ?? [], ...namesByType.values()].flatMap((set) => [...set]);
  noteSecretsAmong(values.set("Name", new Set(names)));
}
