import type { CommandRequest } from "@pi-clavister/cos-session";

/** One changed object, as it looked before `activate`. If it looks different later, the change is no longer there. */
export interface Witness {
  /** Its type and path, from the pending list. */
  label: string;
  request: CommandRequest;
  /** Null for an object that was deleted. */
  digest: string | null;
  salt: string;
  /** False if the change may lie in a secret that the firewall masks, so that looking the same proves nothing. */
  showsAll: boolean;
}

/** The whole pending configuration, as a source that shows it gave it before the standing rules were checked. */
export interface Fingerprint {
  source: "script" | "package";
  digest: string;
  /** How long it takes to read. */
  takesMs: number;
}

/** What was about to be activated, read just before `activate`. */
export interface Baseline {
  /** The rows of `show -changes`, if it could be understood. */
  pending?: string[];
  /** The `LocalCfgVersion` that the activation has, if the firewall shows one, and the account that made it. */
  configVersion?: number;
  username: string;
  /** The save stamp of the configuration that it replaces, if the firewall shows one. */
  follows?: string;
  witnesses: Witness[];
  /** How long the list took to read, and how long the rest. */
  listMs: number;
  checkMs: number;
  /** Present if it has passed the standing rules. */
  standing?: { fingerprint?: Fingerprint };
}

/** Where a typed change is recorded. */
export interface RecordedChange {
  /** Of the node whose `folder` it is. */
  settingsPath: string;
  folder: string;
  peerFolder?: string;
  /** As in the baseline of its first activation. */
  follows?: string;
}

/** An `activate` that was written and is not known to be settled. Times are milliseconds since the epoch. */
export interface Activation {
  id: string;
  /** Taken before the write, so the real deadline is never earlier than `rollbackAt`. */
  activatedAt: number;
  /** How much later the firewall was seen to have the command, if a slow disk or link held it up. */
  delayMs?: number;
  rollbackAt: number;
  loginMs: number;
  baseline: Baseline;
  recorded?: RecordedChange;
}
