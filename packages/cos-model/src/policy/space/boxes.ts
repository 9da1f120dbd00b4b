import { ALL_ADDRESSES, FAMILIES } from "../../sets/addresses.ts";
import {
  covers,
  has,
  intersect,
  overlaps,
  type Point,
  type Ranges,
  single,
  sizeOf,
  subtract,
  unite,
} from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES } from "../../sets/services.ts";
import { SetNumbers } from "./set-numbers.ts";

export const IN = 0;
export const OUT = 1;
export const SOURCE = 2;
export const DESTINATION = 3;
export const SERVICE = 4;
/** Last, so that a box is cut by source port only after it is down to protocols that have ports. */
export const SOURCE_PORT = 5;

const AXES = [IN, OUT, SOURCE, DESTINATION, SERVICE, SOURCE_PORT] as const;
export type Axis = (typeof AXES)[number];

type OnEachAxis<Value> = readonly [Value, Value, Value, Value, Value, Value];
export type Packet = OnEachAxis<Point>;
/** The packets that lie in one set on each axis. */
export type Box = OnEachAxis<Ranges>;

// Interfaces are numbered from 0, which is `core`.
export const CORE = 0;
/** Stands for an interface that the file cannot name. `any` surely matches it, and every other filter may. */
export const SOME_INTERFACE = -1;
export const NO_ROUTE = -2;
export const REAL_INTERFACES: Ranges = [CORE, 2 ** 24];
export const ANY_INTERFACE: Ranges = [SOME_INTERFACE, 2 ** 24];

export const EVERYTHING: Box = [ANY_INTERFACE, ANY_INTERFACE, ALL_ADDRESSES, ALL_ADDRESSES, ALL_SERVICES, ALL_PORTS];

export function withAxis(box: Box, axis: Axis, ranges: Ranges): Box {
  return box.with(axis, ranges) as unknown as Box;
}

export function onAnyExit(box: Box): Box {
  return withAxis(box, OUT, ANY_INTERFACE);
}

export function withExit(packet: Packet, exit: number): Packet {
  return packet.with(OUT, exit) as unknown as Packet;
}

export function boxOf(packet: Packet): Box {
  return packet.map(single) as unknown as Box;
}

export function boxHas(box: Box, packet: Packet): boolean {
  for (const axis of AXES) if (!has(box[axis], packet[axis])) return false;
  return true;
}

export function anyHas(boxes: readonly Box[], packet: Packet): boolean {
  for (const box of boxes) if (boxHas(box, packet)) return true;
  return false;
}

export function boxesOverlap(a: Box, b: Box): boolean {
  for (const axis of AXES) if (!overlaps(a[axis], b[axis])) return false;
  return true;
}

export function boxCovers(outer: Box, inner: Box): boolean {
  for (const axis of AXES) if (!covers(outer[axis], inner[axis])) return false;
  return true;
}

export function isEmpty(box: Box): boolean {
  return box.some((ranges) => ranges.length === 0);
}

/** What it costs to work with the box, in comparisons. */
export function weightOf(box: Box): number {
  return box.reduce((sum, { length }) => sum + length, 0);
}

export function intersectBoxes(a: Box, b: Box): Box {
  return AXES.map((axis) => intersect(a[axis], b[axis])) as unknown as Box;
}

export function cornerOf(box: Box): Packet {
  return box.map((ranges) => ranges[0]) as unknown as Packet;
}

/** A packet's two addresses are of one family. */
export function byFamily(box: Box): Box[] {
  return FAMILIES.map((family) =>
    intersectBoxes(box, [REAL_INTERFACES, ANY_INTERFACE, family, family, ALL_SERVICES, ALL_PORTS]),
  ).filter((part) => !isEmpty(part));
}

/** What is left of `box`, as boxes that do not overlap. */
export function subtractBox(box: Box, hole: Box): Box[] {
  if (!boxesOverlap(box, hole)) return [box];
  const pieces: Box[] = [];
  let rest = box;
  for (const axis of AXES) {
    if (covers(hole[axis], rest[axis])) continue;
    pieces.push(withAxis(rest, axis, subtract(rest[axis], hole[axis])));
    rest = withAxis(rest, axis, intersect(rest[axis], hole[axis]));
  }
  return pieces;
}

/** Takes out, in one step, all the holes that leave a single box: those that cover `box` on every axis but one. */
export function trimBox<Hole extends { box: Box }>(box: Box, holes: readonly Hole[]): { rest: Box; used: Hole[] } {
  const used: Hole[] = [];
  const cuts = AXES.map((): Ranges[] => []);
  for (const hole of holes) {
    const [axis = IN, second] = AXES.filter((each) => !covers(hole.box[each], box[each]));
    if (second !== undefined) continue;
    used.push(hole);
    cuts[axis]?.push(hole.box[axis]);
  }
  const rest = cuts.map((sets, axis) => subtract(box[axis as Axis], unite(sets))) as unknown as Box;
  return { rest, used };
}

/** The first of those that share the most with `box`. Cutting by it first keeps the pieces few. */
export function largestOverlap<Item extends { box: Box }>(box: Box, items: readonly Item[]): Item | undefined {
  let best: Item | undefined;
  let largest = 0;
  for (const item of items) {
    let volume = 1;
    for (const axis of AXES) volume *= sizeOf(intersect(box[axis], item.box[axis]));
    if (volume > largest) [best, largest] = [item, volume];
  }
  return best;
}

/** Joins boxes that differ on one axis only, until none do. */
export function mergeBoxes(boxes: readonly Box[], axes: readonly Axis[]): Box[] {
  const numbers = new SetNumbers();
  let merged = [...boxes];
  for (let count = Infinity; merged.length > 1 && merged.length < count; ) {
    count = merged.length;
    for (const axis of axes) {
      const groups = Map.groupBy(merged, (box) =>
        box.map((ranges, at) => (at === axis ? "" : numbers.of(ranges))).join(),
      );
      merged = [...groups.values()].map((group) =>
        withAxis(group[0] as Box, axis, unite(group.map((box) => box[axis]))),
      );
    }
  }
  return merged;
}

export function without(boxes: readonly Box[], holes: readonly Box[]): readonly Box[] {
  return holes.reduce((left, hole) => left.flatMap((box) => subtractBox(box, hole)), boxes);
}

/** The parts of a box that lie in each of the others. */
export function within(box: Box, boxes: readonly Box[]): Box[] {
  return boxes.flatMap((each) => (boxesOverlap(box, each) ? [intersectBoxes(box, each)] : []));
}
