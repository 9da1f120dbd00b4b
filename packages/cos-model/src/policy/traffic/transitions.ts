// What happens to one packet on each side, for each way in which the conditions that it meets may fall.

import { type Point, type Ranges, sizeOf } from "../../sets/ranges.ts";
import { portOf } from "../../sets/services.ts";
import { conditionOf } from "../model/conditions.ts";
import { type Delivery, deliveryOf, mapAddress, mappingKey } from "../model/delivery.ts";
import type { Doubt } from "../model/doubts.ts";
import { treatmentsFor } from "../model/handling.ts";
import { inspectionOf, type Treatment } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import type { Mapping } from "../model/rewrites.ts";
import type { Lookup } from "../model/routing-rules.ts";
import { NOT_DESCRIBED } from "../model/routing-table.ts";
import type { Rule, RuleSet } from "../model/rule.ts";
import { scan } from "../model/scan.ts";
import {
  type Box,
  boxHas,
  CORE,
  cornerOf,
  DESTINATION,
  OUT,
  type Packet,
  SERVICE,
  SOURCE,
  withExit,
} from "../space/boxes.ts";
import { type Both, both } from "./both.ts";

export interface Outcome {
  /** Undefined for a packet that is dropped. */
  delivery: Delivery | undefined;
  /** The rule that decides, if one does. */
  rule: Rule | undefined;
  treatments: readonly Treatment[];
  /** Equal for packets that end up alike. */
  place: string;
}

export interface Transition {
  outcomes: Both<Outcome>;
  /** The conditions that hold. All others do not. */
  holding: readonly Doubt[];
}

/** The packet on one side: its routes, and the rules that can match it. */
export interface Passage {
  model: Model;
  lookup: Lookup;
  rulesOf: (set: RuleSet) => readonly Rule[];
}

export const DROPPED: Outcome = { delivery: undefined, rule: undefined, treatments: [], place: "" };

/** With more conditions than this, each is tried alone and then all together. */
const MOST_COMBINED = 6;

interface Variable {
  doubt: Doubt;
  key: string;
}

const isOne = (ranges: Ranges): boolean => sizeOf(ranges) === 1;

/** Two mappings that do the same to every packet of the box get one key. */
function keyOn(mapping: Mapping | undefined, addresses: Ranges): string {
  const first = addresses[0] as Point;
  const mapped = mapAddress(mapping, first);
  if (mapped === undefined || (mapping?.kind === "one" && !isOne(addresses))) return mappingKey(mapping);
  return `+${BigInt(mapped) - BigInt(first)}`;
}

function placeOf({ leavesBy, source, destination, port }: Delivery, box: Box): string {
  const isFixed = port && !port.isTransposed && !isOne(box[SERVICE]);
  const ports = isFixed ? `=${port.number}` : `+${port ? port.number - portOf(box[SERVICE][0] as Point) : 0}`;
  // What stays in the firewall has no outgoing interface to take an address from.
  const from = leavesBy[0] === CORE && source?.to.kind === "unknown" ? undefined : source?.to;
  return `${leavesBy}|${keyOn(from, box[SOURCE])}|${keyOn(destination?.to, box[DESTINATION])}|${ports}`;
}

/** `matches` settles each rule that only may match: it is left out, or returned as one that surely does. */
function outcomeOf(
  { model, lookup, rulesOf }: Passage,
  box: Box,
  packet: Packet,
  settle: (rule: Rule) => Rule[],
): Outcome {
  const holds = (each: Box): boolean => boxHas(each, packet);
  const { outcomes, hits, decider } = scan(model.main, packet, (set) =>
    rulesOf(set).flatMap((rule) => (rule.sure.some(holds) ? rule : rule.maybe.some(holds) ? settle(rule) : [])),
  );
  const treatments = decider ? treatmentsFor(decider, packet, model.catalogue) : [];
  if (outcomes !== ALLOW) return { ...DROPPED, rule: decider, treatments };
  for (const { rule } of hits)
    if (rule.action === "translate") treatments.push(...inspectionOf(rule.entry, model.catalogue));
  const delivery = deliveryOf(
    hits.map(({ rule }) => rule),
    packet,
    lookup.table,
    model,
  );
  return { delivery, rule: decider, treatments, place: placeOf(delivery, box) };
}

/** The doubts of a rule for a packet, apart from whether its destination is a leased address. */
function variablesOf(rule: Rule, packet: Packet): { lease: string | undefined; matches?: Variable; blocks?: Variable } {
  const { key, doubts } = conditionOf(rule, packet);
  const ofLease = doubts.filter(
    ({ leaseOf }) => leaseOf !== undefined && !rule.filter.source.doubts.some((each) => each.leaseOf === leaseOf),
  );
  const [other] = doubts.filter((each) => !ofLease.includes(each));
  const lease = ofLease[0]?.leaseOf;
  if (lease !== undefined && !other) return { lease };
  const matches = { doubt: other ?? NOT_DESCRIBED, key };
  return {
    lease,
    matches,
    ...(rule.action === "either" && { blocks: { doubt: matches.doubt, key: `${key} blocks` } }),
  };
}

function subsetsOf(variables: Variable[]): Variable[][] {
  if (variables.length > MOST_COMBINED) return [[], ...variables.map((variable) => [variable]), variables];
  return variables
    .reduce<Variable[][]>((subsets, variable) => subsets.flatMap((subset) => [subset, [...subset, variable]]), [[]])
    .sort((a, b) => a.length - b.length);
}

/**
 * The transitions of the box's packets, the usual one first. Where the destination may be a line's leased address,
 * that case has transitions of its own, under the line's name.
 */
export function transitionsOf(
  passages: Both<Passage>,
  box: Box,
  isRoutedAlike: boolean,
  askedLease?: string,
): Map<string | undefined, Transition[]> {
  const corner = cornerOf(box);
  const packetTo = (exit: number): Packet => withExit(corner, exit);
  const variables = new Map<string, Variable>();
  const leases = new Set([askedLease]);
  const known = new Map<Rule, Map<number, ReturnType<typeof variablesOf>>>();

  const [old, current] = both(passages, ({ lookup }) => lookup.exits);
  const routes: { exits: Both<number>; holding: Doubt[] }[] = old.flatMap((from, i) =>
    current.flatMap((to, j) => {
      const holding = [i, j].flatMap((at, side) => (at > 0 && passages[side]?.lookup.doubt) || []);
      return isRoutedAlike && from !== to ? [] : { exits: [from, to] as const, holding: holding.slice(0, 1) };
    }),
  );

  const settler =
    (packet: Packet, holding: readonly Variable[], lease: string | undefined) =>
    (rule: Rule): Rule[] => {
      const byExit = known.get(rule) ?? new Map<number, ReturnType<typeof variablesOf>>();
      const own = byExit.get(Number(packet[OUT])) ?? variablesOf(rule, packet);
      known.set(rule, byExit.set(Number(packet[OUT]), own));
      leases.add(own.lease);
      if (own.lease !== undefined && own.lease !== lease) return [];
      for (const variable of [own.matches, own.blocks])
        if (variable && !variables.has(variable.key)) variables.set(variable.key, variable);
      const holds = ({ key }: Variable): boolean => holding.some((each) => each.key === key);
      if (own.matches && !holds(own.matches)) return [];
      const action = own.blocks ? (holds(own.blocks) ? "deny" : "allow") : rule.action;
      return [{ ...rule, action, sure: rule.maybe }];
    };

  const cases = new Map<string | undefined, Transition[]>();
  // Both sets grow while they are read: a scan meets further conditions, and further leases.
  for (const lease of leases) {
    const ways = lease === undefined ? routes : [{ exits: [CORE, CORE] as const, holding: [] }];
    for (let count = -1; count < variables.size; ) {
      count = variables.size;
      const transitions = subsetsOf([...variables.values()]).flatMap((subset) =>
        ways.map(({ exits, holding }) => ({
          holding: [...holding, ...subset.map((variable) => variable.doubt)],
          outcomes: both(passages, (passage, side) => {
            const packet = packetTo(exits[side]);
            return outcomeOf(passage, box, packet, settler(packet, subset, lease));
          }),
        })),
      );
      cases.set(lease, transitions);
    }
  }
  return cases;
}
