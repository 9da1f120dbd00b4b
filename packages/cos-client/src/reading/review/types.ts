import type {
  ExpectedFlow,
  Finding,
  Inventory,
  ListedRule,
  Matrix,
  NotJudged,
  Reachable,
  SaveStamps,
} from "@pi-clavister/cos-model";
import type { Version } from "../../history/version-files.ts";
import type { LogSource } from "../traffic/files.ts";
import type { Usage } from "../traffic/usage.ts";

export interface ReviewedRule extends ListedRule {
  /** These are present if a log was read. */
  hits?: number;
  last?: string | null;
  notJudged?: NotJudged | undefined;
}

export interface ReviewedVersion
  extends Pick<Version, "time" | "by" | "message" | "how" | "uncertain" | "saves" | "others"> {
  /** Null for what was changed after the last backup, and so has no number yet. */
  number: number | null;
  edits: string[];
  /** What it did to traffic. Null if that is not known. */
  traffic: string[] | null;
}

export interface StandingRule {
  rule: string;
  status: "holds" | "broken" | "unknown";
  reason?: string;
}

export interface Review extends Omit<Inventory, "rules"> {
  madeAt: string;
  device: { name: string | null; schemaVersion: string | null; saved: SaveStamps };
  findings: Finding[];
  internet: Reachable;
  matrix: Matrix;
  rules: ReviewedRule[];
  standingRules: StandingRule[];
  /** Newest first. `recordedFrom` is when the history begins, and null if there is none. */
  changes: { since: string | null; recordedFrom: string | null; versions: ReviewedVersion[] };
  usage: Omit<Usage, "rules"> | null;
  /** What the analysis could not judge, in sentences. */
  notJudged: string[];
}

export interface ReviewScope {
  /** The backup or file that is reviewed. The firewall itself by default. */
  from?: string | undefined;
  since?: Date | undefined;
  log?: LogSource | undefined;
  /** Lines that must hold, beside the standing rules. */
  expect?: ExpectedFlow[] | undefined;
}
