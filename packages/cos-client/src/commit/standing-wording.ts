import { type Breach, describeBreach, type NarrowedName } from "@pi-clavister/cos-model";
import type { ErrorCode } from "../safety/errors.ts";

/** How the standing rules stop a change. */
export type StandingBlocker =
  | { kind: "standing-rules"; breaches: Breach[] }
  | { kind: "narrows-names"; names: NarrowedName[] }
  | { kind: "unknown-types"; objects: string[] };

export function describeStandingBlocker(blocker: StandingBlocker): {
  code: ErrorCode;
  reason: string;
  lines: string[];
} {
  switch (blocker.kind) {
    case "standing-rules":
      return {
        code: "standing-rule",
        reason: "The change breaks the standing rules.",
        lines: blocker.breaches.map(describeBreach),
      };
    case "narrows-names":
      return {
        code: "standing-rule",
        reason: "The change takes something out of a name in the standing rules, which only a person may allow.",
        lines: blocker.names.map(({ line, name, reason }) => `Line ${line}: ${name}: ${reason}`),
      };
    case "unknown-types":
      return {
        code: "rules-unchecked",
        reason:
          "The standing rules cannot be checked, since what these objects do to traffic is not known. A person must change them in another way.",
        lines: blocker.objects,
      };
  }
}
