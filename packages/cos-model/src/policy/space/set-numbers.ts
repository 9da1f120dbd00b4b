import { covers, type Ranges } from "../../sets/ranges.ts";

/** Gives equal sets the same number, so that a large set makes a short key. */
export class SetNumbers {
  readonly #numbers = new Map<Ranges, number>();
  readonly #byHash = new Map<number, Ranges[]>();

  of(ranges: Ranges): number {
    let number = this.#numbers.get(ranges);
    if (number !== undefined) return number;
    let hash = 0;
    for (const edge of ranges) {
      const bits = typeof edge === "number" ? edge : Number(edge % 1_000_000_007n);
      hash = (Math.imul(hash, 1_000_003) + bits) & 0x3fffffff;
    }
    const alike = this.#byHash.get(hash) ?? [];
    const equal = alike.find((other) => covers(other, ranges) && covers(ranges, other));
    if (!equal) this.#byHash.set(hash, [...alike, ranges]);
    number = (equal && this.#numbers.get(equal)) ?? this.#numbers.size;
    this.#numbers.set(ranges, number);
    return number;
  }
}
