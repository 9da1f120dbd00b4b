import type { Credentials } from "@pi-clavister/config";
import { REDACTED, redact, secretsIn } from "@pi-clavister/redaction";

const MIN_FRAGMENT_LENGTH = 3;

/** The values that are masked wherever they appear, on top of what redaction finds by name. */
export class Secrets {
  readonly #login = new Set<string>();
  #typed: string[] = [];
  /** The last command's reply may still be arriving as late output. */
  #typedBefore: string[] = [];

  noteLogin(credentials: Credentials): void {
    if (credentials.type === "password") this.#login.add(credentials.password);
    if (credentials.type === "privateKey" && credentials.passphrase) this.#login.add(credentials.passphrase);
  }

  noteCommand(line: string): void {
    this.#typedBefore = this.#typed;
    this.#typed = secretsIn(line);
  }

  readonly redact = (text: string): string => text && redact(text, this.#all());

  redactLate(text: string): string {
    return redact(text, [...this.#all(), ...this.#typedBefore]);
  }

  /** For a capture that may have been cut in the middle of a known secret. */
  redactUnfinished(text: string): string {
    const redacted = this.redact(text);
    for (const secret of this.#all()) {
      for (let length = secret.length - 1; length >= MIN_FRAGMENT_LENGTH; length--) {
        if (redacted.endsWith(secret.slice(0, length))) return redacted.slice(0, -length) + REDACTED;
      }
    }
    return redacted;
  }

  #all(): string[] {
    return [...this.#login, ...this.#typed];
  }
}
