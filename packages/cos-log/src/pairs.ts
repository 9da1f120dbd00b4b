const BUCKETS = 2 ** 18;
const PER_BUCKET = 16;
/** A place holds a hash, a balance and a time in seconds. */
const WIDTH = 3;

/**
 * Pairs each connection's opening with its closing, in whichever order the files come. It has room for four million
 * lines that wait for their partner, and then forgets the oldest.
 */
export class Pairs {
  /** The balance counts waiting openings, or waiting closings if it is negative. A place with none is free. */
  readonly #places = new Int32Array(BUCKETS * PER_BUCKET * WIDTH);
  /** How many of each bucket's places have been used. */
  readonly #used = new Uint8Array(BUCKETS);
  readonly #forgot = { opening: false, closing: false };
  /** False once a line has come whose partner may have been forgotten. */
  isExact = true;

  /** Whether the line tells of a connection that no other has told of. `one` and `two` are hashes of the connection. */
  isNew(one: number, two: number, sign: 1 | -1, time: number): boolean {
    const places = this.#places;
    const bucket = one & (BUCKETS - 1);
    const used = this.#used[bucket] as number;
    const seconds = (time / 1000) | 0;
    // The nth places of all buckets lie together, so a small log touches little memory.
    const placeOf = (nth: number): number => (nth * BUCKETS + bucket) * WIDTH;
    let free = -1;
    let alike = -1;
    let oldest = placeOf(0);
    for (let nth = 0; nth < used; nth++) {
      const at = placeOf(nth);
      const balance = places[at + 1] as number;
      const since = places[at + 2] as number;
      if (balance === 0) free = at;
      else if (places[at] !== two) oldest = since < (places[oldest + 2] as number) ? at : oldest;
      else if (balance * sign > 0) alike = at;
      else if (sign > 0 ? seconds <= since : seconds >= since) {
        places[at + 1] = balance + sign;
        return false;
      }
    }
    if (sign > 0 ? this.#forgot.closing : this.#forgot.opening) this.isExact = false;
    if (alike >= 0) {
      places[alike + 1] = (places[alike + 1] as number) + sign;
      places[alike + 2] = (sign > 0 ? Math.min : Math.max)(places[alike + 2] as number, seconds);
      return true;
    }
    if (free < 0 && used < PER_BUCKET) {
      free = placeOf(used);
      this.#used[bucket] = used + 1;
    }
    if (free < 0) {
      free = oldest;
      this.#forgot[(places[free + 1] as number) > 0 ? "opening" : "closing"] = true;
    }
    places[free] = two;
    places[free + 1] = sign;
    places[free + 2] = seconds;
    return true;
  }
}
