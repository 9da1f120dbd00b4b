import { Arrivals } from "../policy/audit/arrivals.ts";
import { openFamilies } from "../policy/audit/exposure.ts";
import { Neighbours } from "../policy/audit/meetings.ts";
import { type Redundancy, redundantRules } from "../policy/audit/redundant.ts";
import { isContradicted } from "../policy/audit/shadowed.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { mappingKey } from "../policy/model/delivery.ts";
import type { Filter } from "../policy/model/filter.ts";
import { basisOf, inspectionOf } from "../policy/model/inspection.ts";
import type { Model } from "../policy/model/model.ts";
import { rewritesOf } from "../policy/model/rewrites.ts";
import type { Rule } from "../policy/model/rule.ts";
import { actionOf } from "../policy/model/rule-sets.ts";
import { hasEnded, type Moment, scheduleOf } from "../policy/model/schedules.ts";
import type { Reach } from "../policy/search/reach-search.ts";
import { boxCovers } from "../policy/space/boxes.ts";
import { propertiesOf, roleOf } from "../schema/schema.ts";
import { difference, overlaps } from "../sets/ranges.ts";
import type { Holds } from "./tidy-holds.ts";
import { type Kept, type Reason, type TidyKind, type Verdicts, verdictsOf } from "./tidy-verdicts.ts";

/** Which rules of one configuration can go. */
export class RuleJudge {
  readonly #model: Model;
  readonly #holds: Holds;
  readonly #now: Moment;
  readonly #arrivals: Arrivals;
  readonly #rules: Rule[];
  readonly #partners: Set<Entry>;

  /** The model's own time lies before `now`, by as much as the firewall's clock may lag. */
  constructor(model: Model, holds: Holds, now: Moment) {
    this.#model = model;
    this.#holds = holds;
    this.#now = now;
    this.#arrivals = new Arrivals(model, () => holds.references, undefined);
    this.#rules = model.sets.flatMap(({ rules }) => rules.filter(({ builtIn }) => !builtIn));
    this.#partners = satPartnersIn(model);
  }

  judge(kinds: ReadonlySet<TidyKind>): Verdicts {
    const all = [
      ...(kinds.has("expired") ? [this.#expired()] : []),
      ...(kinds.has("shadowed") ? [this.#shadowed()] : []),
      ...(kinds.has("redundant") ? [this.#redundant()] : []),
    ];
    return { removals: all.flatMap(({ removals }) => removals), kept: all.flatMap(({ kept }) => kept) };
  }

  /** Rules that the audit does not report, and that a reader may still take for needless. */
  lookAlikes(kinds: ReadonlySet<TidyKind>): Kept[] {
    const keep = (reason: Reason, rules: readonly { entry: Entry }[]): Kept[] =>
      rules.map(({ entry }) => ({ reason, entry }));
    const disabled = [...this.#model.disabled.keys()].flatMap((entry) => (entry.off ? { entry } : []));
    return [
      ...(kinds.has("shadowed") ? keep("passing-cover", this.#coveredOnCondition()) : []),
      ...(kinds.has("redundant") ? keep("redundant-deny", this.#redundantDenies()) : []),
      ...(kinds.has("unused") ? keep("disabled", disabled) : []),
    ];
  }

  #expired(): Verdicts {
    const { catalogue, now: earliest } = this.#model;
    return verdictsOf(
      catalogue
        .enabled((type) => propertiesOf(type).has("Schedule"))
        .flatMap((entry) => {
          const schedule = scheduleOf(entry, catalogue);
          if (!schedule || !hasEnded(schedule, this.#now)) return [];
          return { kind: "expired", entry, reason: hasEnded(schedule, earliest) ? this.#against(entry) : "just-ended" };
        }),
    );
  }

  #shadowed(): Verdicts {
    return verdictsOf(
      this.#rules.flatMap((rule) => {
        const reach = this.#arrivals.reachOf(rule);
        if (reach.kind === "reached") return [];
        const { entry } = rule;
        return { kind: "shadowed", entry, reason: this.#againstShadowed(rule, reach) ?? this.#against(entry) };
      }),
    );
  }

  #againstShadowed(rule: Rule, reach: Reach): Reason | undefined {
    if (this.#holds.isOfBlock(rule.entry)) return "block";
    if (reach.kind !== "never") return reach.kind === "undecided" ? "undecided" : "no-packets";
    const { by, needsRoutes } = reach;
    if (by.length === 0) return needsRoutes ? "unrouted" : "no-packets";
    if (isContradicted(rule, reach)) return "contradicted";
    if (by.some((cover) => this.#doesOtherwise(rule, cover))) return "treats-otherwise";
    if (by.some(({ entry }) => this.#holds.isOfBlock(entry))) return "passing-cover";
    return by.some(isAnyAny) ? "any-any" : undefined;
  }

  /** A forward, a jump or an inspection that never happens is a mistake, as the opposite action is. */
  #doesOtherwise(rule: Rule, cover: Rule): boolean {
    if (rule.action !== cover.action || rule.target !== cover.target) return true;
    const { catalogue } = this.#model;
    const [own, given] = [rule, cover].map((each) => {
      const { destination } = rewritesOf(each, this.#model);
      const inspection = basisOf(inspectionOf(each.entry, catalogue));
      return { inspection, forward: destination ? JSON.stringify([mappingKey(destination.to), destination.port]) : "" };
    }) as [Handling, Handling];
    return (
      rule.action === "allow" &&
      (own.forward !== given.forward || (own.inspection !== "" && own.inspection !== given.inspection))
    );
  }

  #redundant(): Verdicts {
    const against = ({ rule, heirs }: Redundancy): Reason | undefined =>
      heirs.some(isAnyAny) ? "any-any" : this.#against(rule.entry);
    const found = redundantRules(this.#model, this.#arrivals, { willGo: (each) => !against(each) });
    return verdictsOf(found.map((each) => ({ kind: "redundant", entry: each.rule.entry, reason: against(each) })));
  }

  #against(entry: Entry): Reason | undefined {
    const start = scheduleOf(entry, this.#model.catalogue)?.start ?? "";
    if (start > this.#now.time) return "not-begun";
    return this.#partners.has(entry) ? "sat-partner" : this.#holds.againstDeleting(entry);
  }

  #redundantDenies(): Rule[] {
    const passages = {
      of: ({ action, builtIn }: Rule): string | undefined => (action === "deny" && !builtIn ? action : undefined),
    };
    return redundantRules(this.#model, this.#arrivals, { passages }).map(({ rule }) => rule);
  }

  #coveredOnCondition(): Rule[] {
    return this.#model.sets.flatMap((set) => {
      const neighbours = new Neighbours(set);
      return set.rules.flatMap((cover) => {
        if (cover.builtIn || cover.conditions.length === 0) return [];
        const isCovered = ({ action, maybe }: Rule): boolean =>
          action === cover.action && maybe.every((box) => cover.maybe.some((wider) => boxCovers(wider, box)));
        return cover.maybe.flatMap((box) => neighbours.after(cover, box)).filter(isCovered);
      });
    });
  }
}

interface Handling {
  inspection: string;
  forward: string;
}

/** The audit asks for such a rule to be narrowed, and then the rules that it stands in for are needed. */
function isAnyAny(rule: Rule): boolean {
  return rule.action === "allow" && openFamilies(rule).length > 0;
}

/** The allowing rules that were written for a SAT rule before them, even one that is disabled. */
export function satPartnersIn({ catalogue, filters }: Model): Set<Entry> {
  const sats: Filter[] = [];
  const partners = new Set<Entry>();
  for (const entry of catalogue.entries) {
    if (roleOf(entry.object.type) !== "rule") continue;
    const action = actionOf(entry);
    if (action === "translate") sats.push(filters.of(entry));
    if (action !== "allow" || sats.length === 0) continue;
    const filter = filters.of(entry);
    if (sats.some((sat) => isFor(filter, sat))) partners.add(entry);
  }
  return partners;
}

function isFor({ destination, service }: Filter, sat: Filter): boolean {
  return (
    difference(destination.maybe, sat.destination.maybe).length === 0 &&
    service.maybe.some(({ services }) => sat.service.maybe.some((part) => overlaps(part.services, services)))
  );
}
