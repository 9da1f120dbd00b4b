import type { LoggedFlow } from "@pi-clavister/cos-log";
import type { Entry } from "../model/catalogue.ts";
import { nameOfRule } from "../traffic/lines.ts";
import type { ChangeJudge } from "./change-judge.ts";
import { FlowCounter } from "./flow-counter.ts";
import type { BlindSpot, Fate, FlowGroup, Replayed } from "./types.ts";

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

  report(formatTime: (time: number) => string): Replayed {
    const groupOf = (fate: Fate): FlowGroup => (this.#counters.get(fate) ?? new FlowCounter()).report(formatTime);
    return {
      ...groupOf("closes"),
      mayClose: groupOf("mayClose"),
      redirects: groupOf("redirects"),
      opens: groupOf("opens"),
      mayOpen: groupOf("mayOpen"),
      blindSpots: this.#blindSpots(),
    };
  }

  #blindSpots(): BlindSpot[] {
    const { allow, deny } = this.#fit;
    const spots: BlindSpot[] = [];
    if (2 * allow.odd > allow.all || 2 * (allow.odd + deny.odd) > allow.all + deny.all)
      spots.push({ kind: "disagrees" });
    if (!this.#change.mayClose) return spots;
    const silent = this.#change.silent.filter(({ entry }) => !this.#seen.has(entry));
    if (silent.length > 0) spots.push({ kind: "unlogged", rules: [...new Set(silent.map(nameOfRule))] });
    if (!this.#hasAllowed) spots.push({ kind: "none-allowed" });
    if (this.#notPlaced > 0) spots.push({ kind: "not-placed", count: this.#notPlaced });
    return spots;
  }
}
