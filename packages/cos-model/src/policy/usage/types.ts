import type { Period } from "@pi-clavister/cos-log";
import type { ObjectPath } from "../../tree/path.ts";
import type { Cause, Verdict } from "../types.ts";

/** What a log covers from some time on: all its lines, or the allowed connections of at most this severity. */
export type PeriodSince = (start?: number, severity?: number) => Period | undefined;

/** Why a rule without a hit may be in use all the same. */
export type NotJudged =
  | "disabled"
  | "unnamed"
  | "unlogged"
  | "no-connection"
  | "none-allowed"
  | "none-as-mild"
  | "unread"
  | "none-fits"
  | "same-name"
  | "would-match"
  | "new"
  | "undated";

/** What would have been enough. A field is left out if it cannot be much narrower than it is. */
export interface Narrower {
  sources?: string[];
  destinations?: string[];
  services?: string[];
}

export interface RuleUse {
  /** Its name, or its type and index if it has none. */
  rule: string;
  index: string;
  path: ObjectPath;
  /** As the configuration words it, such as `NAT`. */
  action: string;
  /** Connections, or packets for a rule that drops. */
  hits: number;
  last: string | null;
  notJudged?: NotJudged;
  /** For a rule that is `new` or `undated`: since when it is known to have been as it is. */
  since?: string;
  narrower?: Narrower;
  /** For how many days of the log it was there, would have been logged, and had no hit. */
  quietDays?: number;
  /** The dates in that time on which the log has no such line of any rule. */
  emptyDays?: number;
}

export interface Drop {
  /** As `trace` takes it, where the lines give the whole packet. */
  flow: string;
  inInterface: string;
  rule: string;
  packets: number;
  last: string;
}

/** What the firewall logged, where the model says otherwise. */
export interface Disagreement {
  /** `rule`: both give the same verdict, by different rules. `translation`: they send it to different addresses. */
  kind: "verdict" | "rule" | "translation";
  count: number;
  logged: { verdict: "allow" | "deny"; rule: string; endsUpAt?: string };
  traced: { verdict: Verdict | "partly"; rule: string | null; cause: Cause; reason: string; endsUpAt?: string };
  example: { flow: string; time: string };
  /** The version that it was traced on, if that is not the one asked about. */
  version?: string;
  /** What may explain it, other than a fault in the model. */
  hint?: string;
  /** Without a name or an address. */
  shareable: string;
}

/** Why a logged decision cannot be compared with the model's. */
export type UnknownReason =
  | "interface"
  | "packet"
  | "from-core"
  | "condition"
  | "alg"
  | "other-drop"
  | "own-service"
  | "no-version"
  | "lease"
  | "unsure-version"
  | "earlier-rule";

export interface AgreementReport {
  agreed: number;
  unknown: number;
  disagreed: number;
  /** How many are unknown for each reason. */
  unknownBecause: Partial<Record<UnknownReason, number>>;
  /** The most frequent first. */
  disagreements: Disagreement[];
}
