import type { Configuration } from "@pi-clavister/cos-model";
import type { ChangeEntry } from "../history/change-records.ts";
import type { Replay } from "../reading/traffic/replay.ts";
import type { Blocker } from "./blockers.ts";
import type { ScriptKey } from "./script-keys.ts";

/** Where a change wants to take the firewall. Every source of change ends in one of these. */
export interface Wanted {
  configuration: Configuration;
  entry: Pick<
    ChangeEntry,
    "purpose" | "scriptDigest" | "deletedByNumber" | "restores" | "reverts" | "desiredFile" | "message"
  >;
  /** The names of the kept keys that it takes off the firewall again. */
  removedKeys?: string[];
  notes: string[];
  /** What was asked for and stays undone. */
  shortfalls?: string[] | undefined;
  blockers?: Blocker[];
  /** Its rules are wanted even if no packet gets to them yet, such as while IPv6 is off. */
  mayAddDeadRules?: boolean;
  keys?: ScriptKey[];
  /** Present if the log has been read for this change already. */
  replay?: Replay | undefined;
  /**
   * Present if a firewall has run this configuration before. Its references are then trusted, and a part of it may be
   * better than none. It lists the secrets that are lost although no comparison shows it.
   */
  restore?: { lostSecrets: string[] };
}
