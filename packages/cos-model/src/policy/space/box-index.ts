import { comparePoints, type Point, type Ranges, rank } from "../../sets/ranges.ts";
import { type Axis, type Box, DESTINATION, IN, OUT, type Packet, SERVICE, SOURCE } from "./boxes.ts";

/** Not the source port: a trace that has none needs the rules for every one. */
const INDEXED_AXES: readonly Axis[] = [IN, OUT, SOURCE, DESTINATION, SERVICE];
const MOST_BUCKETS = 512;
/** An axis on which a query spans more buckets than this rules out too little to be worth reading. */
const WIDEST_QUERY = 16;
const FEWEST_ITEMS = 16;

interface Buckets {
  axis: Axis;
  edges: Point[];
  /** For each bucket, one bit for each item that reaches into it. */
  bits: Int32Array;
}

/** Finds the items that may overlap a box, in their order. It can return too many, but never too few. */
export class BoxIndex<Item> {
  readonly #items: readonly Item[];
  readonly #words: number;
  readonly #axes: Buckets[];
  readonly #found: Int32Array;
  readonly #rows = new Int32Array(INDEXED_AXES.length);

  constructor(items: readonly Item[], boxesOf: (item: Item) => readonly Box[]) {
    this.#items = items;
    this.#words = Math.ceil(items.length / 32);
    this.#found = new Int32Array(this.#words);
    const boxes = items.map(boxesOf);
    this.#axes = items.length < FEWEST_ITEMS ? [] : INDEXED_AXES.map((axis) => fillBuckets(axis, boxes, this.#words));
  }

  /** Looks among the first `count` items. */
  near(box: Box, count = this.#items.length): readonly Item[] {
    if (this.#axes.length === 0) return this.#items.slice(0, count);
    const words = Math.ceil(count / 32);
    const stride = this.#words;
    const found = this.#found.fill(-1);
    for (const { axis, edges, bits } of this.#axes) {
      const first = rank(edges, box[axis][0] as Point);
      const last = lastBucket(edges, box[axis].at(-1) as Point);
      if (last - first >= WIDEST_QUERY) continue;
      if (first === last) {
        const row = first * stride;
        for (let word = 0; word < words; word++) found[word] = (found[word] as number) & (bits[row + word] as number);
        continue;
      }
      for (let word = 0; word < words; word++) {
        if (found[word] === 0) continue;
        let reached = 0;
        for (let bucket = first; bucket <= last; bucket++) reached |= bits[bucket * stride + word] as number;
        found[word] = (found[word] as number) & reached;
      }
    }
    const items: Item[] = [];
    for (let word = 0; word < words; word++) {
      for (let left = found[word] as number; left !== 0; left &= left - 1) {
        const position = word * 32 + 31 - Math.clz32(left & -left);
        if (position < count) items.push(this.#items[position] as Item);
      }
    }
    return items;
  }

  /** The first item that passes `holds`, of those that may hold the packet. */
  first(packet: Packet, holds: (item: Item, packet: Packet) => boolean): Item | undefined {
    const axes = this.#axes;
    const rows = this.#rows;
    const words = this.#words;
    if (axes.length === 0) return this.#items.find((item) => holds(item, packet));
    for (let at = 0; at < axes.length; at++) {
      const { axis, edges } = axes[at] as Buckets;
      rows[at] = rank(edges, packet[axis]) * words;
    }
    for (let word = 0; word < words; word++) {
      let left = -1;
      // The last axes rule out the most.
      for (let at = axes.length - 1; at >= 0 && left !== 0; at--)
        left &= (axes[at] as Buckets).bits[(rows[at] as number) + word] as number;
      for (; left !== 0; left &= left - 1) {
        const item = this.#items[word * 32 + 31 - Math.clz32(left & -left)] as Item;
        if (holds(item, packet)) return item;
      }
    }
    return undefined;
  }
}

/** The bucket of the last point before `end`. */
function lastBucket(edges: readonly Point[], end: Point): number {
  const bucket = rank(edges, end);
  return edges[bucket - 1] === end ? bucket - 1 : bucket;
}

function fillBuckets(axis: Axis, items: readonly (readonly Box[])[], words: number): Buckets {
  // Rules that name the same object share one set, so each set is placed once.
  const holders = new Map<Ranges, number[]>();
  items.forEach((boxes, position) => {
    for (const box of boxes) {
      const positions = holders.get(box[axis]);
      if (positions) positions.push(position);
      else holders.set(box[axis], [position]);
    }
  });
  // An even sample of the sets' edges makes buckets that hold about as many each.
  const sets = [...holders.keys()];
  const step = Math.ceil(sets.reduce((sum, { length }) => sum + length, 0) / MOST_BUCKETS) | 1;
  const sample = new Set<Point>();
  let next = 0;
  for (const ranges of sets) {
    for (; next < ranges.length; next += step) sample.add(ranges[next] as Point);
    next -= ranges.length;
  }
  const edges = [...sample].sort(comparePoints);
  const bits = new Int32Array((edges.length + 1) * words);
  for (const [ranges, positions] of holders) {
    for (let at = 0, bucket = 0; at < ranges.length; at += 2) {
      const last = lastBucket(edges, ranges[at + 1] as Point);
      for (bucket = Math.max(bucket, rank(edges, ranges[at] as Point)); bucket <= last; bucket++) {
        for (const position of positions) {
          const word = bucket * words + (position >> 5);
          bits[word] = (bits[word] as number) | (1 << position);
        }
      }
    }
  }
  return { axis, edges, bits };
}
