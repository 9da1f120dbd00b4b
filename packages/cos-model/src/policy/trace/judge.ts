import { holdsWholeFamily } from "../../sets/addresses.ts";
import { has, type Point } from "../../sets/ranges.ts";
import { ALL_PORTS } from "../../sets/services.ts";
import type { AccessStep } from "../model/admission.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, afterAdmission, DENY, EITHER, type Outcomes } from "../model/outcomes.ts";
import { type Lookup, lookUp } from "../model/routing-rules.ts";
import { mayTakeLease, rulesAt } from "../model/rule.ts";
import { type Scan, scan } from "../model/scan.ts";
import type { Moment } from "../model/schedules.ts";
import {
  type Box,
  boxHas,
  boxOf,
  CORE,
  DESTINATION,
  NO_ROUTE,
  type Packet,
  SERVICE,
  SOME_INTERFACE,
  SOURCE,
  SOURCE_PORT,
  withExit,
} from "../space/boxes.ts";

export interface Question {
  /** Undefined for the interface that the source is routed to. */
  arrival: number | undefined;
  source: Point;
  destination: Point;
  service: number;
  /** Undefined for every port. */
  sourcePort: number | undefined;
  moment: Moment | undefined;
}

/** One way in which the packet may travel. There are several where its interfaces or its source port are open. */
export interface Journey {
  arrival: number;
  access: AccessStep[];
  /** What the reverse-path check says, if the packet may get that far. */
  reversePath: Outcomes;
  admission: Outcomes;
  lookup: Lookup;
  scan: Scan;
  outcomes: Outcomes;
}

const USUAL_SOURCE_PORT = 50_000;

/** Where a packet arrives that `main` alone would place wrongly: from a network of another table, or on a second line. */
export function particularArrival(
  { routing }: Model,
  { source, destination }: Pick<Question, "source" | "destination">,
): number | undefined {
  const { route, exits } = routing.main.lookUp(source);
  for (const [member, table] of routing.members) {
    const own = table.lookUp(source).route;
    if (own?.exit === member && own.width < (route?.width ?? Infinity)) return member;
  }
  if (routing.lines.size === 0 || (route && !holdsWholeFamily(route.network))) return undefined;
  for (const [line, network] of routing.lines)
    if (line !== exits[0] && !holdsWholeFamily(network) && has(network, destination)) return line;
  return undefined;
}

/** A rule for the line ends the scan, but would not match a packet for the leased address. A later rule might. */
function addLeaseHits({ main, leaseBoxes }: Model, result: Scan, moment: Moment | undefined): void {
  const { packet, decider, hits } = result;
  if (!decider || !leaseBoxes.some((box) => boxHas(box, packet))) return;
  const toLease = withExit(packet, CORE);
  const box = boxOf(toLease);
  for (const { rule, outcomes } of scan(main, toLease, (set) => rulesAt(set.near(box), moment)).hits) {
    const isMissed = mayTakeLease(rule) && rule.maybe.some((each) => boxHas(each, packet));
    if (!isMissed || !(outcomes & EITHER & ~result.outcomes)) continue;
    hits.push({ rule, isSure: false, outcomes });
    result.outcomes |= outcomes & EITHER;
  }
}

/** The usual journey comes first. */
export function judge(model: Model, question: Question): Journey[] {
  const { routing, routingRules, admission, main } = model;
  const { source, destination, service, moment } = question;
  const given = question.arrival ?? particularArrival(model, question);
  const journeys: Journey[] = [];
  for (const candidate of given === undefined ? routing.main.lookUp(source).exits : [given]) {
    const arrival = Math.max(candidate, SOME_INTERFACE);
    const { steps, rest } = admission.accessOn(arrival);
    const access = steps.filter(({ sources }) => has(sources, source));
    // Grows while it is read: each scan adds the ports at which a rule near the packet starts or stops matching.
    const sourcePorts = new Set<Point>([question.sourcePort ?? USUAL_SOURCE_PORT]);
    const notePorts = (boxes: readonly Box[]): void => {
      for (const box of question.sourcePort === undefined ? boxes : []) {
        if (box[SOURCE_PORT] === ALL_PORTS || !has(box[SOURCE], source) || !has(box[DESTINATION], destination))
          continue;
        if (!has(box[SERVICE], service)) continue;
        for (const edge of [1, ...box[SOURCE_PORT]]) if (edge > 0 && has(ALL_PORTS, edge)) sourcePorts.add(edge);
      }
    };
    for (const { rule } of routingRules) notePorts(rule.maybe);

    for (const sourcePort of sourcePorts) {
      const packetTo = (exit: number): Packet => [arrival, exit, source, destination, service, sourcePort];
      const lookup = lookUp(routing, routingRules, packetTo(SOME_INTERFACE), moment);
      let reversePath = candidate === NO_ROUTE ? DENY : ALLOW;
      if (given !== undefined || lookup.returnTables.some((table) => table !== routing.main)) {
        const { sure, maybe } = admission.reversePath(arrival, lookup.returnTables);
        reversePath = (has(maybe, source) ? ALLOW : 0) | (has(sure, source) ? 0 : DENY);
      }
      if (!has(rest, source)) reversePath = 0;
      const admitted = access.reduce((sum, { outcomes }) => sum | outcomes, reversePath);
      for (const exit of lookup.exits) {
        const packet = packetTo(exit);
        const box = boxOf(packet);
        const result = scan(main, packet, (set) => {
          const rules = rulesAt(set.near(box), moment);
          for (const { sure, maybe } of question.sourcePort === undefined ? rules : []) {
            notePorts(sure);
            notePorts(maybe);
          }
          return rules;
        });
        addLeaseHits(model, result, moment);
        const outcomes = afterAdmission(admitted, result.outcomes);
        journeys.push({ arrival, access, reversePath, admission: admitted, lookup, scan: result, outcomes });
      }
    }
  }
  return journeys;
}

export function outcomesOf(journeys: Journey[]): Outcomes {
  return journeys.reduce((sum, journey) => sum | journey.outcomes, 0);
}

/** The journey while no condition holds: by the usual routes, and past every rule that only may match. */
export function usualJourney({ routing, main }: Model, { source, moment }: Question, first: Journey): Journey {
  const { arrival, lookup } = first;
  const { packet } = first.scan;
  const box = boxOf(packet);
  const result = scan(main, packet, (set) =>
    rulesAt(set.near(box), moment).filter(({ sure }) => sure.some((each) => boxHas(each, packet))),
  );
  const access = first.access.filter((step) => !step.doubt);
  const isRoutedBack = (lookup.returnTables[0] ?? routing.main).lookUp(source).exits[0] === arrival;
  const reversePath = first.reversePath !== EITHER ? first.reversePath : isRoutedBack ? ALLOW : DENY;
  const admission = access[0]?.outcomes ?? reversePath;
  const outcomes = afterAdmission(admission, result.outcomes);
  return { arrival, access, reversePath, admission, lookup, scan: result, outcomes };
}
