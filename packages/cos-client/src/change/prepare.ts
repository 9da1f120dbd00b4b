// The first half of every change: from a wanted configuration to a plan. It sends nothing and stores nothing.

import {
  type ChangePlan,
  type Configuration,
  type Defaults,
  describeObstacle,
  type Effects,
  type ExpectedFlow,
  type PlanBlocker,
  planBetween,
  type SaveStamps,
  scriptOf,
  wireOf,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import type { KeyOffer } from "../connection/keys.ts";
import type { Transaction } from "../connection/transaction.ts";
import type { Snapshot } from "../history/backups.ts";
import { LIVE, type Reader } from "../reading/load.ts";
import type { LogSource } from "../reading/traffic/files.ts";
import { type Replay, refuseBadLog, replayChange } from "../reading/traffic/replay.ts";
import { toFault } from "../safety/explain.ts";
import type { KeyRun } from "../safety/key-run.ts";
import { noteSecret } from "../safety/secrets.ts";
import { type Blocker, refuse, toBlocker } from "./blockers.ts";
import { recallDefaults } from "./defaults.ts";
import { readStart } from "./readiness.ts";
import { findTwoKeys, noteKeys } from "./run.ts";
import { type KeyUse, useOf } from "./script-keys.ts";
import { findUncheckable, readStanding, type Standing } from "./standing.ts";
import type { Wanted } from "./wanted.ts";

const BLOCK_AN_UNDO: PlanBlocker["kind"][] = ["unexpected-flows", "standing-rules", "narrows-names"];

/** A plan as its reader sees it. */
export interface Plan extends Effects {
  /** What it was made from. */
  base: { from: string; saved: SaveStamps };
  /** What would be sent, with placeholders for secrets. */
  commands: string[];
  blockers: Blocker[];
  /** What the CLI cannot rebuild. A rollback can go ahead without it, if a person agrees. */
  cannotRebuild: string[];
  /** What a rollback of this change could not restore. */
  cannotUndo: string[];
  keys: KeyUse[];
  /** The HA peer does not answer, and is left out. */
  withoutPeer: boolean;
  notes: string[];
  /** What was asked for and stays undone. */
  shortfalls: string[];
  /** What it would have done to logged traffic. Absent without a log. */
  replay?: Replay | undefined;
}

export interface PrepareOptions {
  /** Flows that must get their verdict from the new configuration. */
  expect?: ExpectedFlow[];
  /** Go on with this node alone if its HA peer does not answer. */
  withoutPeer?: boolean;
  /** The log to replay, in place of that of the settings. */
  log?: LogSource | undefined;
}

interface Draft extends Pick<ChangePlan, "steps" | "references" | "unsureDefaults" | "defaultsToKeep"> {
  plan: Plan;
  /** The keys that the steps write. */
  offers: KeyOffer[];
}

/** All that carrying out a plan needs. It holds secrets. The base is kept as bytes, since a fleet has many. */
export interface Prepared extends Draft, Pick<Wanted, "entry" | "removedKeys"> {
  base: Snapshot;
  /** Those that the steps go back to. */
  defaults?: Defaults;
  run: KeyRun;
  /** The standing rules that it was checked against. */
  standing?: ExpectedFlow[];
}

function draft(
  from: string,
  base: Configuration,
  wanted: Wanted,
  options: PrepareOptions & { username?: string; standing: Standing },
): Draft & Pick<ChangePlan, "result"> {
  const { restore, keys = [] } = wanted;
  const { standing } = options;
  const made = planBetween(base, wanted.configuration, {
    ...options,
    standing: standing.rules,
    alsoSecret: isSecretName,
    now: new Date(),
    isUndo: !!restore,
  });
  const { steps, references, obstacles, effects, unsureDefaults, defaultsToKeep } = made;
  for (const secret of made.repeatedSecrets) noteSecret(secret.reveal());
  const { major = [], minor = [] } = Object.groupBy(obstacles, (each) => (each.minor && restore ? "minor" : "major"));
  const lost =
    restore?.lostSecrets.map((secret) => `${secret} is masked in the backup, so it cannot be restored`) ?? [];
  const cannotRebuild = [...major.map(describeObstacle), ...lost];

  const applies = ({ kind }: PlanBlocker): boolean =>
    restore ? BLOCK_AN_UNDO.includes(kind) : !(kind === "dead-rules" && wanted.mayAddDeadRules);
  const blockers = [
    ...(wanted.blockers ?? []),
    ...made.blockers.filter(applies),
    ...findUncheckable(standing, effects.changes),
  ];
  if (restore && cannotRebuild.length > 0) {
    const [reason, output] = ["The CLI can do none of it.", cannotRebuild.join("\n")];
    blockers.push(
      steps.length > 0
        ? { kind: "partial", cannotRebuild }
        : { kind: "failure", code: "plan-refused", reason, output, details: {} },
    );
  }
  const offers = keys.flatMap(({ reference, offer }) => (references.has(reference) ? offer : []));
  for (const { name, use, holders } of offers)
    if (use === "further") blockers.push({ kind: "key-in-use", name, holders });
  const replacesMasked = made.cannotUndo.some(({ isMasked }) => isMasked);
  const plan: Plan = {
    ...effects,
    ...(restore && { invalidValues: [], unlistedNames: [] }),
    base: { from, saved: base.stamps },
    commands: scriptOf(steps, ({ shown }) => shown),
    blockers,
    cannotRebuild,
    cannotUndo: made.cannotUndo.map(describeObstacle),
    keys: keys
      .filter(({ isUnused }) => !isUnused)
      .map((key) => useOf(key, references.has(key.reference), replacesMasked)),
    withoutPeer: false,
    notes: [...wanted.notes, ...minor.map(describeObstacle)],
    shortfalls: wanted.shortfalls ?? [],
  };
  return { plan, steps, references, offers, unsureDefaults, defaultsToKeep, result: made.result };
}

/** The plan from one configuration, whether that is a firewall's or a file's. `recall` finds defaults that it lacks. */
export async function planFrom(
  reader: Reader,
  { from, configuration }: { from: string; configuration: Configuration },
  wanted: Wanted,
  options: PrepareOptions,
  recall?: (unsure: Draft["unsureDefaults"]) => Promise<Defaults | undefined>,
): Promise<Draft & Pick<Prepared, "defaults" | "standing">> {
  await refuseBadLog(reader, options.log);
  const standing = await readStanding(reader);
  const limits = { ...options, standing, username: reader.settings?.username };
  const first = draft(from, configuration, wanted, limits);
  const defaults = first.unsureDefaults.length > 0 ? await recall?.(first.unsureDefaults) : undefined;
  const { result, ...drafted } = defaults?.size ? draft(from, { ...configuration, defaults }, wanted, limits) : first;
  const { plan } = drafted;
  const replay =
    wanted.replay ?? (await replayChange(reader, { before: configuration, after: result, traffic: plan }, options.log));
  if (replay) plan.replay = replay;
  return { ...drafted, defaults, standing: standing.rules };
}

function findUnsendable(transaction: Transaction, { steps }: Draft): Blocker[] {
  try {
    for (const step of steps) transaction.check({ command: wireOf(step) });
    return [];
  } catch (error) {
    return [toBlocker(toFault(error))];
  }
}

/** The plan from a configuration of the firewall's. `blockers` are what stands in the way of any change. */
export async function prepareOn(
  transaction: Transaction,
  { configuration, blockers }: { configuration: Configuration; blockers: Blocker[] },
  want: (current: Configuration) => Promise<Wanted>,
  options: PrepareOptions,
): Promise<Omit<Prepared, "base">> {
  const wanted = await want(configuration).catch((error: unknown) => {
    // A script may fail only because it builds on what is pending.
    refuse(blockers);
    throw error;
  });
  const drafted = await planFrom(transaction, { from: LIVE, configuration }, wanted, options, (unsure) =>
    recallDefaults(transaction, configuration, unsure),
  );
  const { run } = transaction.keys;
  noteKeys(run, wanted.keys ?? []);
  const all = [...blockers, ...drafted.plan.blockers, ...findTwoKeys(run)];
  drafted.plan.blockers = all.some(({ kind }) => kind === "failure")
    ? all
    : [...all, ...findUnsendable(transaction, drafted)];
  return { ...drafted, entry: wanted.entry, removedKeys: wanted.removedKeys, run };
}

export async function prepareChange(
  transaction: Transaction,
  want: (current: Configuration) => Promise<Wanted>,
  options: PrepareOptions,
): Promise<Prepared> {
  const { current, blockers, peer } = await readStart(transaction, options.withoutPeer);
  const prepared = await prepareOn(transaction, { ...current, blockers }, want, options);
  prepared.plan.withoutPeer = transaction.settings.haPeer !== undefined && !peer && blockers.length === 0;
  return { ...prepared, base: current.snapshot };
}

/** Another firewall of the run may have brought a second key to light since the plan was made. */
export function blockersOf({ plan, run }: Prepared): Blocker[] {
  return [...plan.blockers, ...findTwoKeys(run)];
}
