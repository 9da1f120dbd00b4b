import { randomBytes, randomInt } from "node:crypto";
import type { Environment } from "@pi-clavister/config";
import { quote, scanWords, unquote, withoutCategory } from "@pi-clavister/cos-cli-framing/syntax";
import { isSecretName } from "@pi-clavister/redaction";
import { type Actor, isModel } from "./actor.ts";
import { Fault } from "./fault.ts";
import { type NamedSecret, SECRET_NAME, type SecretSource, VAULT } from "./vault.ts";

/** Also a misspelt one, which would otherwise become the key. */
const LOOKS_LIKE_REFERENCE = /\{\{\s*(?:random|secret|env)\b/i;
const REFERENCE = /^\{\{(random|secret|env):(.+)\}\}$/;
const LETTERS_AND_DIGITS = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
const KEY_LENGTH = 32;

export interface Resolved {
  /** The text to write. It is never stored or shown. */
  wire: string;
  secrets: [name: string, secret: NamedSecret][];
}

function refuse(reason: string): never {
  throw new Fault("not sent", "bad-reference", reason);
}

export function refuseReferenceIn(text: string): void {
  if (!LOOKS_LIKE_REFERENCE.test(text)) return;
  refuse(
    "A secret reference can only be the whole value of a secret property in add or set, as in PSKAscii={{random:NAME}}.",
  );
}

/** 186 bits that a person can read out, or 256 as hexadecimal. */
function makeKey(property: string): string {
  if (/hex/i.test(property)) return randomBytes(KEY_LENGTH).toString("hex");
  const key = Array.from({ length: KEY_LENGTH }, () => LETTERS_AND_DIGITS[randomInt(LETTERS_AND_DIGITS.length)]).join(
    "",
  );
  return [/[A-Z]/, /[a-z]/, /\d/].every((kind) => kind.test(key)) ? key : makeKey(property);
}

function lookUp(source: SecretSource, name: string, type: string, property: string, env: Environment): NamedSecret {
  const key = source === "env" ? `env:${name}` : name;
  let secret = VAULT.named.get(key);
  if (!secret && source === "secret") {
    throw new Fault("not sent", "no-secret", `Nobody has entered a secret named ${name}.`, {
      details: { secret: { name, type } },
    });
  }
  if (!secret || source === "env") {
    const value = source === "env" ? Object.hasOwn(env, name) && env[name] : makeKey(property);
    if (!value) refuse(`The environment variable ${name} is not set, or is empty. Set it before you start.`);
    secret = { source, type: secret?.type ?? type, value };
    VAULT.named.set(key, secret);
    VAULT.known.add(value);
  }
  if (secret.source !== source)
    refuse(`The name ${name} is taken by {{${secret.source}:${name}}}. Write that, or use another name.`);
  if (secret.type.toLowerCase() !== type.toLowerCase()) {
    refuse(
      `The secret ${name} belongs to the type ${secret.type}, and cannot be given to a ${type}. Use another name.`,
    );
  }
  return secret;
}

/** Replaces each reference with its value. One that stands anywhere else is refused, so a secret cannot be copied out. */
export function resolveReferences(command: string, actor: Actor, env: Environment): Resolved {
  if (!LOOKS_LIKE_REFERENCE.test(command)) return { wire: command, secrets: [] };
  const words = scanWords(command);
  const plain = words.filter(({ kind }) => kind === "plain").map(({ text }) => unquote(text));
  const type = /^(?:add|set) /i.test(command) ? withoutCategory(plain.slice(1))[0] : undefined;
  const secrets: Resolved["secrets"] = [];
  const wire = words.map(({ text, kind, name: property = "", value }) => {
    const [, source, name = ""] = REFERENCE.exec(value ? unquote(command.slice(value.start, value.end)) : "") ?? [];
    if (!source || !type || kind !== "property" || !isSecretName(property) || !SECRET_NAME.test(name)) {
      refuseReferenceIn(unquote(text));
      return text;
    }
    if (source === "env" && isModel(actor))
      refuse("{{env:NAME}} is for a person's commands. Use {{random:NAME}} or {{secret:NAME}}.");
    const secret = lookUp(source as SecretSource, name, type, property, env);
    secrets.push([name, secret]);
    return `${property}=${quote(secret.value)}`;
  });
  return { wire: wire.join(" "), secrets };
}

/** Marks the keys of a command that was written as used, and says of each whether it is new. */
export function noteUse({ secrets }: Resolved): string[] {
  return secrets.flatMap(([name, secret]) => {
    const isNew = !secret.used;
    secret.used = true;
    if (secret.source !== "random") return [];
    return isNew
      ? `{{random:${name}}} is a new key. It stays the same until this process ends.`
      : `{{random:${name}}} was reused: it is the same key as before.`;
  });
}

/** The value of a reference that has one already. It makes no key, and is only ever compared. */
export function peekReference(text: string, env: Environment): string | undefined {
  const [, source, name = ""] = REFERENCE.exec(text) ?? [];
  return source === "env" ? env[name] : source && VAULT.named.get(name)?.value;
}
