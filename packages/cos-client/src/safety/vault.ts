import { KnownSecrets } from "@pi-clavister/redaction";

interface NamedSecret {
  /** The one object type that it may be given to. */
  type: string;
  value: string;
}

interface Vault {
  /** Every value that was typed, resolved or read from a configuration as a secret. */
  known: KnownSecrets;
  /** The names of PSK objects. `Key=` and `SharedSecret=` may hold one, which does not make it a secret. */
  pskNames: Set<string>;
  named: Map<string, NamedSecret>;
}

// Secrets live in memory until the process ends. Pi's `/reload` evaluates this module again, so they hang on the process.
const holder = globalThis as { clavisterVault?: Vault };
holder.clavisterVault ??= { known: new KnownSecrets(), pskNames: new Set(), named: new Map() };
export const VAULT: Vault = holder.clavisterVault;
// The vault may be that of an older version, from before a `/reload`.
VAULT.pskNames ??= new Set();

export const SECRET_NAME: RegExp = /^[A-Za-z_][\w.-]{0,63}$/;

/** Makes `{{secret:NAME}}` stand for this value, in objects of one type, until the process ends. */
export function defineSecret(name: string, type: string, value: string): void {
  VAULT.named.set(name, { type, value });
  VAULT.known.add(value);
}

/** The value of `{{secret:NAME}}`. It is for a person's eyes, and never for a model's. */
export function revealSecret(name: string): string | undefined {
  return VAULT.named.get(name)?.value;
}
