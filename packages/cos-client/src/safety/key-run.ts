import type { Settings } from "@pi-clavister/config";

export interface RunFirewall {
  name: string;
  settings: Settings;
}

/** What a run has settled on for one name. */
export interface RunKey {
  name: string;
  type: string;
  id: string;
  value: string;
  origin: "kept" | "new" | "rotated";
  /** The id of the key that a rotation replaces. */
  replaces?: string;
  /** It was offered or stored, so this run may have no other under its name. */
  isFinal: boolean;
}

/** Apart from the run, so that a caller who prints one sees no key. */
const KEYS = new WeakMap<KeyRun, Map<string, RunKey>>();

/** One invocation on one or more firewalls. In it, a `{{random:NAME}}` has one value, and a new key belongs to them all. */
export class KeyRun {
  readonly firewalls: readonly RunFirewall[];
  /** The names that get a new key. */
  readonly rotate: readonly string[];

  constructor(firewalls: RunFirewall[], { rotate = [] }: { rotate?: string[] } = {}) {
    this.firewalls = firewalls;
    this.rotate = rotate;
  }
}

/** By name in lower case. */
export function keysOf(run: KeyRun): Map<string, RunKey> {
  const keys = KEYS.get(run) ?? new Map<string, RunKey>();
  KEYS.set(run, keys);
  return keys;
}
