import type { AccessStep } from "../model/admission.ts";
import { type Detour, detoursFor, exitsAfter } from "../model/detours.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, afterAdmission, DENY, type Outcomes } from "../model/outcomes.ts";
import { type Scan, scan } from "../model/scan.ts";
import {
  type Box,
  DESTINATION,
  NO_ROUTE,
  type Packet,
  SERVICE,
  SOME_INTERFACE,
  SOURCE,
  SOURCE_PORT,
} from "../space/boxes.ts";
import { has, type Point, single } from "../space/ranges.ts";
import { ALL_PORTS } from "../space/services.ts";

export interface Question {
  /** Undefined for the interface that the source is routed to. */
  arrival: number | undefined;
  source: Point;
  destination: Point;
  service: number;
  /** Undefined for every port. */
  sourcePort: number | undefined;
}

/** One way in which the packet may travel. There are several where its interfaces or its source port are open. */
export interface Journey {
  arrival: number;
  access: AccessStep[];
  /** What the reverse-path check says, if the packet may get that far. */
  reversePath: Outcomes;
  admission: Outcomes;
  detours: Detour[];
  scan: Scan;
  outcomes: Outcomes;
}

export function judge(model: Model, question: Question): Journey[] {
  const { routing, admission, main } = model;
  const { source, destination, service } = question;
  const routed = routing.lookUp(destination).exits;
  const journeys: Journey[] = [];
  for (const candidate of question.arrival === undefined ? routing.lookUp(source).exits : [question.arrival]) {
    const arrival = Math.max(candidate, SOME_INTERFACE);
    const { steps, rest } = admission.accessOn(arrival);
    const access = steps.filter(({ sources }) => has(sources, source));
    // Grows while it is read: each scan adds the ports at which a rule near the packet starts or stops matching.
    const sourcePorts = new Set<Point>([question.sourcePort ?? 1]);
    const notePorts = (boxes: readonly Box[]): void => {
      for (const box of question.sourcePort === undefined ? boxes : []) {
        if (box[SOURCE_PORT] === ALL_PORTS || !has(box[SOURCE], source) || !has(box[DESTINATION], destination))
          continue;
        if (!has(box[SERVICE], service)) continue;
        for (const edge of box[SOURCE_PORT]) if (edge > 0 && has(ALL_PORTS, edge)) sourcePorts.add(edge);
      }
    };
    for (const { rule } of model.detours) notePorts(rule.maybe);

    for (const sourcePort of sourcePorts) {
      const packetTo = (exit: number): Packet => [arrival, exit, source, destination, service, sourcePort];
      const detours = detoursFor(model.detours, packetTo(SOME_INTERFACE), routed);
      const isRerouted = detours.some(({ reroutesReplies }) => reroutesReplies);
      let reversePath = candidate === NO_ROUTE ? DENY : ALLOW;
      if (question.arrival !== undefined || isRerouted) {
        const { sure, maybe } = admission.reversePath(arrival, isRerouted);
        reversePath = (has(maybe, source) ? ALLOW : 0) | (has(sure, source) ? 0 : DENY);
      }
      if (!has(rest, source)) reversePath = 0;
      const admitted = access.reduce((sum, { outcomes }) => sum | outcomes, reversePath);
      for (const exit of exitsAfter(detours, routed)) {
        const packet = packetTo(exit);
        const box = packet.map(single) as unknown as Box;
        const result = scan(main, packet, (set) => {
          const rules = set.near(box);
          for (const { sure, maybe } of question.sourcePort === undefined ? rules : []) {
            notePorts(sure);
            notePorts(maybe);
          }
          return rules;
        });
        const outcomes = afterAdmission(admitted, result.outcomes);
        journeys.push({ arrival, access, reversePath, admission: admitted, detours, scan: result, outcomes });
      }
    }
  }
  return journeys;
}
