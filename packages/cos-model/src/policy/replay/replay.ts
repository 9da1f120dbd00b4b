import type { LoggedFlow, Unread } from "@pi-clavister/cos-log";
import type { Entry } from "../model/catalogue.ts";
import { isStateless } from "../model/handling.ts";
import { isLogged, MOST_DAYS_IDLE, severityOf } from "../model/logging.ts";
import type { Rule } from "../model/rule.ts";
import { nameOfRule } from "../traffic/lines.ts";
import { MOST_UNTOLD } from "../usage/rule-counts.ts";
import type { PeriodSince } from "../usage/types.ts";
import type { ChangeJudge } from "./change-judge.ts";
import { FlowCounter } from "./flow-counter.ts";
import type { BlindSpot, Fate, FlowGroup, Replayed } from "./types.ts";

/** What is known of a log once it has been read. */
interface Coverage {
  unread: Unread;
  periodSince: PeriodSince;
}

/** Takes a log's flows through a change, and notes what the log cannot show. */
export class Replayer {
  readonly #change: ChangeJudge;
  readonly #counters = new Map<Fate, FlowCounter>();
  /** Drops are kept apart, since a scan's agree with any firewall. */
  readonly #fit = { allow: { all: 0, odd: 0 }, deny: { all: 0, odd: 0 } };
  /** The firewall's own services that are seen to log. */
  readonly #seen = new Set<Entry>();
  #hasAllowed = false;
  #notPlaced = 0;

  constructor(change: ChangeJudge) {
    this.#change = change;
  }

  addBatch(flows: readonly LoggedFlow[]): void {
    this.#change.before.noteLeases(flows);
    // An ALG logs its leg from the firewall as a second connection.
    for (const flow of flows) if (flow.inInterface !== "core") this.#add(flow);
  }

  #add(flow: LoggedFlow): void {
    const change = this.#change;
    const today = change.before.compare(flow);
    const { result, packet, matched } = today;
    const lacksInterface = flow.inInterface !== "" && !change.knowsInterface(flow.inInterface);
    const fit = this.#fit[flow.verdict];
    fit.all += flow.count;
    const differs = result !== "agreed" && result !== "unknown" && !change.before.mayBeForLease(flow);
    if (lacksInterface || differs) fit.odd += flow.count;
    if (flow.verdict === "allow") {
      const decider = matched.at(-1);
      if (decider?.builtIn) this.#seen.add(decider.entry);
      // The firewall's own connections may be logged where those of the rules are not.
      else this.#hasAllowed ||= flow.outInterface !== "core" || change.before.rulesNamed.has(flow.rule);
      if ((!packet || lacksInterface) && change.mayConcern(flow.rule)) this.#notPlaced += flow.count;
    }
    const fate = packet && !lacksInterface && change.fateOf(flow, packet, today);
    if (!fate) return;
    const counter = this.#counters.get(fate) ?? new FlowCounter();
    this.#counters.set(fate, counter);
    counter.add(flow, packet);
  }

  report(coverage: Coverage, formatTime: (time: number) => string): Replayed {
    const groupOf = (fate: Fate): FlowGroup => (this.#counters.get(fate) ?? new FlowCounter()).report(formatTime);
    return {
      ...groupOf("closes"),
      mayClose: groupOf("mayClose"),
      redirects: groupOf("redirects"),
      opens: groupOf("opens"),
      mayOpen: groupOf("mayOpen"),
      blindSpots: this.#blindSpots(coverage),
    };
  }

  #blindSpots({ unread, periodSince }: Coverage): BlindSpot[] {
    const { allow, deny } = this.#fit;
    const spots: BlindSpot[] = [];
    if (2 * allow.odd > allow.all || 2 * (allow.odd + deny.odd) > allow.all + deny.all)
      spots.push({ kind: "disagrees" });
    const change = this.#change;
    if (!change.mayClose) return spots;

    const { silent = [], logging = [] } = Object.groupBy(change.closers, (rule) =>
      isSilent(rule) ? "silent" : "logging",
    );
    const mildest = logging.reduce((least, { entry }) => Math.min(least, severityOf(entry)), Infinity);
    const logged = periodSince(undefined, mildest);
    // The receiver may take only graver lines than theirs.
    const unheard = this.#hasAllowed && !logged ? logging.filter(({ entry }) => severityOf(entry) === mildest) : [];
    const unlogged = [...silent.filter(({ entry }) => !this.#seen.has(entry)), ...unheard];
    if (unlogged.length > 0) spots.push({ kind: "unlogged", rules: [...new Set(unlogged.map(nameOfRule))] });
    if (!this.#hasAllowed) spots.push({ kind: "none-allowed" });
    if (logged && (periodSince()?.days ?? 0) - logged.days > MOST_DAYS_IDLE)
      spots.push({ kind: "part-logged", days: logged.days });

    const mayHide =
      unread.lines > MOST_UNTOLD * (allow.all + deny.all) ||
      [...unread.rules].some((name) => change.before.rulesNamed.has(name) && change.mayConcern(name));
    const count = this.#notPlaced + (mayHide ? unread.lines : 0);
    if (count > 0) spots.push({ kind: "not-placed", count });
    return spots;
  }
}

/** What the firewall logs of its own services is not known. */
function isSilent({ builtIn, entry }: Rule): boolean {
  return builtIn !== undefined || isStateless(entry) || !isLogged(entry);
}
