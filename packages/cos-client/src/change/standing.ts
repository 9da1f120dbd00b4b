import { type Change, type ExpectedFlow, formatPath } from "@pi-clavister/cos-model";
import type { Reader } from "../reading/load.ts";
import { hasUnknownBearing } from "../reading/pending/bearing.ts";
import { readStandingRules } from "../reading/standing-rules.ts";
import { toFault } from "../safety/explain.ts";
import { type Blocker, toBlocker } from "./blockers.ts";

/** The standing rules, for showing a change before it is made. */
export interface Standing {
  rules?: ExpectedFlow[];
  /** Why they could not be read. */
  blockers: Blocker[];
}

export function readStanding({ settings, peerPath }: Reader): Promise<Standing> {
  return readStandingRules(settings, peerPath).then(
    (rules) => ({ rules, blockers: [] }),
    (error: unknown) => ({ blockers: [toBlocker(toFault(error))] }),
  );
}

/** What keeps the rules from being checked for these changes. */
export function findUncheckable({ rules, blockers }: Standing, changes: Change[]): Blocker[] {
  const objects = changes.flatMap(({ type, path }) => (rules && hasUnknownBearing(type) ? formatPath(path) : []));
  return objects.length > 0 ? [{ kind: "unknown-types", objects }] : blockers;
}
