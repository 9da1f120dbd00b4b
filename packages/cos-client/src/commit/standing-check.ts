// The check of the standing rules before `activate`. Whatever cannot be read or understood stops the activation.
import { isDeepStrictEqual } from "node:util";
import {
  type Configuration,
  checkStandingRules,
  compareConfigurations,
  type ExpectedFlow,
  lastStep,
  type NarrowedName,
} from "@pi-clavister/cos-model";
import type { Baseline, Fingerprint } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readSource } from "../reading/load.ts";
import { hasUnknownBearing } from "../reading/pending/bearing.ts";
import { readPending } from "../reading/pending/list.ts";
import { formatRow, parseRow, unexplainedRows } from "../reading/pending/rows.ts";
import { type PendingView, readPendingView, unlessRefused } from "../reading/pending/view.ts";
import { readStandingRules } from "../reading/standing-rules.ts";
import { isModel } from "../safety/actor.ts";
import { Fault } from "../safety/fault.ts";
import { unchecked } from "../safety/rules-files.ts";
import { shorten } from "../shorten.ts";
import { digestOf } from "./fingerprint.ts";
import { describeStandingBlocker, type StandingBlocker } from "./standing-wording.ts";

const STILL_PENDING =
  'Nothing was activated, and the edits are still pending. Correct them with set or delete, or take one back with "reject <Type> <name>". Then activate again.';
const ASK_A_PERSON =
  'Nothing was activated, and the edits are still pending. A person can agree to them with apply on a terminal, without --yes. Or take that edit back with "reject <Type> <name>".';

/** Asks a person whether the names in these lines may be narrowed. */
export type ConfirmNames = (lines: string[]) => Promise<boolean>;

/** What the sender of an `activate` has settled already. */
export interface Review {
  /** A plan that has passed these rules. The read-back has just shown that it is all that is pending. */
  passed?: ExpectedFlow[];
  /** The sender takes its edits back if they are refused. */
  withdraws?: boolean;
  /** The sender takes its own second look at the configuration before it commits. */
  looksAgain?: boolean;
  /** What a person has read and agreed to. */
  agreed?: NarrowedName[];
  confirmNames?: ConfirmNames;
}

function listed(lines: string[]): string {
  return shorten(lines, { full: false }).join("\n");
}

function refusal(blocker: StandingBlocker, { withdraws }: Review): Fault {
  const { code, reason, lines } = describeStandingBlocker(blocker);
  const next = blocker.kind === "narrows-names" ? ASK_A_PERSON : STILL_PENDING;
  return new Fault("not sent", code, reason, { output: listed(lines), notes: withdraws ? [] : [next] });
}

function understoodRows({ pending }: Baseline, review: Review): string[] {
  const unparsed = pending?.filter((text) => !parseRow(text));
  if (!pending || unparsed?.length)
    throw unchecked("The pending list could not be understood, so nothing was activated.", listed(unparsed ?? []));
  const unknown = pending
    .flatMap((text) => parseRow(text) ?? [])
    .filter(({ path }) => hasUnknownBearing(lastStep(path).type));
  if (unknown.length > 0)
    throw refusal({ kind: "unknown-types", objects: unknown.map(({ text }) => formatRow(text)) }, review);
  return pending;
}

/** Some firmware lists nothing for an activation that waits, and this one would carry it along unseen. */
function refuseUnlistedActivation(transaction: Transaction, baseline: Baseline, saved: Configuration): void {
  const { activations, settings, clock } = transaction;
  const running = (baseline.configVersion ?? 1) - 1;
  const own = activations.find(settings);
  const isOpen = running > Number(saved.stamps.LocalCfgVersion) || (own && own.rollbackAt > clock.now());
  const rows = new Set(baseline.pending);
  const isAllListed =
    own && (own.baseline.configVersion ?? 0) >= running && own.baseline.pending?.every((row) => rows.has(row));
  if (isOpen && !isAllListed)
    throw unchecked(
      "An activation is open, and the pending list may not show what it holds. Commit it if it is yours, or wait for it to end. If none is open, a person must activate once in another way.",
    );
}

/** A script is read before the values, so that an edit which the check misses is not in the fingerprint either. */
async function readWithFingerprint(
  transaction: Transaction,
  rows: string[],
  { looksAgain }: Review,
): Promise<{ view: PendingView; fingerprint?: Fingerprint }> {
  const startedAt = performance.now();
  const script = looksAgain ? undefined : await readSource(transaction, "script").catch(unlessRefused);
  const scriptedAt = performance.now();
  const view = await readPendingView(transaction, rows, { inFull: true });
  if (!view) {
    const why =
      "The old and new values of these pending objects could not be read, so nothing was activated. Reject those that change nothing. Or reject them all, and have a person make the change with deploy.";
    throw unchecked(why, listed(rows.map(formatRow)));
  }
  if (looksAgain) return { view };
  // A script that does not hold pending edits may change at `activate` by itself.
  const showsEdits = (found: Configuration): boolean =>
    view.changes.length === 0 ||
    unexplainedRows(rows, compareConfigurations(view.committed, found)).length < rows.length;
  if (script && showsEdits(script))
    return { view, fingerprint: { source: "script", digest: digestOf(script), takesMs: scriptedAt - startedAt } };
  if (!view.isInFile) return { view };
  const takesMs = performance.now() - scriptedAt;
  return { view, fingerprint: { source: "package", digest: digestOf(view.pending), takesMs } };
}

/** Throws unless what is pending keeps to the standing rules. Resolves with what the commit needs to know of that. */
export async function checkActivation(
  transaction: Transaction,
  baseline: Baseline,
  review: Review,
): Promise<Baseline["standing"]> {
  const rules = await readStandingRules(transaction.settings, transaction.peerPath);
  if (!rules) return undefined;
  if (isDeepStrictEqual(rules, review.passed)) return {};

  const rows = understoodRows(baseline, review);
  const { view, fingerprint } = await readWithFingerprint(transaction, rows, review);
  refuseUnlistedActivation(transaction, baseline, view.committed);
  const { breaches, narrowedNames } = checkStandingRules(view.committed, view.pending, rules, { now: new Date() });
  if (breaches.length > 0) throw refusal({ kind: "standing-rules", breaches }, review);

  const { agreed = [], confirmNames }: Review = isModel(transaction.actor) ? {} : review;
  const names = narrowedNames.filter((name) => !agreed.some((each) => isDeepStrictEqual(each, name)));
  if (names.length > 0) {
    const question = { kind: "narrows-names", names } as const;
    if (!(await confirmNames?.(describeStandingBlocker(question).lines))) throw refusal(question, review);
    // The answer may have taken long.
    return checkActivation(transaction, baseline, { ...review, agreed: narrowedNames, confirmNames: undefined });
  }
  if (!isDeepStrictEqual(await readPending(transaction), rows)) {
    const reason = "Someone edited the configuration while the standing rules were checked, so nothing was activated.";
    throw new Fault("not sent", "changes-moved", `${reason} Read the pending changes, and activate again.`);
  }
  return { fingerprint };
}
