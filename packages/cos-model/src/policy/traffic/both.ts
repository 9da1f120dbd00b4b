export type Both<Value> = readonly [before: Value, after: Value];

export function both<From, To>([before, after]: Both<From>, map: (value: From, side: 0 | 1) => To): Both<To> {
  return [map(before, 0), map(after, 1)];
}
