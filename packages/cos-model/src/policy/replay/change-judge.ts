import type { LoggedFlow } from "@pi-clavister/cos-log";
import { has } from "../../sets/ranges.ts";
import type { Configuration } from "../../tree/tree.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY } from "../model/outcomes.ts";
import { lookUp } from "../model/routing-rules.ts";
import type { Rule } from "../model/rule.ts";
import { Policy } from "../policy.ts";
import { BoxIndex } from "../space/box-index.ts";
import {
  anyHas,
  type Box,
  boxesOverlap,
  boxHas,
  onAnyExit,
  type Packet,
  SOME_INTERFACE,
  withExit,
} from "../space/boxes.ts";
import { withAsides } from "../traffic/aside.ts";
import { findShifts } from "../traffic/compare.ts";
import { type Comparison, comparisonOf } from "../traffic/comparison.ts";
import type { DifferenceKind } from "../traffic/differences.ts";
import { changedLinks } from "../traffic/links.ts";
import { type Comparison as Judged, LogJudge } from "../usage/log-judge.ts";
import { type LoggedPacket, sourcePortOf } from "../usage/logged-packet.ts";
import { tunnelsCutOff } from "./carried.ts";
import { fateOf } from "./fate.ts";
import { KnownFates } from "./known-fates.ts";
import type { Fate } from "./types.ts";

const PORT_CLASSES = 65_538;

/** Says what one change would do to logged flows. */
export class ChangeJudge {
  readonly before: LogJudge;
  /** Whether it may stop any traffic at all. */
  readonly mayClose: boolean;
  /** What decides some of the traffic that it may stop. */
  readonly closers: Rule[];
  readonly #after: LogJudge;
  readonly #comparison: Comparison;
  readonly #suspects: BoxIndex<Box>;
  readonly #known: KnownFates;
  readonly #mayOpen: boolean;
  /** Whether traffic that still passes may go elsewhere, or meet a new inspection. */
  readonly #mayDivert: boolean;
  /** The interfaces whose link, peer, key or gateway changes, and the tunnels that may lose their line. */
  readonly #relinked: Set<string>;
  /** Those that are gone while others are new, so they may only have been renamed. */
  readonly #perhapsRenamed: Set<string>;
  readonly #touchesRule = new Map<string, boolean>();

  constructor(before: Configuration, after: Configuration, now: Date) {
    const old = new Policy(before, { now });
    const current = old.successor(after);
    const models = [old.model, current.model] as const;
    const comparison = comparisonOf(models);
    this.before = new LogJudge(old);
    this.#after = new LogJudge(current);
    this.#comparison = comparison;
    this.#suspects = new BoxIndex(
      comparison.suspects.map(({ box }) => box),
      (box) => [box],
    );
    const [was, is] = [old.model.routing.interfaces, current.model.routing.interfaces];
    const gone = is.isSubsetOf(was) ? [] : [...was.difference(is)];
    this.#perhapsRenamed = new Set(gone.map((number) => old.model.numbers.names[number] as string));

    const { shifts, byRule, complete } = findShifts(comparison);
    const sorted = withAsides(shifts, comparison);
    const relinked = new Set(changedLinks(models).map((link) => link.interface));
    const closed = sorted.filter(({ kind, aside }) => !aside && (kind === "closes" || kind === "may-close"));
    this.#relinked = relinked.union(new Set(tunnelsCutOff(old.model, relinked, closed)));
    this.#known = new KnownFates(complete && byRule.length === 0 ? shifts : []);
    const all = [...sorted, ...byRule.map((shift) => ({ ...shift, aside: undefined }))];
    const shows = (...kinds: DifferenceKind[]): boolean => !complete || all.some(({ kind }) => kinds.includes(kind));
    this.mayClose = shows("closes", "may-close") || this.#relinked.size > 0;
    this.#mayOpen = shows("opens", "may-open");
    this.#mayDivert = shows("redirects", "may-close");
    const closers = all.flatMap(({ kind, aside, outcomes: [{ rule }] }) =>
      rule && (kind === "closes" || kind === "may-close") && !(aside && rule.builtIn) ? rule : [],
    );
    const isWhole = complete && this.#relinked.size === 0;
    const others = isWhole
      ? []
      : old.model.sets.flatMap(({ rules }) => rules).filter((rule) => this.#mayStop(rule, complete));
    this.closers = [...closers, ...others];
  }

  /** A whole number that is equal for source ports that neither side tells apart. */
  classOfPort(port: number | undefined): number {
    return this.before.classOfPort(port) * PORT_CLASSES + this.#after.classOfPort(port);
  }

  /** Whether the configuration before the change has it. */
  knowsInterface(name: string): boolean {
    const { numbers, routing } = this.before.policy.model;
    const number = numbers.find(name);
    return number !== undefined && (routing.isPartial || routing.interfaces.has(number));
  }

  /** For lines that cannot be replayed: whether the rule that they name may have a part in the change. */
  mayConcern(name: string): boolean {
    const entries = this.before.rulesNamed.get(name);
    if (!entries || this.#relinked.size > 0) return true;
    const rules = (): Rule[] => this.before.policy.model.sets.flatMap((set) => set.rules);
    const touches =
      this.#touchesRule.get(name) ?? rules().some((rule) => entries.includes(rule.entry) && this.#isSuspect(rule));
    this.#touchesRule.set(name, touches);
    return touches;
  }

  /** `today` is how the configuration before the change judges the flow. */
  fateOf(flow: LoggedFlow, packet: LoggedPacket, today: Judged): Fate | undefined {
    const isAllowed = flow.verdict === "allow";
    // What has been stopped since, or let through since, is not this change's doing.
    if (!(today.outcomes & (isAllowed ? ALLOW : DENY))) return undefined;
    if (!isAllowed) return this.#mayOpen ? this.#byRules(flow, packet, today) : undefined;
    const fate = this.#byRules(flow, packet, today);
    const passes = (names: Set<string>): boolean => names.has(flow.inInterface) || names.has(flow.outInterface);
    if (fate === "closes") return this.#perhapsRenamed.has(flow.inInterface) ? "mayClose" : fate;
    return fate ?? (passes(this.#relinked) ? "mayClose" : undefined);
  }

  #byRules(flow: LoggedFlow, packet: LoggedPacket, today: Judged): Fate | undefined {
    const { models } = this.#comparison;
    const { source, destination, service } = packet;
    const arrival = flow.inInterface ? models[0].numbers.find(flow.inInterface) : undefined;
    const sourcePort = sourcePortOf(flow, service);
    const isAllowed = flow.verdict === "allow";
    const follow = (): Fate | undefined => {
      const { outcomes } = this.#after.compare(flow);
      if (outcomes === DENY) return isAllowed ? "closes" : undefined;
      if (outcomes === ALLOW && !isAllowed && today.outcomes === DENY) return "opens";
      if (outcomes === ALLOW && isAllowed && !this.#mayDivert) return undefined;
      // A drop is judged as of today. What passes must also outlast a schedule's end.
      const moment = isAllowed ? undefined : models[0].now;
      return fateOf(models, { ...packet, arrival, sourcePort, moment }, flow);
    };
    if (arrival === undefined || sourcePort === undefined) return follow();
    const whole: Packet = [arrival, SOME_INTERFACE, source, destination, service, sourcePort];
    if (!this.#suspects.first(whole, boxHas)) return undefined;
    if (isPlainlyDropped(models[1], whole)) return isAllowed ? "closes" : undefined;
    return isAllowed ? this.#known.of(whole, flow.rule, follow) : follow();
  }

  #isSuspect({ maybe }: Rule): boolean {
    return maybe.map(onAnyExit).some((box) => this.#suspects.near(box).some((other) => boxesOverlap(box, other)));
  }

  /** Whether an allowing rule's traffic may cross a changed link, or be among what was too large to work out. */
  #mayStop(rule: Rule, isWorkedOut: boolean): boolean {
    if (rule.builtIn || rule.action !== "allow") return false;
    const { inInterface, outInterface } = rule.filter;
    const { numbers } = this.before.policy.model;
    const crosses = (name: string): boolean =>
      [inInterface, outInterface].some(({ maybe }) => has(maybe, numbers.of(name)));
    return [...this.#relinked].some(crosses) || (!isWorkedOut && this.#isSuspect(rule));
  }
}

/** The quick answer for most of a scan: it has one route, and its first match is a sure deny, or it has none. */
function isPlainlyDropped({ routing, routingRules, leaseBoxes, main }: Model, unrouted: Packet): boolean {
  const { exits } = lookUp(routing, routingRules, unrouted);
  if (exits.length !== 1) return false;
  const packet = withExit(unrouted, exits[0] as number);
  const rule = main.firstFor(packet);
  return (!rule || (rule.action === "deny" && anyHas(rule.sure, packet))) && !anyHas(leaseBoxes, packet);
}
