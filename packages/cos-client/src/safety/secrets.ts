import type { Credentials } from "@pi-clavister/config";
import { scanWords, unquote } from "@pi-clavister/cos-cli-framing/syntax";
import { KnownSecrets, REDACTED, redact, secretsIn, tableLeftOpen } from "@pi-clavister/redaction";
import { VAULT } from "./vault.ts";

const MIN_FRAGMENT_LENGTH = 3;
const ADDS_PSK = /^\s*add\s+PSK\s/i;

/** Redacts by property name, and by every secret that this process has typed, resolved or read. */
export function redactText(text: string): string {
  return redact(text, VAULT.known);
}

/** For text that was redacted when fewer secrets were known. It is fast where there is nothing more to mask. */
export function redactIfKnown(text: string): string {
  return VAULT.known.findIn(text).length > 0 ? redactText(text) : text;
}

export function noteSecretsIn(line: string): void {
  const name = ADDS_PSK.test(line) ? scanWords(line)[2] : undefined;
  if (name?.kind === "plain") VAULT.pskNames.add(unquote(name.text));
  for (const secret of secretsIn(line)) if (!VAULT.pskNames.has(secret)) VAULT.known.add(secret);
}

/** For names that a configuration vouches for. One that was taken for a secret is shown again. */
export function notePskNames(names: string[]): void {
  if (names.length === 0) return;
  for (const name of names) VAULT.pskNames.add(name);
  const [known, mistaken] = [[...VAULT.known.values()], new Set(names)];
  if (known.some((value) => mistaken.has(value)))
    VAULT.known = new KnownSecrets(known.filter((value) => !mistaken.has(value)));
}

/** For a secret that stands where no property names it. It may be quoted there. */
export function noteSecret(secret: string): void {
  for (const form of [secret, secret.replace(/["\\$]/g, "\\$&")]) VAULT.known.add(form);
}

/** What is masked for one firewall on top of that: its own login secrets, and the rest of a table that it began. */
export class Secrets {
  readonly #login = new KnownSecrets();
  /** Headers of password tables whose last rows may still come as late output: since the last result, and in it. */
  #openTables = new Set<string>();
  #openTablesBefore = new Set<string>();

  noteLogin(credentials: Credentials): void {
    if (credentials.type === "password") this.#login.add(credentials.password);
    if (credentials.type === "privateKey" && credentials.passphrase) this.#login.add(credentials.passphrase);
  }

  noteOutput(output: string): void {
    const header = tableLeftOpen(output);
    if (header) this.#openTables.add(header);
  }

  redact(text: string): string {
    return text && redact(text, this.#login, VAULT.known);
  }

  /** Masks late output as if it went on each table that was left open. */
  maskLateRows(lateOutput: string): string {
    const headers = [...this.#openTablesBefore, ...this.#openTables];
    this.#openTablesBefore = this.#openTables;
    this.#openTables = new Set();
    const continued = (text: string, header: string): string =>
      this.redact(`${header}\n${text}`).split("\n").slice(header.split("\n").length).join("\n");
    this.noteOutput(lateOutput);
    return lateOutput && headers.reduce(continued, lateOutput);
  }

  /** For a capture that may have been cut in the middle of a known secret. */
  redactUnfinished(text: string): string {
    const redacted = this.redact(text);
    for (const secret of [...this.#login.values(), ...VAULT.known.values()]) {
      for (let length = secret.length - 1; length >= MIN_FRAGMENT_LENGTH; length--) {
        if (redacted.endsWith(secret.slice(0, length))) return redacted.slice(0, -length) + REDACTED;
      }
    }
    return redacted;
  }
}
