// What every job that is asked for in terms of traffic takes and gives.

import type { ExpectedFlow } from "../policy/expectations.ts";
import { type Configuration, ModelError } from "../tree/tree.ts";

export interface IntentContext {
  now: Date;
  /** Why the change is made. */
  message?: string | undefined;
  standing?: ExpectedFlow[] | undefined;
  ownAddress?: OwnAddress | undefined;
}

/** Where the firewall sees this computer's logins come from. */
export interface OwnAddress {
  candidates: string[];
  /** It is certainly one of them. */
  isSure: boolean;
}

/** A configuration that has been proved to do what was asked. */
export interface Proposal {
  configuration: Configuration;
  notes: string[];
  /** What was asked for and stays undone. */
  shortfalls?: string[];
  /** What only a person on a terminal can agree to. */
  questions?: string[];
}

/** It was understood, but cannot be done safely. The message gives the cause and the way on. */
export class Refusal extends ModelError {}
