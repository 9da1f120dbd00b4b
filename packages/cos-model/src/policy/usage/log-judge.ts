import type { LoggedFlow } from "@pi-clavister/cos-log";
import { comparePoints, has, type Point, type Ranges, rank } from "../../sets/ranges.ts";
import { nameOf } from "../../tree/tree.ts";
import type { Entry } from "../model/catalogue.ts";
import { leasingInterfaces } from "../model/leases.ts";
import { severityOf } from "../model/logging.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
import { lookUp } from "../model/routing-rules.ts";
import type { Rule } from "../model/rule.ts";
import type { Policy } from "../policy.ts";
import { anyHas, CORE, OUT, type Packet, SOME_INTERFACE, SOURCE_PORT } from "../space/boxes.ts";
import { type Journey, judge, outcomesOf } from "../trace/judge.ts";
import { endingOf } from "../trace/translation.ts";
import { addressOf, type LoggedPacket, packetOf, sourcePortOf } from "./logged-packet.ts";
import type { Disagreement, UnknownReason } from "./types.ts";

/** The firewall's names for the end of the rules, and for the reverse-path check. */
export const DEFAULT_RULES: ReadonlySet<string> = new Set(["Default_Rule", "Default_Access_Rule"]);
const MOST_LEASES = 10_000;
const FIRST_DYNAMIC_PORT = 1024;
const LAST_PORT = 65_535;
const NO_RULES: readonly Rule[] = [];

/** A logged decision beside the model's. */
export interface Comparison {
  result: "agreed" | "unknown" | Disagreement["kind"];
  /** Why it is unknown. */
  why?: UnknownReason;
  /** The log names a rule that this configuration does not have. */
  lacksRule?: boolean;
  /** Absent if the lines do not give all of it. */
  packet: LoggedPacket | undefined;
  outcomes: Outcomes;
  /** The rules that the packet may match, in order. */
  matched: readonly Rule[];
}

/** Judges logged flows by one configuration. */
export class LogJudge {
  readonly policy: Policy;
  /** The IP rules that have each name, the disabled ones too. */
  readonly rulesNamed: Map<string, Entry[]>;
  readonly #model: Model;
  readonly #arrivals = new Map<string, { number: number; dropped: Ranges }>();
  readonly #sourcePortEdges: Point[];
  readonly #leasedLines: string[];
  /** The names of the rules whose service has an ALG. */
  readonly #withAlg: Set<string>;
  readonly #severities = new Map<string, number>();
  readonly #leases = new Set<LoggedFlow["source"]>();

  constructor(policy: Policy) {
    const { model } = policy;
    this.policy = policy;
    this.#model = model;
    const rules = model.sets.flatMap((set) => set.rules);
    const entries = [...rules.flatMap(({ entry, builtIn }) => (builtIn ? [] : entry)), ...model.disabled.keys()];
    this.rulesNamed = Map.groupBy(entries, ({ object }) => nameOf(object) ?? "");
    this.rulesNamed.delete("");
    for (const [name, named] of this.rulesNamed) this.#severities.set(name, Math.max(...named.map(severityOf)));
    const withAlg = rules.filter(({ filter }) => filter.service.maybe.some(({ inspection }) => inspection?.length));
    this.#withAlg = new Set(withAlg.map(({ entry }) => entry.name));
    this.#leasedLines = leasingInterfaces(model.catalogue).map(({ name }) => name);
    const boxes = [...rules, ...model.routingRules.map(({ rule }) => rule)].flatMap(({ maybe }) => maybe);
    this.#sourcePortEdges = [...new Set(boxes.flatMap((box) => box[SOURCE_PORT]))].sort(comparePoints);
    for (const [number, name] of model.numbers.names.entries())
      if (number === CORE || model.routing.interfaces.has(number) || model.routing.isPartial)
        this.#arrivals.set(name, { number, dropped: model.admission.on(number).dropped });
  }

  /** Below 65,538, and equal for source ports that no rule tells apart. */
  classOfPort(port: number | undefined): number {
    return port === undefined ? 0 : rank(this.#sourcePortEdges, port);
  }

  /** That of a connection which a rule allowed. Undefined for a drop, and for the firewall's own services. */
  severityOf({ verdict, rule, inInterface, outInterface }: LoggedFlow): number | undefined {
    if (verdict !== "allow") return undefined;
    return this.#severities.get(rule) ?? (inInterface === "core" || outInterface === "core" ? undefined : 0);
  }

  /** The model takes a leased address for someone else's. The log shows which it is: the source after NAT on that line. */
  noteLeases(flows: readonly LoggedFlow[]): void {
    for (const { outInterface, source, newSource } of this.#leasedLines.length > 0 ? flows : [])
      if (
        newSource &&
        newSource !== source &&
        this.#leasedLines.includes(outInterface) &&
        this.#leases.size < MOST_LEASES
      )
        this.#leases.add(newSource);
  }

  mayBeForLease({ destination, outInterface }: LoggedFlow): boolean {
    return (
      this.#leases.has(destination) ||
      (this.#leasedLines.length > 0 && outInterface === "core" && this.#isOutside(destination))
    );
  }

  #isOutside(logged: LoggedFlow["source"]): boolean {
    const address = addressOf(logged);
    return address !== undefined && has(this.#model.resolver.outside, address);
  }

  /** True also where the lines name no interface. */
  knowsArrival({ inInterface }: LoggedFlow): boolean {
    return !inInterface || this.#arrivals.has(inInterface);
  }

  compare(flow: LoggedFlow): Comparison {
    const comparison = this.#compareAsLogged(flow);
    if (!flow.mayHaveLongerPort || comparison.result === "agreed" || comparison.result === "unknown") return comparison;
    const mayBeCut = longerPorts(flow.port).some(
      (port) => this.#compareAsLogged({ ...flow, port }).result === "agreed",
    );
    return mayBeCut
      ? { result: "unknown", why: "packet", packet: undefined, outcomes: EITHER, matched: NO_RULES }
      : comparison;
  }

  #compareAsLogged(flow: LoggedFlow): Comparison {
    const packet = packetOf(flow);
    const arrival = this.#arrivals.get(flow.inInterface);
    if (!packet || !this.knowsArrival(flow)) {
      const why = packet ? "interface" : "packet";
      return { result: "unknown", why, packet, outcomes: EITHER, matched: NO_RULES };
    }
    const sourcePort = sourcePortOf(flow, packet.service);
    const isPlain = arrival && sourcePort !== undefined && !has(arrival.dropped, packet.source);
    const quick = isPlain ? this.#agreeQuickly(flow, packet, arrival.number, sourcePort) : undefined;
    if (quick) return quick;
    const journeys = judge(this.#model, { ...packet, arrival: arrival?.number, sourcePort, moment: undefined });
    const matched = journeys.flatMap(({ scan, admission }) =>
      admission === DENY ? [] : scan.hits.map(({ rule }) => rule),
    );
    return { ...this.#weigh(flow, journeys, matched), packet, outcomes: outcomesOf(journeys), matched };
  }

  /** Most lines are of a packet with one route, whose first match is sure and is the rule that they name. */
  #agreeQuickly(flow: LoggedFlow, logged: LoggedPacket, arrival: number, sourcePort: number): Comparison | undefined {
    const { routing, routingRules, leaseBoxes, main } = this.#model;
    const { source, destination, service } = logged;
    const unrouted: Packet = [arrival, SOME_INTERFACE, source, destination, service, sourcePort];
    const { exits, returnTables } = lookUp(routing, routingRules, unrouted);
    const exit = exits[0] as number;
    if (exits.length > 1 || exit < CORE || returnTables.length > 1 || returnTables[0] !== routing.tableOf(arrival))
      return undefined;
    const packet: Packet = [arrival, exit, source, destination, service, sourcePort];
    const rule = main.firstFor(packet);
    if (!rule)
      return flow.verdict === "deny" && flow.rule === "Default_Rule"
        ? { result: "agreed", packet: logged, outcomes: DENY, matched: NO_RULES }
        : undefined;
    const isNamed = rule.action === flow.verdict && rule.entry.name === flow.rule;
    if (!isNamed || isTranslated(flow) || !anyHas(rule.sure, packet) || anyHas(leaseBoxes, packet)) return undefined;
    return { result: "agreed", packet: logged, outcomes: rule.action === "allow" ? ALLOW : DENY, matched: [rule] };
  }

  #weigh(flow: LoggedFlow, journeys: Journey[], matched: Rule[]): Pick<Comparison, "result" | "why" | "lacksRule"> {
    const outcomes = outcomesOf(journeys);
    const logged = flow.verdict === "allow" ? ALLOW : DENY;
    const isIt = ({ object }: Entry): boolean => nameOf(object) === flow.rule;
    const isMatched =
      matched.some(({ entry }) => isIt(entry)) ||
      journeys.some(({ access }) => access.some(({ entry }) => isIt(entry)));
    const isDefault = DEFAULT_RULES.has(flow.rule);
    const isForeign = flow.rule !== "" && !isMatched && !isDefault && !this.rulesNamed.has(flow.rule);
    const mayBeNameless = journeys.some(
      ({ admission, scan: { decider } }) =>
        admission & DENY || !decider || decider.builtIn || nameOf(decider.entry.object) === undefined,
    );
    const isFitting = !flow.rule || isMatched || ((isDefault || isForeign) && mayBeNameless);
    if (outcomes === logged && isFitting)
      return { result: this.#endsElsewhere(flow, journeys) ? "translation" : "agreed" };
    if (flow.inInterface === "core") return { result: "unknown", why: "from-core" };
    if (outcomes === EITHER) return { result: "unknown", why: "condition" };
    if (logged === ALLOW && !isMatched && this.#withAlg.has(flow.rule) && (flow.port ?? 0) >= FIRST_DYNAMIC_PORT)
      return { result: "unknown", why: "alg" };
    if (isForeign && logged === DENY) return { result: "unknown", why: "other-drop" };
    if (isForeign && journeys.some(({ scan }) => scan.packet[OUT] === CORE))
      return { result: "unknown", why: "own-service" };
    return { result: outcomes === logged ? "rule" : "verdict", lacksRule: isForeign };
  }

  #endsElsewhere(flow: LoggedFlow, journeys: Journey[]): boolean {
    const logged = addressOf(flow.newDestination);
    if (logged === undefined || !isTranslated(flow)) return false;
    return journeys.every((journey) => (endingOf(this.#model, journey).address ?? logged) !== logged);
  }
}

/** The ports that begin with the digits of this one. */
function longerPorts(port = 0): number[] {
  const next = Array.from({ length: port > 0 ? 10 : 0 }, (_, digit) => 10 * port + digit);
  return next.filter((each) => each <= LAST_PORT).flatMap((each) => [each, ...longerPorts(each)]);
}

/** An ALG's half of a connection may have any address. */
function isTranslated({ newDestination, destination, inInterface }: LoggedFlow): boolean {
  return newDestination !== "" && newDestination !== destination && inInterface !== "core";
}
