// What an allow or a deny says beside its edits.

import { mention } from "../../policy/mention.ts";
import type { Model } from "../../policy/model/model.ts";
import { allowedIn, deniedIn } from "../../policy/reach/goals.ts";
import { counterexampleOf } from "../../policy/reach/lines.ts";
import type { PacketSet } from "../../policy/reach/packet-set.ts";
import { nameOfRule } from "../../policy/traffic/lines.ts";
import { describeCondition } from "../../policy/traffic/wording.ts";
import { ALL_IPV4, PRIVATE } from "../../sets/addresses.ts";
import { covers, intersect } from "../../sets/ranges.ts";
import { type Decider, decidersOf, isWritten } from "./deciders.ts";
import { isKept } from "./request.ts";
import { describeStillOpen } from "./still-open.ts";
import type { Verb } from "./write.ts";

const MOST_NAMED = 3;

/** It takes one more than it names, so that it can say that there are more. */
export function nameRules(deciders: Iterable<Decider>): string {
  const some = Iterator.from(deciders)
    .take(MOST_NAMED + 1)
    .toArray();
  const names = some.slice(0, MOST_NAMED).map(({ rule, found }) => {
    const [doubt] = found.way.holding;
    return nameOfRule(rule) + (doubt ? ` (${describeCondition({ doubt, holds: true })})` : "");
  });
  return names.join(", ") + (some.length > MOST_NAMED ? " and more" : "");
}

export function allowersOf(model: Model, set: PacketSet, time?: { time: string }): Generator<Decider> {
  const goal = allowedIn(model, set, "routed");
  return decidersOf(model, { goalIn: () => goal, ...(time && { moment: time }) });
}

export function describeHolding(model: Model, verb: Verb, set: PacketSet): string[] {
  if (verb === "deny") {
    const goal = deniedIn(model, set);
    const names = nameRules(decidersOf(model, { goalIn: () => goal }, isWritten));
    return [names ? `It is denied already, by ${names}.` : "No rule allows it."];
  }
  const allowers = allowersOf(model, set)
    .take(MOST_NAMED + 1)
    .toArray();
  const translated = allowers.filter(({ found }) => found.way.outcomes[1].delivery?.destination);
  return [
    `It is allowed already, by ${nameRules(allowers)}.`,
    ...translated
      .map(({ found }) => counterexampleOf(model, found))
      .map(({ packet, reason }) => `${packet}: ${reason}`),
  ];
}

/** The rules that go on denying a share of what is allowed. */
export function keptIn(model: Model, set: PacketSet): Decider[] {
  const goal = deniedIn(model, set);
  return [...decidersOf(model, { goalIn: () => goal }, (rule) => isWritten(rule) && isKept(model, rule, set))];
}

export function describeKept(kept: readonly Decider[], { sources, destinations }: PacketSet): string[] {
  const isHidden = destinations.some(({ addresses }) => {
    const own = intersect(addresses, ALL_IPV4);
    return own.length > 0 && covers(PRIVATE, own);
  });
  return [
    ...(kept.length > 0 ? [`This stays in force, and still denies a part of it: ${nameRules(kept)}.`] : []),
    ...(isHidden && sources.some(({ kind }) => kind === "internet")
      ? ["The internet cannot send to a private address. For a port forward, use publish."]
      : []),
  ];
}

/** Of `any` source, what no tunnel or route carries is excused. */
export function describeUncarried(model: Model, set: PacketSet): string[] {
  if (!set.sources.some(({ kind }) => kind === "any")) return [];
  const goal = deniedIn(model, set);
  const [first] = decidersOf(model, { goalIn: () => goal }, (rule) => !isWritten(rule));
  if (!first) return [];
  const { packet, reason } = counterexampleOf(model, first.found);
  return [`No rule can open a part of it, such as ${packet}. ${reason}`];
}

export function describeUnstoppable(model: Model, set: PacketSet): string[] {
  const goal = allowedIn(model, set, "anywhere", "exactly");
  const open = [...decidersOf(model, { goalIn: () => goal }, ({ builtIn }) => builtIn !== undefined)];
  return [...Map.groupBy(open, ({ rule }) => mention(rule.entry)).values()].map(([first]) =>
    describeStillOpen(model, first as Decider, set.sources),
  );
}
