/** IPv6 addresses are bigints and all else is a number. The two compare with `<`, and the sets below need no more. */
export type Point = number | bigint;

/** A set, as ascending edges: each even one starts a range, and the next is the first point after it. */
export type Ranges = readonly Point[];

export const NOTHING: Ranges = [];

export const comparePoints = (a: Point, b: Point): number => (a < b ? -1 : a > b ? 1 : 0);

export function single(point: Point): Ranges {
  return [point, typeof point === "bigint" ? point + 1n : point + 1];
}

export function pairsOf(ranges: Ranges): [Point, Point][] {
  const pairs: [Point, Point][] = [];
  for (let at = 0; at < ranges.length; at += 2) pairs.push([ranges[at] as Point, ranges[at + 1] as Point]);
  return pairs;
}

/** How many edges are at or below the point. */
export function rank(edges: readonly Point[], point: Point): number {
  let low = 0;
  let high = edges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((edges[middle] as Point) <= point) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function has(ranges: Ranges, point: Point): boolean {
  return (rank(ranges, point) & 1) === 1;
}

export function overlaps(a: Ranges, b: Ranges): boolean {
  if (a.length > b.length) return overlaps(b, a);
  for (let at = 0; at < a.length; at += 2) {
    const next = rank(b, a[at] as Point);
    if (next & 1 || (next < b.length && (b[next] as Point) < (a[at + 1] as Point))) return true;
  }
  return false;
}

export function covers(outer: Ranges, inner: Ranges): boolean {
  if (outer === inner) return true;
  for (let at = 0; at < inner.length; at += 2) {
    const next = rank(outer, inner[at] as Point);
    if (!(next & 1) || (outer[next] as Point) < (inner[at + 1] as Point)) return false;
  }
  return true;
}

function combine(a: Ranges, b: Ranges, keep: (inA: boolean, inB: boolean) => boolean): Ranges {
  const edges: Point[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const edge = (j === b.length || (i < a.length && (a[i] as Point) < (b[j] as Point)) ? a[i] : b[j]) as Point;
    if (i < a.length && a[i] === edge) i++;
    if (j < b.length && b[j] === edge) j++;
    if (keep((i & 1) === 1, (j & 1) === 1) !== ((edges.length & 1) === 1)) edges.push(edge);
  }
  return edges;
}

export function intersect(a: Ranges, b: Ranges): Ranges {
  return covers(b, a) ? a : covers(a, b) ? b : combine(a, b, (inA, inB) => inA && inB);
}

export function subtract(a: Ranges, b: Ranges): Ranges {
  return overlaps(a, b) ? combine(a, b, (inA, inB) => inA && !inB) : a;
}

/** What is in one of them, but not in both. */
export function difference(a: Ranges, b: Ranges): Ranges {
  return combine(a, b, (inA, inB) => inA !== inB);
}

export function unite(sets: readonly Ranges[]): Ranges {
  if (sets.length <= 1) return sets[0] ?? NOTHING;
  const pairs: Ranges[] = [];
  for (const set of sets) {
    if (set.length === 2) pairs.push(set);
    else for (const pair of pairsOf(set)) pairs.push(pair);
  }
  const edges: Point[] = [];
  for (const pair of pairs.sort((a, b) => comparePoints(a[0] as Point, b[0] as Point))) {
    const from = pair[0] as Point;
    const to = pair[1] as Point;
    const last = edges.length - 1;
    if (last < 0 || (edges[last] as Point) < from) edges.push(from, to);
    else if ((edges[last] as Point) < to) edges[last] = to;
  }
  return edges;
}

export function sizeOf(ranges: Ranges): number {
  let size = 0;
  for (let at = 0; at < ranges.length; at += 2) {
    const from = ranges[at] as Point;
    const to = ranges[at + 1] as Point;
    size += typeof from === "bigint" ? Number(BigInt(to) - from) : Number(to) - from;
  }
  return size;
}

export function numbersIn(ranges: Ranges): number[] {
  return pairsOf(ranges).flatMap(([from, to]) =>
    Array.from({ length: Number(to) - Number(from) }, (_, at) => Number(from) + at),
  );
}

/** What a set surely holds, and the most that it may hold. */
export interface Bounds {
  sure: Ranges;
  maybe: Ranges;
}
