import type { Environment } from "@pi-clavister/config";
import { quote, scanWords, unquote, withoutCategory } from "@pi-clavister/cos-cli-framing/syntax";
import { isSecretName } from "@pi-clavister/redaction";
import { type Actor, isModel } from "./actor.ts";
import { Fault } from "./fault.ts";
import { defineSecret, SECRET_NAME, VAULT } from "./vault.ts";

/** Also a misspelt one, which would otherwise become the key. */
const LOOKS_LIKE_REFERENCE = /\{\{\s*(?:random|secret|env)\b/i;
const REFERENCE = /^\{\{(random|secret|env):(.+)\}\}$/;

export interface Reference {
  source: "random" | "secret" | "env";
  name: string;
  /** The object type and the property that it is given to. */
  type: string;
  property: string;
}

export interface Resolved {
  /** The text to write. It is never stored or shown. */
  wire: string;
}

export function refuseReference(reason: string): never {
  throw new Fault("not sent", "bad-reference", reason);
}

export function refuseReferenceIn(text: string): void {
  if (!LOOKS_LIKE_REFERENCE.test(text)) return;
  refuseReference(
    "A secret reference can only be the whole value of a secret property in add or set, as in PSKAscii={{random:NAME}}.",
  );
}

export function checkType(name: string, own: string, wanted: string): void {
  if (own.toLowerCase() === wanted.toLowerCase()) return;
  refuseReference(
    `The secret ${name} belongs to the type ${own}, and cannot be given to a ${wanted}. Use another name.`,
  );
}

/** A command's words, each as its text or as the reference that is its value. */
function splitAtReferences(command: string): (string | Reference)[] {
  if (!LOOKS_LIKE_REFERENCE.test(command)) return [command];
  const words = scanWords(command);
  const plain = words.filter(({ kind }) => kind === "plain").map(({ text }) => unquote(text));
  const type = /^\s*(?:add|set) /i.test(command) ? withoutCategory(plain.slice(1))[0] : undefined;
  return words.map(({ text, kind, name: property = "", value }) => {
    const [, source, name = ""] = REFERENCE.exec(value ? unquote(command.slice(value.start, value.end)) : "") ?? [];
    if (source && type && kind === "property" && isSecretName(property) && SECRET_NAME.test(name)) {
      return { source: source as Reference["source"], name, type, property };
    }
    refuseReferenceIn(unquote(text));
    return text;
  });
}

/** One that stands anywhere but in a secret property is refused, so a secret cannot be copied out. */
export function findReferences(command: string): Reference[] {
  return splitAtReferences(command).filter((word) => typeof word !== "string");
}

/** The names in each `{{random:NAME}}` of a text that has not been checked yet. */
export function keyNamesIn(text: string): string[] {
  return [...text.matchAll(/\{\{random:([\w.-]+)\}\}/g)].map(([, name = ""]) => name);
}

/** The value of an `{{env:NAME}}` or a `{{secret:NAME}}`. Redaction knows it from then on. */
export function valueOfReference({ source, name, type }: Reference, actor: Actor, env: Environment): string {
  const key = source === "env" ? `env:${name}` : name;
  if (source === "env") {
    if (isModel(actor)) {
      const orSecret = actor === "mcp" ? "" : " or {{secret:NAME}}";
      refuseReference(`{{env:NAME}} is for a person's commands. Use {{random:NAME}}${orSecret}.`);
    }
    const value = Object.hasOwn(env, name) && env[name];
    if (!value) refuseReference(`The environment variable ${name} is not set, or is empty. Set it before you start.`);
    defineSecret(key, VAULT.named.get(key)?.type ?? type, value);
  }
  const secret = VAULT.named.get(key);
  if (!secret) {
    throw new Fault("not sent", "no-secret", `Nobody has entered a secret named ${name}.`, {
      details: { secret: { name, type } },
    });
  }
  checkType(name, secret.type, type);
  return secret.value;
}

/** Replaces each reference with its value. A `{{random:NAME}}` stays as it is until its key is taken. */
export function resolveReferences(
  command: string,
  actor: Actor,
  env: Environment,
  takenKey: (name: string) => string | undefined,
): Resolved {
  const words = splitAtReferences(command).map((word) => {
    if (typeof word === "string") return word;
    const value = word.source === "random" ? takenKey(word.name) : valueOfReference(word, actor, env);
    return `${word.property}=${value === undefined ? `{{random:${word.name}}}` : quote(value)}`;
  });
  return { wire: words.join(" ") };
}
