import type { Environment, Settings } from "@pi-clavister/config";
import type { Actor } from "../safety/actor.ts";
import type { KeyRun, RunFirewall } from "../safety/key-run.ts";

/** What a `{{random:NAME}}` would be on one firewall. */
export interface KeyOffer {
  name: string;
  value: string;
  /** A firewall that a person has once agreed to is a `far-end` from then on. */
  use: "new" | "rotated" | "owner" | "far-end" | "further";
  /** The names of the firewalls that it was written to. */
  holders: string[];
  /** It was written to this one. */
  isHere: boolean;
}

/** Asks a person whether a key that `holders` have may go to one more firewall. */
export type ConfirmKey = (question: { name: string; holders: string[]; firewall: string }) => Promise<boolean>;

export interface KeyParts extends RunFirewall {
  env: Environment;
  actor: Actor;
  run: KeyRun;
  signal: AbortSignal;
  peerSettings?: () => Promise<Settings>;
  confirmKey?: ConfirmKey;
}
