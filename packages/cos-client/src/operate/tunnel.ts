// A tunnel is one change on two firewalls. Both are read, and both ends are planned and proved, before either gets an edit.

import {
  type Configuration,
  type Pair,
  planTunnel,
  Refusal,
  Secret,
  type TunnelParty,
  type TunnelProposal,
  type TunnelWish,
} from "@pi-clavister/cos-model";
import { refuse } from "../change/blockers.ts";
import { type PlannedEnd, tunnelKeyName, wantTunnelEnd } from "../change/from-tunnel.ts";
import { type PrepareOptions, planFrom } from "../change/prepare.ts";
import { clearLeftovers, readStart } from "../change/readiness.ts";
import { onlyPlansOn, readGround, stageWanted } from "../change/stage-only.ts";
import type { Wanted } from "../change/wanted.ts";
import type { KeyOffer } from "../connection/keys.ts";
import type { Transaction } from "../connection/transaction.ts";
import { loadConfiguration } from "../reading/load.ts";
import { FirewallError } from "../safety/errors.ts";
import { Fault } from "../safety/fault.ts";
import { type DeployOptions, type DeployResult, inTurn, prepare, refusalOf } from "./deployments.ts";
import { type CallOptions, type Firewall, type Outside, TRANSACT } from "./firewall.ts";
import { keyRunFor, type NamedFirewall } from "./fleet.ts";
import { withReader } from "./questions.ts";
import { type Staging, type StagingOptions, stageChange } from "./staging.ts";

/** A result for each end, or what went wrong. An end without a failure of its own was left as it was. */
export type OnBothEnds<Result> = { results: Pair<Result> } | { failures: Pair<FirewallError | undefined> };

/** A backup or a file that stands for an end. `firewall` brings its backups and standing rules. */
export interface StoredEnd {
  /** This end's own lines, where the two differ. */
  log?: PrepareOptions["log"];
  name: string;
  from: string;
  firewall?: Firewall | undefined;
}

interface ReadEnd {
  name: string;
  configuration: Configuration;
  offer?: KeyOffer;
}

const caught = (error: unknown): FirewallError | Promise<never> =>
  error instanceof FirewallError ? error : Promise.reject(error);

async function onBoth<End, Result>(
  ends: Pair<End>,
  work: (end: End, at: 0 | 1) => Promise<Result>,
): Promise<OnBothEnds<Result>> {
  const both = await Promise.all([work(ends[0], 0).catch(caught), work(ends[1], 1).catch(caught)]);
  const [first, second] = both.map((each) => (each instanceof FirewallError ? each : undefined));
  return first || second ? { failures: [first, second] } : { results: both as Pair<Result> };
}

/** What a turn returns is redacted, so what must keep its secrets is handed past it. */
async function unredacted<Value>(turn: (keep: (value: Value) => object) => Promise<unknown>): Promise<Value> {
  let kept: Value | undefined;
  await turn((value) => {
    kept = value;
    return {};
  });
  return kept as Value;
}

/** A refusal is about the pair, and counts as the first end's failure. */
async function planEnds(
  read: OnBothEnds<ReadEnd>,
  wish: TunnelWish,
  { message }: CallOptions,
): Promise<OnBothEnds<PlannedEnd>> {
  if ("failures" in read) return read;
  const ends = read.results;
  const reference = `{{random:${tunnelKeyName(ends.map(({ name }) => name))}}}`;
  const key = new Secret(ends[0].offer?.value ?? reference, reference);
  const partyOf = ({ name, configuration, offer }: ReadEnd): TunnelParty => ({
    name,
    configuration,
    holdsKey: offer?.isHere ?? false,
  });
  const planned = await unredacted<Pair<TunnelProposal>>((keep) =>
    withReader(undefined, {}, true, async () => {
      try {
        return keep(
          planTunnel([partyOf(ends[0]), partyOf(ends[1])], wish, { key, reference, message, now: new Date() }),
        );
      } catch (error) {
        throw error instanceof Refusal ? new Fault("not sent", "plan-refused", error.message) : error;
      }
    }),
  ).catch(caught);
  if (planned instanceof FirewallError) return { failures: [planned, undefined] };
  return onBoth(ends, async ({ configuration, offer }, at) => ({
    base: configuration,
    proposal: planned[at],
    offer: planned[at].writesKey ? offer : undefined,
  }));
}

async function readAndPlan(
  ends: Pair<NamedFirewall>,
  wish: TunnelWish,
  options: CallOptions,
  read: (transaction: Transaction, outside: Outside, end: NamedFirewall) => Promise<Configuration>,
): Promise<OnBothEnds<PlannedEnd>> {
  const keyName = tunnelKeyName(ends.map(({ name }) => name));
  const readEnd = (end: NamedFirewall): Promise<ReadEnd> =>
    unredacted((keep) =>
      end.firewall[TRANSACT](options, async (transaction, outside) => {
        const configuration = await read(transaction, outside, end);
        return keep({ name: end.name, configuration, offer: await transaction.keys.look(keyName, "PSK", "PSKAscii") });
      }),
    );
  return planEnds(await onBoth(ends, readEnd), wish, options);
}

/** Plans both ends, or fails with what blocks one. `carryOut` takes each `plan`. */
export async function prepareTunnel(
  ends: Pair<NamedFirewall>,
  wish: TunnelWish,
  optionsFor: (end: NamedFirewall) => DeployOptions,
): Promise<OnBothEnds<DeployResult>> {
  const keyRun = await keyRunFor([...ends]);
  const planned = await readAndPlan(
    ends,
    wish,
    { ...optionsFor(ends[0]), keyRun },
    async (transaction, { exit, call }, end) => {
      const { confirmLeftovers, withoutPeer } = optionsFor(end);
      await clearLeftovers(
        transaction,
        confirmLeftovers && ((rows) => call(() => confirmLeftovers(exit.value(rows), transaction.signal))),
      );
      const { current, blockers } = await readStart(transaction, withoutPeer);
      refuse(blockers);
      return current.configuration;
    },
  );
  if ("failures" in planned) return planned;
  return onBoth(planned.results, async (end, at) => {
    const options = { ...optionsFor(ends[at]), keyRun };
    const result = await prepare(ends[at].firewall, { kind: "tunnel", end }, options);
    const refusal = refusalOf(result.plan, options);
    if (refusal) throw refusal;
    return result;
  });
}

/** The plans from two backups or files. Nothing is sent, and no key is made. */
export async function planTunnelFrom(
  ends: Pair<StoredEnd>,
  wish: TunnelWish,
  options: CallOptions & Pick<PrepareOptions, "log" | "expect">,
): Promise<OnBothEnds<DeployResult>> {
  const readEnd = ({ name, from, firewall }: StoredEnd): Promise<ReadEnd & { warnings: string[] }> =>
    unredacted((keep) =>
      withReader(firewall, options, true, async (reader) =>
        keep({ ...(await loadConfiguration(reader, from)), name, warnings: reader.warnings }),
      ),
    );
  const read = await onBoth(ends, readEnd);
  if ("failures" in read) return read;
  const planned = await planEnds(read, wish, options);
  if ("failures" in planned) return planned;
  return onBoth(planned.results, (end, at) =>
    withReader(ends[at].firewall, options, true, async (reader) => {
      const base = { from: ends[at].from, configuration: end.base };
      const { plan } = await planFrom(reader, base, await wantTunnelEnd(end.base, end), {
        expect: options.expect,
        log: ends[at].log ?? options.log,
      });
      refuse(plan.blockers, true);
      return { status: "planned" as const, plan, warnings: [...read.results[at].warnings, ...reader.warnings] };
    }),
  );
}

/** The first end keeps its turn until the second has its edits, so that it can still take its own back. */
async function stageBoth(
  ends: Pair<NamedFirewall>,
  planned: Pair<PlannedEnd>,
  options: StagingOptions,
): Promise<OnBothEnds<Staging>> {
  // Turns are taken in the order of the names, so that two tunnels cannot wait for each other.
  const [outer, inner] = ends[0].name < ends[1].name ? ([0, 1] as const) : ([1, 0] as const);
  const outcomes: (Staging | FirewallError | undefined)[] = [undefined, undefined];
  const stageInner = async (): Promise<void> => {
    const source = { kind: "tunnel", end: planned[inner] } as const;
    outcomes[inner] = await stageChange(ends[inner].firewall, source, options).catch(caught);
    if (outcomes[inner] instanceof FirewallError)
      throw new Fault("not sent", "plan-refused", `This end is not staged, since ${ends[inner].name} failed.`);
  };
  outcomes[outer] = await inTurn(ends[outer].firewall, options, async (transaction, _outside, onStage) => {
    const want = (current: Configuration): Promise<Wanted> => wantTunnelEnd(current, planned[outer]);
    const result = await stageWanted(transaction, want, { ...options, onStage, lastStep: stageInner });
    if (result.status !== "staged") await stageInner();
    return result;
  }).catch(caught);
  const [first, second] = outcomes.map((each) => (each instanceof FirewallError ? each : undefined));
  return first || second ? { failures: [first, second] } : { results: outcomes as unknown as Pair<Staging> };
}

/** Makes both ends pending or neither, and activates nothing. */
export async function stageTunnel(
  ends: Pair<NamedFirewall>,
  wish: TunnelWish,
  given: StagingOptions,
): Promise<OnBothEnds<Staging>> {
  const options = { ...given, keyRun: await keyRunFor([...ends]) };
  const onlyPlans: boolean[] = [];
  const planned = await readAndPlan(ends, wish, options, async (transaction) => {
    onlyPlans.push(onlyPlansOn(transaction));
    return (await readGround(transaction)).base;
  });
  if ("failures" in planned) return planned;
  // A model that may only read one of them stages neither.
  const isDryRun = options.isDryRun || onlyPlans.includes(true);
  const plans = await onBoth(planned.results, async (end, at) => {
    const result = await stageChange(ends[at].firewall, { kind: "tunnel", end }, { ...options, isDryRun: true });
    const refusal = isDryRun ? undefined : refusalOf(result.plan);
    if (refusal) throw refusal;
    return result;
  });
  if (isDryRun || "failures" in plans) return plans;
  // The log has been read for the same two plans.
  const replayed = (at: 0 | 1): PlannedEnd => ({ ...planned.results[at], replay: plans.results[at].plan.replay });
  const staged = await stageBoth(ends, [replayed(0), replayed(1)], options);
  if ("failures" in staged) return staged;
  // An alert is given only once.
  return onBoth(staged.results, async (result, at) => ({ ...result, alert: result.alert ?? plans.results[at].alert }));
}
