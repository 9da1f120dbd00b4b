import { overlaps } from "../../sets/ranges.ts";
import { BoxIndex } from "../space/box-index.ts";
import { ANY_INTERFACE, anyHas, type Box, DESTINATION, isEmpty, type Packet, SERVICE, SOURCE } from "../space/boxes.ts";
import type { Entry } from "./catalogue.ts";
import type { Doubt } from "./doubts.ts";
import type { Filter } from "./filter.ts";
import { isOnAt, type Moment, type Schedule } from "./schedules.ts";

/** `either` may allow or deny. `translate` is SAT, which does not end the scan. */
export type Action = "allow" | "deny" | "either" | "translate" | "goto" | "return";

/** What the firewall does without a rule of the administrator's. */
export type BuiltIn = "own-traffic" | "management" | "vpn" | "tunnel" | "ipv6-off" | "no-route";

export interface Rule {
  entry: Entry;
  action: Action;
  /** Where a Goto leads. */
  target?: RuleSet;
  filter: Filter;
  /** What else must hold for it to match, such as a schedule. */
  conditions: readonly Doubt[];
  /** The packets that surely match, and those that may. */
  sure: readonly Box[];
  maybe: readonly Box[];
  /** Its schedule, and the rule as it is while that is on. */
  timed?: { schedule: Schedule; whenOn: Rule };
  builtIn?: BuiltIn;
  /** The next rule, whose packets it drops: they do not pass whether that rule matches or not. */
  overrules?: Entry;
  /** What else it does, for telling whether two rules do the same. */
  effect?: string;
}

/** An index costs as much as some dozens of plain passes, and a small change needs only a few. */
const QUERIES_WITHOUT_INDEX = 12;

/** Whatever the source port, as in the index. */
function mayMeet(a: Box, b: Box): boolean {
  return overlaps(a[DESTINATION], b[DESTINATION]) && overlaps(a[SOURCE], b[SOURCE]) && overlaps(a[SERVICE], b[SERVICE]);
}

function mayMatch({ maybe }: Rule, packet: Packet): boolean {
  return anyHas(maybe, packet);
}

/** Rules in the order in which they are scanned. */
export class RuleSet {
  readonly entry: Entry | undefined;
  rules: Rule[] = [];
  #index: BoxIndex<Rule> | undefined;
  #queries = 0;

  constructor(entry?: Entry) {
    this.entry = entry;
  }

  get name(): string {
    return this.entry?.name ?? "main";
  }

  /** Those of the first `count` rules that may match a part of the box, and perhaps a few more. */
  near(box: Box, count?: number): readonly Rule[] {
    if (++this.#queries <= QUERIES_WITHOUT_INDEX)
      return this.rules.slice(0, count).filter(({ maybe }) => maybe.some((each) => mayMeet(each, box)));
    return this.#indexed().near(box, count);
  }

  /** The first rule that may match a packet. */
  firstFor(packet: Packet): Rule | undefined {
    return this.#indexed().first(packet, mayMatch);
  }

  #indexed(): BoxIndex<Rule> {
    this.#index ??= new BoxIndex(this.rules, ({ maybe }) => maybe);
    return this.#index;
  }
}

export function createRule(entry: Entry, action: Action, filter: Filter, conditions: readonly Doubt[]): Rule {
  const { inInterface, outInterface, source, destination, service, unrouted } = filter;
  const boxes = (
    side: "sure" | "maybe",
    from = inInterface[side],
    out = outInterface[side],
    to = destination[side],
  ): Box[] =>
    service[side]
      .map(({ services, sourcePorts }): Box => [from, out, source[side], to, services, sourcePorts])
      .filter((box) => !isEmpty(box));
  const maybe = boxes("maybe");
  for (const each of unrouted ?? []) maybe.push(...boxes("maybe", each.inInterface, ANY_INTERFACE, each.destination));
  return { entry, action, filter, conditions, sure: conditions.length > 0 ? [] : boxes("sure"), maybe };
}

export function onSchedule(whenOn: Rule, schedule: Schedule | undefined): Rule {
  if (!schedule) return whenOn;
  return { ...whenOn, conditions: [...whenOn.conditions, schedule.doubt], sure: [], timed: { schedule, whenOn } };
}

/** The rules as they are at a moment. Without one, every schedule stays a condition. */
export function rulesAt(rules: readonly Rule[], moment: Moment | undefined): readonly Rule[] {
  if (!moment || !rules.some(({ timed }) => timed)) return rules;
  return rules.flatMap((rule) => {
    const isActive = rule.timed && isOnAt(rule.timed.schedule, moment);
    return isActive === false ? [] : isActive && rule.timed ? rule.timed.whenOn : rule;
  });
}

/** Whether it may match packets for a leased address, which the routes would send elsewhere. */
export function mayTakeLease({ filter }: Rule): boolean {
  return filter.unrouted?.some(({ doubt }) => doubt.kind === "dynamic-address") === true;
}

export function doubtsOfRule({ filter, conditions }: Rule): Doubt[] {
  const { inInterface, outInterface, source, destination, service, unrouted = [] } = filter;
  return conditions.concat(
    inInterface.doubts,
    outInterface.doubts,
    source.doubts,
    destination.doubts,
    service.doubts,
    unrouted.map((each) => each.doubt),
  );
}
