// Standing rules: the lines that no change may break.

import { formatNetworks, PUBLIC } from "../../sets/addresses.ts";
import { covers, intersect, NOTHING, numbersIn, type Ranges, subtract, unite } from "../../sets/ranges.ts";
import { formatServices } from "../../sets/services.ts";
import { type Configuration, ModelError } from "../../tree/tree.ts";
import { Budget } from "../budget.ts";
import { type ExpectedFlow, formatExpected } from "../expectations.ts";
import { Catalogue } from "../model/catalogue.ts";
import { InterfaceNumbers } from "../model/interface-numbers.ts";
import { routedAddresses } from "../model/internet.ts";
import { compileModel, type Model } from "../model/model.ts";
import { momentOf } from "../model/schedules.ts";
import type { ServicePart } from "../model/service-objects.ts";
import { BoxIndex } from "../space/box-index.ts";
import { boxesOverlap, intersectBoxes, without } from "../space/boxes.ts";
import { interfaceCalled } from "../trace/trace.ts";
import { type Both, both } from "../traffic/both.ts";
import { type Comparison, comparisonOf } from "../traffic/comparison.ts";
import type { Suspect } from "../traffic/suspects.ts";
import { sentence, someOf } from "../words.ts";
import { Explorer, matchesIn, slicesOf } from "./explorer.ts";
import { attempt, type Counterexample, counterexampleOf, goalOf, isExcused, TOO_LARGE } from "./lines.ts";
import { ownAddresses, type Place, placeCalled, servicesCalled } from "./names.ts";
import { toFlowSet } from "./notation.ts";
import type { PacketSet } from "./packet-set.ts";
import { refuseEmpty, SET_BUDGET } from "./trace-set.ts";

/** A line that a change would break, or that cannot be checked. */
export interface Breach extends Counterexample {
  line: number | undefined;
  /** The line's text. */
  rule: string;
}

/** A name in a line that would stand for less. The line would then guard less, so a person must agree. */
export interface NarrowedName {
  line: number | undefined;
  name: string;
  reason: string;
}

export interface StandingCheck {
  breaches: Breach[];
  narrowedNames: NarrowedName[];
}

const MOST_SUSPECTS_APART = 200;

export function describeBreach({ line, rule, packet, reason }: Breach): string {
  return `Line ${line}, ${rule}: ${packet ? `broken by ${packet}` : "cannot be checked"}. ${reason}`;
}

/** What an interface or `internet` loses when a network gets a route, or the firewall an address, goes without saying. */
function lostAddresses([before, after]: Both<Model>, [old, current]: Both<Place>): Ranges {
  const lost = subtract(old.addresses, current.addresses);
  if (old.kind !== "interface" && old.kind !== "internet") return lost;
  return subtract(intersect(lost, unite([PUBLIC, routedAddresses(before)])), ownAddresses(after.routing));
}

function lossOfPlace(models: Both<Model>, places: Both<Place>): string[] {
  const [old, current] = places;
  if (old.kind !== current.kind) return ["its meaning"];
  const interfaces = numbersIn(subtract(old.interfaces ?? NOTHING, current.interfaces ?? NOTHING));
  return [
    ...interfaces.map((number) => models[0].numbers.names[number] as string),
    ...formatNetworks(lostAddresses(models, places)),
    ...old.leases.flatMap((line) => (current.leases.includes(line) ? [] : `the leased address of ${line}`)),
  ];
}

function lossOfServices([old, current]: Both<ServicePart[]>): string[] {
  const kept = (ports: Ranges): Ranges =>
    unite(current.flatMap((part) => (covers(part.sourcePorts, ports) ? [part.services] : [])));
  return formatServices(unite(old.map(({ services, sourcePorts }) => subtract(services, kept(sourcePorts)))));
}

/** The line's set as it was, and as the change must respect it: each name with both its meanings. */
function setsOf(models: Both<Model>, line: ExpectedFlow, narrowed: NarrowedName[]): Both<PacketSet> {
  const flow = toFlowSet(line.flow);
  const meaningsOf = <Value>(
    name: string,
    resolve: (model: Model, name: string) => Value,
    lossOf: (values: Both<Value>) => string[],
  ): Both<Value[]> => {
    const [old, current] = both(models, (model) => attempt(() => resolve(model, name)));
    if (old instanceof ModelError) {
      if (current instanceof ModelError) throw current;
      return [[], [current]];
    }
    const lost = current instanceof ModelError ? [] : lossOf([old, current]);
    if (lost.length > 0) narrowed.push({ line: line.line, name, reason: sentence(`It would lose ${someOf(lost, 4)}`) });
    if (!(current instanceof ModelError)) return [[old], [current]];
    narrowed.push({ line: line.line, name, reason: `It would be gone, or no longer clear: ${current.message}` });
    return [[old], []];
  };
  const placesOf = (names: string[]): Both<Place[]> => {
    const all = names.map((name): Both<Place[]> => {
      const [[old], [current]] = meaningsOf(name, placeCalled, (places) => lossOfPlace(models, places));
      if (!old || !current) return [old ? [old] : [], [(old ?? current) as Place]];
      if (old.kind !== "interface" && old.kind !== "internet") return [[old], [current, old]];
      // What has moved elsewhere need not work as it did. It must still be kept out.
      const lost = line.expected === "deny" ? lostAddresses(models, [old, current]) : NOTHING;
      const left: Place = {
        kind: old.kind === "internet" ? "internet" : "literal",
        addresses: lost,
        hosts: NOTHING,
        leases: [],
      };
      return [[old], [current, left]];
    });
    return both([0, 1] as const, (side) => all.flatMap((each) => each[side]));
  };
  const [sources, destinations] = [placesOf(flow.sources), placesOf(flow.destinations)];
  const services = flow.services.map((name) => meaningsOf(name, servicesCalled, lossOfServices));
  const { sourcePort, inInterface } = flow;
  const arrival =
    inInterface === undefined ? undefined : models[1].numbers.find(interfaceCalled(models[1], inInterface));
  return [
    {
      sources: sources[0],
      destinations: destinations[0],
      services: services.flatMap(([old]) => old.flat()),
      sourcePort,
      arrival,
    },
    { sources: sources[1], destinations: destinations[1], services: services.flat(3), sourcePort, arrival },
  ];
}

function haveSameEnds([old, current]: Both<PacketSet>): boolean {
  const [was, is] = both([old, current], ({ destinations }) => unite(destinations.map(({ addresses }) => addresses)));
  return covers(was, is) && lossOfServices([current.services, old.services]).length === 0;
}

/** A packet that breaks the line after the change, under conditions or at a time at which it did not before. */
function findNewBreak(
  comparison: Comparison,
  suspects: BoxIndex<Suspect>,
  line: ExpectedFlow,
  sets: Both<PacketSet>,
): Counterexample | undefined {
  const { models } = comparison;
  const [old, current] = both(models, (model, side) => goalOf(model, line, sets[side]));
  if (old.direct.length === 0) refuseEmpty(current, toFlowSet(line.flow));
  const explorer = Explorer.of(models[1]);
  const budget = new Budget(SET_BUDGET);
  const known = haveSameEnds(sets) ? old.areas : old.direct;
  for (const { box, lease } of current.areas) {
    const added = without(
      [box],
      known.flatMap((area) => (area.lease === lease ? [area.box] : [])),
    );
    const changed = suspects.near(box).filter((suspect) => lease !== undefined || boxesOverlap(suspect.box, box));
    // Many changed rules are searched in one go. So is a leased address, which is not where its routes lead.
    const isWhole = changed.length > MOST_SUSPECTS_APART || lease !== undefined;
    const parts = [
      ...added.map((part) => ({ box: part, wantsAll: true })),
      ...(isWhole
        ? [{ box, wantsAll: lease !== undefined || changed.some(({ isReadmitted }) => isReadmitted) }]
        : changed.map((suspect) => ({ box: intersectBoxes(box, suspect.box), wantsAll: suspect.isReadmitted }))),
    ];
    for (const part of parts) {
      for (const candidates of explorer.candidates(current, { box: part.box, lease }, budget)) {
        for (const candidate of candidates) {
          for (const slice of slicesOf(comparison, candidate, part.wantsAll, budget)) {
            for (const found of matchesIn(slice, current)) {
              const [rest] = without([found.box], old.partsOf(slice.box, found.way.outcomes[0], slice.lease));
              if (rest && !isExcused(line, found)) return counterexampleOf(models[1], { ...found, box: rest });
            }
          }
        }
      }
    }
  }
  return budget.left < 0 ? TOO_LARGE : undefined;
}

export function checkLines(comparison: Comparison, lines: readonly ExpectedFlow[]): StandingCheck {
  const suspects = new BoxIndex(comparison.suspects, ({ box }) => [box]);
  const narrowedNames: NarrowedName[] = [];
  const breaches = lines.flatMap((line) => {
    const found = attempt(() =>
      findNewBreak(comparison, suspects, line, setsOf(comparison.models, line, narrowedNames)),
    );
    const shown: Counterexample | undefined =
      found instanceof ModelError ? { verdict: "unknown", reason: found.message } : found;
    return shown ? { line: line.line, rule: formatExpected(line), ...shown } : [];
  });
  return { breaches, narrowedNames };
}

/** What a change would do to the standing rules. */
export function checkStandingRules(
  before: Configuration,
  after: Configuration,
  lines: readonly ExpectedFlow[],
  { now }: { now?: Date } = {},
): StandingCheck {
  const numbers = new InterfaceNumbers();
  const models = both([before, after], (each) =>
    compileModel(new Catalogue(each), numbers, now && momentOf(now, false)),
  );
  return checkLines(comparisonOf(models), lines);
}
