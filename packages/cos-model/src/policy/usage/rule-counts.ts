import type { LoggedFlow, Period, Unread } from "@pi-clavister/cos-log";
import { nameOf } from "../../tree/tree.ts";
import { pathOf } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { isStateless } from "../model/handling.ts";
import { isLogged, severityOf } from "../model/logging.ts";
import type { Rule } from "../model/rule.ts";
import { actionWordOf } from "../model/rule-sets.ts";
import { boxCovers } from "../space/boxes.ts";
import type { Comparison, LogJudge } from "./log-judge.ts";
import { UsedParts } from "./narrower.ts";
import type { NotJudged, PeriodSince, RuleUse } from "./types.ts";

/** Any log has a few broken lines. With a greater share than this, it does not show what went unused. */
export const MOST_UNTOLD = 0.01;

interface Count {
  /** Absent for a rule that is disabled. */
  rule: Rule | undefined;
  severity: number;
  hits: number;
  /** An ALG logs each connection twice: as far as the firewall, and on from there. */
  toCore: number;
  fromCore: number;
  last: number | undefined;
  /** As it is today, it would match logged traffic. */
  wouldMatch: boolean;
  /** The end of the last time at which it is known to have been missing, or otherwise. */
  since: number;
  used: UsedParts | undefined;
}

function rulesOf({ policy }: LogJudge): Map<Entry, Rule> {
  const rules = policy.model.sets.flatMap((set) => set.rules).filter(({ builtIn }) => !builtIn);
  return new Map(rules.map((rule) => [rule.entry, rule]));
}

/** Counts the hits of one configuration's rules. */
export class RuleCounts {
  readonly #judge: LogJudge;
  readonly #counts = new Map<Entry, Count>();
  /** The rules that were named by lines which could not be read. */
  readonly #unread = new Set<string>();
  /** How many decisions tell their rule, by its name or their packet, and how many do not. */
  #told = 0;
  #untold = 0;
  /** The lowest severity at which a rule's connection was logged. The firewall's own do not count. */
  #mildest = Infinity;
  /** If not, the log may be another firewall's. */
  #hasKnownArrival = false;
  /** The end of the last time for which the rules are not known. Any of them may be as new as that. */
  unknownUntil: number = -Infinity;

  constructor(judge: LogJudge) {
    this.#judge = judge;
    const rules = rulesOf(judge);
    const { catalogue, disabled } = judge.policy.model;
    for (const entry of catalogue.entries.filter((each) => rules.has(each) || disabled.has(each))) {
      const count = { hits: 0, toCore: 0, fromCore: 0, last: undefined, wouldMatch: false, since: -Infinity };
      this.#counts.set(entry, { ...count, rule: rules.get(entry), severity: severityOf(entry), used: undefined });
    }
  }

  /** `comparison` is by this configuration, whichever held when the flow was logged. */
  add(flow: LoggedFlow, { packet, matched, why }: Comparison): void {
    const isAllowed = flow.verdict === "allow";
    const isFromCore = flow.inInterface === "core";
    const named = this.#countHit(flow, flow.rule, matched);
    if (flow.sourceSat && flow.sourceSat !== flow.rule) this.#countHit(flow, flow.sourceSat, matched);
    if (flow.destinationSat && flow.destinationSat !== flow.rule && flow.destinationSat !== flow.sourceSat)
      this.#countHit(flow, flow.destinationSat, matched);
    if (isAllowed && (named || !flow.rule)) this.#mildest = Math.min(this.#mildest, named?.severity ?? 0);
    this.#hasKnownArrival ||= !isFromCore && this.#judge.knowsArrival(flow);
    const isOwnTraffic = isFromCore || flow.outInterface === "core";
    const isUntold = !flow.rule && (!packet || (isAllowed && !isOwnTraffic && matched.length === 0));
    if (isUntold) this.#untold += flow.count;
    else this.#told += flow.count;
    if (isFromCore) return;
    // The firewall's word counts, also where the model would have chosen another rule.
    if (named && isAllowed) noteUse(named, packet);
    // A rule and its interface may both have been renamed since. The routes still tell where the packet comes in.
    const isRenamed = why === "interface" && isAllowed && !named;
    for (const rule of isRenamed ? this.#judge.compare({ ...flow, inInterface: "" }).matched : matched) {
      const count = rule === named?.rule ? named : this.#counts.get(rule.entry);
      if (!count) continue;
      count.wouldMatch = true;
      if (isAllowed && rule.action === "allow" && count !== named) noteUse(count, packet);
    }
  }

  noteUnread({ lines, rules }: Unread): void {
    this.#untold += lines;
    for (const name of rules) this.#unread.add(name);
  }

  #mayBeUntold({ name }: Entry): boolean {
    return this.#unread.has(name) || this.#untold > MOST_UNTOLD * this.#told;
  }

  #countHit(flow: LoggedFlow, name: string, matched: readonly Rule[]): Count | undefined {
    const entries = this.#judge.rulesNamed.get(name);
    if (!entries) return undefined;
    const entry = entries.length > 1 && matched.findLast((rule) => entries.includes(rule.entry))?.entry;
    const count = this.#counts.get(entry || (entries[0] as Entry)) as Count;
    if (flow.inInterface === "core") count.fromCore += flow.count;
    else count.hits += flow.count;
    if (flow.outInterface === "core") count.toCore += flow.count;
    count.last = Math.max(count.last ?? flow.last, flow.last);
    return count;
  }

  /** Notes the rules that an earlier configuration, which held until `until`, lacked or had in a narrower form. */
  compareWith(earlier: LogJudge, until: number): void {
    const rules = rulesOf(earlier);
    for (const [entry, count] of this.#counts) {
      const { rule } = count;
      if (!rule || count.last !== undefined) continue;
      const wasThere = earlier.rulesNamed.get(entry.name)?.some((each) => {
        const old = rules.get(each);
        if (old?.action !== rule.action || !isLogged(each) || isStateless(each)) return false;
        return rule.maybe.every((box) => old.maybe.some((wider) => boxCovers(wider, box)));
      });
      if (!wasThere) count.since = Math.max(count.since, until);
    }
  }

  noteUnknownUntil(time: number): void {
    this.unknownUntil = Math.max(this.unknownUntil, time);
  }

  report(periodSince: PeriodSince, formatTime: (time: number) => string): RuleUse[] {
    const start = formatTime(periodSince()?.from ?? 0).slice(0, 10);
    const periods = new Map<string, Period | undefined>();
    /** An allowing rule's silence counts only while connections as mild as its own were logged. */
    const quietOf = ({ rule, severity }: Count, since: number): Pick<RuleUse, "quietDays" | "emptyDays"> => {
      const grade = rule?.action === "allow" ? severity : undefined;
      const key = `${since} ${grade}`;
      if (!periods.has(key)) periods.set(key, periodSince(since, grade));
      const { days = 0, emptyDays = 0 } = periods.get(key) ?? {};
      return { quietDays: days, ...(emptyDays > 0 && { emptyDays }) };
    };
    return [...this.#counts].map(([entry, count]) => {
      const { rule, hits, toCore, fromCore, last, used } = count;
      const since = startsAfter(rule, start) ? Infinity : Math.max(count.since, this.unknownUntil);
      const notJudged = last === undefined ? this.#whyNotJudged(entry, count, start) : undefined;
      // An ALG's half from the firewall does not say who the client was.
      const isAllSeen = isLogged(entry) && !isStateless(entry) && !this.#mayBeUntold(entry) && fromCore <= toCore;
      const narrower = rule?.action === "allow" && last !== undefined && isAllSeen && used?.narrowerThan(rule);
      const isNew = (notJudged === "new" || notJudged === "undated") && Number.isFinite(since);
      return {
        rule: entry.name,
        index: entry.index ?? "",
        path: pathOf(entry),
        action: actionWordOf(entry),
        hits: hits + Math.max(0, fromCore - toCore),
        last: last === undefined ? null : formatTime(last),
        ...(notJudged && { notJudged }),
        ...(isNew && { since: formatTime(since) }),
        ...(narrower && { narrower }),
        ...(last === undefined && (!notJudged || isNew) && quietOf(count, since)),
      };
    });
  }

  /** `start` is the day on which the log begins, as `2027-01-04`. */
  #whyNotJudged(entry: Entry, { rule, wouldMatch, since }: Count, start: string): NotJudged | undefined {
    const namesakes = this.#judge.rulesNamed.get(nameOf(entry.object) ?? "");
    if (!rule) return "disabled";
    if (isStateless(entry) || (rule.action !== "allow" && rule.action !== "deny")) return "no-connection";
    if (!isLogged(entry)) return "unlogged";
    if (!namesakes) return "unnamed";
    if (namesakes.some((each) => this.#counts.get(each)?.last !== undefined)) return "same-name";
    if (wouldMatch && this.#hasKnownArrival) return "would-match";
    if (this.#mayBeUntold(entry)) return "unread";
    if (rule.action === "allow" && severityOf(entry) < this.#mildest)
      return this.#mildest === Infinity ? "none-allowed" : "none-as-mild";
    if (!this.#hasKnownArrival) return "none-fits";
    if (since > -Infinity || startsAfter(rule, start)) return "new";
    return this.unknownUntil > -Infinity ? "undated" : undefined;
  }
}

function startsAfter(rule: Rule | undefined, day: string): boolean {
  return (rule?.timed?.schedule.start ?? "") > `${day}+`;
}

function noteUse(count: Count, packet: Comparison["packet"]): void {
  count.used ??= new UsedParts();
  count.used.add(packet);
}
