import type { Credentials } from "@pi-clavister/config";
import { REDACTED, redact, secretsIn } from "@pi-clavister/redaction";

const MIN_FRAGMENT_LENGTH = 3;

/** The values that are masked wherever they appear, on top of what redaction finds by name. */
export class Secrets {
  readonly #known = new Set<string>();

  noteLogin(credentials: Credentials): void {
    if (credentials.type === "password") this.#known.add(credentials.password);
    if (credentials.type === "privateKey" && credentials.passphrase) this.#known.add(credentials.passphrase);
  }

  noteCommand(line: string): void {
    for (const secret of secretsIn(line)) this.#known.add(secret);
  }

  redact(text: string): string {
    return text && redact(text, [...this.#known]);
  }

  /** For a capture that may have been cut in the middle of a known secret. */
  redactUnfinished(text: string): string {
    const redacted = this.redact(text);
    for (const secret of this.#known) {
      for (let length = secret.length - 1; length >= MIN_FRAGMENT_LENGTH; length--) {
        if (redacted.endsWith(secret.slice(0, length))) return redacted.slice(0, -length) + REDACTED;
      }
    }
    return redacted;
  }
}
