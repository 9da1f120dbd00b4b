// `allow` and `deny`: the fewest rules, in the tidiest place in which the proof goes through.

import type { Model } from "../../policy/model/model.ts";
import type { Policy } from "../../policy/policy.ts";
import { attempt, counterexampleOf } from "../../policy/reach/lines.ts";
import { type PacketSet, resolveSet } from "../../policy/reach/packet-set.ts";
import { refuseEmpty } from "../../policy/reach/trace-set.ts";
import type { FlowSet } from "../../policy/types.ts";
import { ModelError } from "../../tree/tree.ts";
import { isBlockRule } from "../blocked.ts";
import { Draft, type Position } from "../draft.ts";
import { type IntentContext, type Proposal, Refusal } from "../intent.ts";
import { breachesOf, type Claim, prove, type Requirement } from "../proof.ts";
import { commentFor } from "../rules.ts";
import { type Decider, decidersOf, isWritten } from "./deciders.ts";
import {
  allowersOf,
  describeHolding,
  describeKept,
  describeUncarried,
  describeUnstoppable,
  keptIn,
  nameRules,
} from "./findings.ts";
import { forwardedParts } from "./forwards.ts";
import { describeLeftOut, describeNeighbours, withoutFirewall } from "./links.ts";
import { areasOf, type Part, partsToAllow, partsToDeny } from "./parts.ts";
import { positionsFor } from "./placement.ts";
import { mustAllow, mustDeny } from "./request.ts";
import { endOfDay, justAfter, scheduleUntil } from "./until.ts";
import { narrowedTo, type Verb, writePart } from "./write.ts";

export interface AccessIntent {
  kind: Verb;
  flow: FlowSet;
  /** For an allow, the last day, as in `2027-01-15`. */
  until?: string | undefined;
}

/** With more rules in the way than this, none gets an exception of its own. */
const MOST_OVERRIDDEN = 8;

/** A part that does not hold yet, with the first rules in its way. */
interface Open {
  part: Part;
  requirement: Requirement;
  deciders: Decider[];
  positions: Position[];
}

type Layout = { part: Part; position: Position }[];

const holds = (model: Model, requirement: Requirement): boolean => breachesOf(model, requirement).next().done === true;

/** `icmp` is an echo request with any code, as the firewall's own services for ping have it. */
function withWholeEcho(flow: FlowSet): FlowSet {
  const services = flow.services.flatMap((item) => (/^icmp(?:v?6)?$/i.test(item) ? ["icmp/8", "icmpv6/128"] : item));
  return { ...flow, services };
}

/** Every part in its first place, then in its second, and at last an exception right before each rule in its way. */
function* layoutsOf(model: Model, verb: Verb, open: Open[]): Generator<Layout> {
  const count = Math.max(...open.map(({ positions }) => positions.length));
  yield* Array.from({ length: count }, (_, at) =>
    open.map(({ part, positions }) => ({ part, position: (positions[at] ?? positions.at(-1)) as Position })),
  );
  if (verb === "deny" || open.some(({ deciders }) => deciders.length > MOST_OVERRIDDEN)) return;
  const exceptions = open.flatMap(({ part, deciders }) =>
    deciders.map(({ rule }) => ({ part: narrowedTo(model, part, rule), position: { before: rule.entry } })),
  );
  if (exceptions.length === 0) return;
  // At the end, a rule is dead unless some of its packets meet no other.
  const rest = open.filter(({ requirement }) =>
    breachesOf(model, requirement).some(({ way }) => !way.outcomes[1].rule),
  );
  yield exceptions;
  if (rest.length > 0) yield [...exceptions, ...rest.map(({ part }) => ({ part, position: "end" as const }))];
}

function refuseBlocked(model: Model, requirement: Requirement): void {
  const [blocked] = decidersOf(model, requirement, isBlockRule);
  if (!blocked) return;
  const { packet, reason } = counterexampleOf(model, blocked.found);
  throw new Refusal(`${packet}: ${reason} No allow overrides a block. To lift it, use block --remove.`);
}

function refuseBypass(after: Model, set: PacketSet, kept: Decider[]): void {
  if (kept.length > 0 && keptIn(after, set).length < kept.length)
    throw new Refusal(`A rule for it would get round ${nameRules(kept)}. Ask for less, or move that rule up.`);
}

/** Some packets are excused, but never all. */
function refuseIfNonePasses(model: Model, set: PacketSet): void {
  if (!allowersOf(model, set).next().done) return;
  const [found] = breachesOf(model, { goalIn: mustAllow(model, set).goalIn });
  if (!found) return;
  const { packet, reason } = counterexampleOf(model, found);
  throw new Refusal(`None of it would pass. ${packet}: ${reason}`);
}

/** What goes on after the last day is no success, and if that is all of it, nothing is done. */
function findLasting(model: Model, set: PacketSet, end: string): string[] {
  const names = nameRules(allowersOf(model, set, justAfter(end)));
  const day = end.slice(0, 10);
  if (names && holds(model, { ...mustAllow(model, set), moment: justAfter(end) }))
    throw new Refusal(
      `It would not end on ${day}, since it is allowed after that by ${names}. Change that rule first.`,
    );
  return names ? [`A part of it does not end on ${day}, since it is allowed after that by ${names}.`] : [];
}

export function planAccess(policy: Policy, intent: AccessIntent, { now, message }: IntentContext): Proposal {
  const { model, configuration } = policy;
  const verb = intent.kind;
  if (intent.flow.sourcePort !== undefined || intent.flow.inInterface !== undefined)
    throw new ModelError(`${verb} takes no source port and no "in". Name the source alone.`);
  const flow = withWholeEcho(intent.flow);
  const typed = resolveSet(model, flow);
  const set = verb === "allow" ? { ...typed, destinations: withoutFirewall(model, typed.destinations) } : typed;
  const end = intent.until === undefined ? undefined : endOfDay(intent.until, now);
  const requirementOf = (own: PacketSet, isPart = false): Requirement =>
    verb === "allow" ? mustAllow(model, own, end) : mustDeny(model, own, isPart);
  const whole = requirementOf(set);
  refuseEmpty(whole.goalIn(model), flow);
  if (verb === "allow") refuseBlocked(model, whole);
  const kept = verb === "allow" ? keptIn(model, set) : [];
  const notes = verb === "allow" ? [...describeKept(kept, set), ...describeLeftOut(typed, set)] : [];
  const shortfalls = verb === "deny" ? describeUnstoppable(model, set) : end ? findLasting(model, set, end) : [];
  (verb === "deny" ? shortfalls : notes).push(...describeNeighbours(model, set));
  const uncarriedIn = (own: Model): string[] => (verb === "allow" ? describeUncarried(own, set) : []);
  if (holds(model, whole)) {
    if (verb === "allow") refuseIfNonePasses(model, set);
    return {
      configuration,
      notes: [...describeHolding(model, verb, set), ...notes, ...uncarriedIn(model)],
      shortfalls,
    };
  }

  const keptRules = kept.map(({ rule }) => rule);
  const openOf = (parts: Part[]): Open[] =>
    parts.flatMap((part) => {
      const requirement = requirementOf(part.set, true);
      const deciders = decidersOf(model, requirement, isWritten)
        .take(MOST_OVERRIDDEN + 1)
        .toArray();
      if (deciders.length === 0 && holds(model, requirement)) return [];
      return { part, requirement, deciders, positions: positionsFor(model, verb, part, deciders[0]?.rule, keptRules) };
    });
  const forwarded = verb === "deny" ? forwardedParts(model, set) : [];
  const variants = set.destinations.some(({ interfaces }) => interfaces) ? [false, true] : [false];
  const shapes =
    verb === "allow"
      ? [partsToAllow(model, typed, flow.services)]
      : variants.map((byAddress) => [...partsToDeny(model, set, flow.services, byAddress), ...forwarded]);

  let refusal: ModelError | undefined;
  for (const open of shapes.map(openOf).sort((a, b) => a.length - b.length)) {
    const areas = open.flatMap(({ part }) => areasOf(model, part));
    const claim: Claim = {
      holds: [whole],
      mayChange: areas.flatMap(({ box, lease }) => (lease ? [] : [box])),
      mayChangeLeased: areas.filter(({ lease }) => lease),
      only: verb === "allow" ? ["opens", "may-open"] : ["closes", "may-close"],
    };
    for (const layout of open.length > 0 ? layoutsOf(model, verb, open) : [[]]) {
      const draft = new Draft(policy);
      const more = { ...(end && { Schedule: scheduleUntil(draft, model, end) }), ...commentFor(message) };
      // Of two rules that are put after the same one, the later comes first.
      const { after = [], others = [] } = Object.groupBy(layout, ({ position }) =>
        typeof position === "object" && "after" in position ? "after" : "others",
      );
      for (const { part, position } of [...after.toReversed(), ...others]) writePart(draft, verb, part, position, more);
      const proved = attempt(() => {
        const after = prove(policy, draft.configuration, claim).model;
        refuseBypass(after, set, kept);
        if (verb === "allow") refuseIfNonePasses(after, set);
        return after;
      });
      if (proved instanceof ModelError) {
        refusal = proved;
        continue;
      }
      const overridden = [
        ...new Map(open.flatMap(({ deciders }) => deciders.map((each) => [each.rule, each]))).values(),
      ];
      if (overridden.length > 0) notes.unshift(`It overrides ${nameRules(overridden)}.`);
      notes.push(...uncarriedIn(proved));
      if (end) notes.push(`The firewall ends it at ${end}, by its own clock.`);
      return { configuration: draft.configuration, notes, shortfalls };
    }
  }
  throw refusal;
}
