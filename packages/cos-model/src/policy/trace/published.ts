// A server's private address cannot be reached from outside, and yet a translation may bring packets to it.

import { formatAddress } from "../../sets/addresses.ts";
import { has, type Point, pairsOf, single } from "../../sets/ranges.ts";
import { ALL_PORTS, hasPorts, onPorts, portOf, protocolOf } from "../../sets/services.ts";
import { formatFlow, serviceFields } from "../flow.ts";
import { mention } from "../mention.ts";
import { deliveryOf } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import { mappedInto, type Rewrite, rewritesOf } from "../model/rewrites.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import {
  ANY_INTERFACE,
  type Axis,
  type Box,
  boxesOverlap,
  DESTINATION,
  intersectBoxes,
  SERVICE,
} from "../space/boxes.ts";
import type { Published } from "../types.ts";
import { type Journey, judge, type Question, usualJourney } from "./judge.ts";

interface Forward {
  rule: Rule;
  rewrite: Rewrite;
}

const FORWARDS = new WeakMap<Model, Forward[]>();

/** The rules that translate a destination. */
export function forwardsOf(model: Model): Forward[] {
  let forwards = FORWARDS.get(model);
  if (forwards) return forwards;
  forwards = model.sets
    .flatMap(({ rules }) => rules)
    .flatMap((rule) => {
      const rewrite = rewritesOf(rule, model).destination;
      return rewrite ? { rule, rewrite } : [];
    });
  FORWARDS.set(model, forwards);
  return forwards;
}

/** One point of each part of the set that the routes and rules near the box tell apart. */
function pointsOf(box: Box, axis: Axis, model: Model): Point[] {
  const edges = model.sets.flatMap((set) => set.near(box).flatMap(({ maybe }) => maybe.flatMap((each) => each[axis])));
  const starts = axis === DESTINATION ? model.routing.main.stretches.map(({ addresses }) => addresses[0] as Point) : [];
  return [...new Set([...box[axis], ...starts, ...edges])].filter((point) => has(box[axis], point));
}

/** The packets of the question's source that the forward may bring to its destination and port. */
function* candidatesOf(
  { rule, rewrite: { to, port } }: Forward,
  question: Question,
  model: Model,
): Generator<Question> {
  const { source, destination, service } = question;
  const target = single(destination);
  const addresses = mappedInto(to, { sure: target, maybe: target }).maybe;
  const isMoved = port !== undefined && hasPorts(service);
  const services = isMoved ? onPorts(protocolOf(service), ALL_PORTS) : single(service);
  const wanted: Box = [ANY_INTERFACE, ANY_INTERFACE, single(source), addresses, services, ALL_PORTS];
  for (const box of rule.maybe
    .filter((each) => boxesOverlap(each, wanted))
    .map((each) => intersectBoxes(each, wanted))) {
    const starts = pairsOf(box[SERVICE]).map(([start]) => Number(start));
    const ports =
      isMoved && port.isTransposed
        ? starts.map((start) => start + portOf(service) - port.base)
        : pointsOf(box, SERVICE, model);
    for (const address of pointsOf(box, DESTINATION, model))
      for (const each of ports)
        if (has(box[SERVICE], each)) yield { ...question, destination: address, service: Number(each) };
  }
}

/** The other flows of the same source that end up, or may end up, at the question's destination and port. */
export function findPublished(model: Model, question: Question): Published[] {
  return forwardsOf(model).flatMap((forward) => {
    const { rule, rewrite } = forward;
    const arrivesBy = (journey: Journey): boolean => {
      const { packet, hits } = journey.scan;
      const at = hits.findIndex((hit) => hit.rule.entry === rule.entry);
      if (at < 0 || !(journey.outcomes & ALLOW)) return false;
      const passed = hits
        .filter((hit, position) => position === at || (position < at && hit.isSure))
        .map((hit) => hit.rule);
      const { destination, port } = deliveryOf(passed, packet, journey.lookup.table, model);
      return (
        destination?.rule.entry === rule.entry && (port?.number ?? portOf(packet[SERVICE])) === portOf(question.service)
      );
    };
    let found: Published | undefined;
    for (const candidate of candidatesOf(forward, question, model)) {
      if (candidate.destination === question.destination && candidate.service === question.service) continue;
      const journeys = judge(model, candidate);
      if (!journeys.some(arrivesBy)) continue;
      const lease = rule.filter.destination.doubts.find(({ leaseOf }) => leaseOf)?.leaseOf;
      const [source, address] = [question.source, candidate.destination].map(formatAddress) as [string, string];
      const flow = formatFlow({
        source,
        destination: lease ? `(the leased address of ${lease})` : address,
        ...serviceFields(candidate.service),
      });
      const usual = usualJourney(model, candidate, journeys[0] as Journey);
      const isSure =
        journeys.every((journey) => journey.outcomes === ALLOW && arrivesBy(journey)) && rewrite.to.kind !== "unknown";
      // Some address is the leased one, so a forward that waits only for that is open.
      const isLeased = lease !== undefined && doubtsOfRule(rule).every(({ leaseOf }) => leaseOf);
      if (isSure || isLeased) return { flow, rule: mention(rule.entry), verdict: "allow" };
      found ??= { flow, rule: mention(rule.entry), verdict: "unknown", otherwise: arrivesBy(usual) ? "allow" : "deny" };
    }
    return found ?? [];
  });
}
