import {
  type ChangeSource,
  carryOut,
  counted,
  type DeployResult,
  describeNotes,
  describeReplays,
  FirewallError,
  formatPlan,
  type NamedFirewall,
  type Plan,
  prepare,
  refusalOf,
  shorten,
} from "@pi-clavister/cos-client";
import type { FleetTools, Output, Verdict, Visit } from "../host.ts";
import { type Changer, writeResult } from "./change.ts";

/** One canary, then ever more. The last size repeats. */
const WAVE_SIZES = [1, 4, 16, 32];

/** A change that has been planned on many firewalls. */
export interface Rollout {
  plans: Map<NamedFirewall, DeployResult | FirewallError>;
  /** A pair gets a change once. These are its other nodes, each with the one that stands for it. */
  followers: Map<NamedFirewall, NamedFirewall>;
}

/** Only nodes that name each other are a pair. Any other is planned by itself, which reports the settings error. */
async function findFollowers(targets: NamedFirewall[]): Promise<Rollout["followers"]> {
  const peers = new Map<string, string | undefined>();
  for (const { name, firewall } of targets) peers.set(name, (await firewall.settings().catch(() => undefined))?.haPeer);
  return new Map(
    targets.flatMap((target, at) => {
      const first = targets
        .slice(0, at)
        .find(({ name }) => peers.get(target.name) === name && peers.get(name) === target.name);
      return first ? [[target, first] as const] : [];
    }),
  );
}

/** The commands that a node's file asks for. One that is only out of date asks for none. */
function editsIn(result: DeployResult | FirewallError | undefined): string {
  if (!result || result instanceof FirewallError) return "";
  const { blockers, commands } = result.plan;
  return blockers.some(({ kind }) => kind === "later-work" || kind === "no-base") ? "" : commands.join("\n");
}

/** Each node of a pair has an export, and an edit of the second one must not pass unseen. */
function leadByEdits({ plans, followers }: Rollout, second: NamedFirewall, first: NamedFirewall): void {
  const [own, other] = [editsIn(plans.get(second)), plans.get(first)];
  const leads =
    own !== "" && other !== undefined && !(other instanceof FirewallError) && other.plan.commands.length === 0;
  if (leads) {
    followers.delete(second);
    followers.set(first, second);
  } else if (own !== "" && own !== editsIn(other) && !(other instanceof FirewallError)) {
    const reason = `Its export and that of its peer, ${second.name}, ask for different changes. Export both again, and edit one.`;
    plans.set(first, new FirewallError("not sent", "plan-refused", reason));
  }
  plans.delete(leads ? first : second);
}

export async function prepareAll(
  targets: NamedFirewall[],
  sourceFor: (target: NamedFirewall) => ChangeSource | Promise<ChangeSource>,
  { optionsFor }: Changer,
  { visitAll }: FleetTools,
  { hasFileForEach = false }: { hasFileForEach?: boolean } = {},
): Promise<Rollout> {
  const followers = await findFollowers(targets);
  const results: Rollout["plans"] = new Map();
  const plan = async (target: NamedFirewall): Promise<void> => {
    const planning = Promise.resolve(sourceFor(target)).then((source) =>
      prepare(target.firewall, source, optionsFor(target)),
    );
    results.set(
      target,
      await planning.catch((error: unknown) => (error instanceof FirewallError ? error : Promise.reject(error))),
    );
  };
  await visitAll(
    targets.filter((target) => !followers.has(target)),
    plan,
  );
  // The node that is down may be the first one.
  const standIns = [...followers].flatMap(([second, first]) =>
    optionsFor(second).withoutPeer && results.get(first) instanceof FirewallError ? second : [],
  );
  for (const second of standIns) followers.delete(second);
  await visitAll(standIns, plan);
  const pairs = hasFileForEach ? [...followers] : [];
  await visitAll(
    pairs.map(([second]) => second),
    plan,
  );
  for (const [second, first] of pairs) leadByEdits({ plans: results, followers }, second, first);
  return {
    followers,
    plans: new Map(
      targets.flatMap((target) =>
        [results.get(target)].flatMap((result) => (result ? [[target, result] as const] : [])),
      ),
    ),
  };
}

/** Notes do not make two plans differ, since they name each firewall's own backups. Nor do their logs. */
function describePlans(plans: Map<NamedFirewall, Plan>, unplanned: string[], full: boolean): string {
  const bare = (plan: Plan): Plan => ({ ...plan, keys: [], notes: [], shortfalls: [], replay: undefined });
  const groups = Map.groupBy(plans, ([, plan]) => formatPlan(bare(plan), true));
  const sections = [...groups.values()].map((members) => {
    const names = members.map(([{ name }]) => name);
    const [[, plan]] = members as [[NamedFirewall, Plan]];
    const byNote = Map.groupBy(
      members.flatMap(([{ name }, own]) => describeNotes(own).map((note) => ({ name, note }))),
      ({ note }) => note,
    );
    const notes = [...byNote].map(([note, own]) =>
      own.length === names.length ? note : `${own.map(({ name }) => name).join(", ")}: ${note}`,
    );
    const replays = describeReplays(
      members.map(([{ name }, { replay }]) => ({ name, replay })),
      full,
    );
    const text = formatPlan({ ...bare(plan), notes: [...replays, ...shorten(notes, { full, length: 10 })] }, full);
    return `[${counted(names.length, "firewall")}: ${names.join(", ")}]\n${text}`;
  });
  const leftOut = unplanned.length > 0 ? [`Left out, as they could not be planned: ${unplanned.join(", ")}`] : [];
  return [...sections, ...leftOut].join("\n\n");
}

function skip(output: Output, why: string): Verdict {
  output.setStatus("skipped");
  output.json.reason = why;
  output.write({ headline: `Skipped: ${why}. Nothing was sent.` });
  return "declined";
}

/** Asks once, then changes the firewalls in growing waves, and starts no wave after a failure. */
export async function carryOutInWaves(
  { plans, followers }: Rollout,
  changer: Changer,
  tools: FleetTools,
  afterwards?: Visit,
): Promise<void> {
  const { ask, attended, isDryRun, full, host, optionsFor } = changer;
  const settled = new Map<NamedFirewall, Plan>();
  const failed: string[] = [];
  const warningsOf = (target: NamedFirewall): string[] => {
    const planned = plans.get(target);
    return planned && !(planned instanceof FirewallError) ? planned.warnings : [];
  };
  const change = async (target: NamedFirewall, plan: Plan): Promise<void> => {
    const { failure } = await tools.report(target, async (output) => {
      const result = await carryOut(plan, optionsFor(target)).catch((error: unknown) => {
        if (!(error instanceof FirewallError && error.code === "changes-moved" && error.outcome === "not sent"))
          throw error;
      });
      if (!result) return skip(output, "its configuration has changed since it was planned");
      settled.set(target, plan);
      const warnings = [...new Set([...warningsOf(target), ...result.warnings])];
      return writeResult({ ...result, warnings }, output) ?? afterwards?.(target, output);
    });
    if (failure) failed.push(target.name);
  };

  const [changing, holding] = [new Map<NamedFirewall, Plan>(), new Map<NamedFirewall, Plan>()];
  const unplanned: string[] = [];
  for (const [target, result] of plans) {
    const refusal =
      result instanceof FirewallError ? result : refusalOf(result.plan, { attended: attended || isDryRun });
    if (result instanceof FirewallError || refusal) {
      unplanned.push(target.name);
      await tools.report(target, () => Promise.reject(refusal));
    } else if (isDryRun) {
      settled.set(target, result.plan);
      await tools.report(target, async (output) => writeResult(result, output));
    } else (result.plan.commands.length > 0 ? changing : holding).set(target, result.plan);
  }
  // Their checks run too, and one that fails there would fail on the rest.
  await tools.visitAll([...holding.keys()], (target) => change(target, holding.get(target) as Plan));

  const waiting = [...changing.keys()];
  const withWarnings = [...changing].map(([target, plan]): [NamedFirewall, Plan] => [
    target,
    { ...plan, notes: [...plan.notes, ...warningsOf(target)] },
  ]);
  const details = describePlans(new Map(withWarnings), unplanned, full);
  const question = `Make these changes on ${counted(waiting.length, "firewall")}?`;
  const mustAsk = waiting.length > 0 && failed.length === 0;
  if (!ask && mustAsk) host.open({ name: "", oneOfSeveral: false }).notice(details);
  const isAgreed = !mustAsk || !ask || (await ask(details, question, "Deploy in waves", host.signal));
  const stoppedBy = (): string | undefined => {
    if (!isAgreed) return "you declined";
    if (failed.length > 0) return `${failed[0]} failed`;
    return host.signal.aborted ? "it was cancelled" : undefined;
  };
  for (let wave = 0; waiting.length > 0 && !stoppedBy(); wave++) {
    const next = waiting.splice(0, WAVE_SIZES[wave] ?? WAVE_SIZES.at(-1));
    await tools.visitAll(next, (target) => change(target, changing.get(target) as Plan));
  }
  for (const target of waiting) await tools.report(target, async (output) => skip(output, stoppedBy() ?? ""));

  for (const [target, first] of followers) {
    await tools.report(target, async (output) => {
      const plan = settled.get(first);
      if (plan?.withoutPeer) return skip(output, `it does not answer, so ${first.name} went on without it`);
      output.setStatus("with-peer");
      Object.assign(output.json, { peer: first.name }, !plan && { ok: false });
      output.write({
        headline: `It follows its peer, ${first.name}${plan ? "" : ", which needs attention. If that is down, --without-peer goes on with this node"}.`,
      });
      return plan ? undefined : "declined";
    });
  }
}
