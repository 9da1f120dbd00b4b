const SPACE = 32;
/** Looking for one character is much quicker than reading the text, but only for a few characters. */
const FEW_INITIALS = 3;
const OPENING_LENGTH = 4;
const FILTER_BITS = 20;

type Check = (start: number, value: string) => void;

interface Node {
  /** In a leaf, values that are spelt alike. Otherwise those that end here. */
  values: string[];
  next?: Map<number, Node>;
}

/** Blanks do not count in the index, because a value may be folded anywhere. */
function spellingOf(value: string): string {
  return value.replace(/[\0- ]+/g, "");
}

export function skipBlanks(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) <= SPACE) at++;
  return at;
}

function childOf(node: Node, code: number): Node {
  node.next ??= new Map();
  const child = node.next.get(code) ?? { values: [] };
  node.next.set(code, child);
  return child;
}

/** Packs the latest four characters into one number. */
function shiftIn(opening: number, code: number): number {
  return (opening << 8) | (code & 0xff);
}

function openingOf(spelling: string): number {
  let opening = 0;
  for (let at = 0; at < OPENING_LENGTH; at++) opening = shiftIn(opening, spelling.charCodeAt(at));
  return opening;
}

function slotOf(opening: number): number {
  return Math.imul(opening, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

/** Says where in a text a value may stand, in a time that does not depend on the number of values. */
export class ValueIndex {
  /** A trie that branches only as deep as it takes to tell the values apart. */
  readonly #root: Node = { values: [] };
  readonly #initials = new Set<string>();
  /** Of the values that are too short to have an opening. */
  readonly #shortInitials = new Set<string>();
  /** The openings that have yet to go into the filter, which is not made while the initials are few. */
  readonly #waiting: number[] = [];
  /** One bit for the opening of each value: its first four characters. */
  #filter: Uint8Array | undefined;

  add(value: string): void {
    const spelling = spellingOf(value);
    this.#noteOpening(spelling);
    let node = this.#root;
    for (let depth = 0; ; depth++) {
      const other = node.next ? undefined : spellingOf(node.values[0] ?? value);
      if (other === spelling) break;
      if (other !== undefined && depth < other.length) {
        childOf(node, other.charCodeAt(depth)).values = node.values;
        node.values = [];
      }
      if (depth === spelling.length) break;
      node = childOf(node, spelling.charCodeAt(depth));
    }
    node.values.push(value);
  }

  #noteOpening(spelling: string): void {
    this.#initials.add(spelling.charAt(0));
    if (spelling.length < OPENING_LENGTH) this.#shortInitials.add(spelling.charAt(0));
    else this.#waiting.push(openingOf(spelling));
    if (this.#initials.size <= FEW_INITIALS) return;
    this.#filter ??= new Uint8Array(2 ** FILTER_BITS / 8);
    for (const slot of this.#waiting.splice(0).map(slotOf)) {
      this.#filter[slot >> 3] = (this.#filter[slot >> 3] ?? 0) | (1 << (slot & 7));
    }
  }

  /** Calls `check` for every place where a value stands, and for a few where it does not. */
  search(text: string, check: Check): void {
    for (const initial of this.#filter ? this.#shortInitials : this.#initials) {
      for (let at = text.indexOf(initial); at >= 0; at = text.indexOf(initial, at + 1)) this.#walk(text, at, check);
    }
    if (this.#filter) this.#searchByOpening(text, this.#filter, check);
  }

  #searchByOpening(text: string, filter: Uint8Array, check: Check): void {
    for (let at = 0, opening = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= SPACE) continue;
      opening = shiftIn(opening, code);
      const slot = slotOf(opening);
      if (!((filter[slot >> 3] ?? 0) & (1 << (slot & 7)))) continue;
      let start = at;
      for (let read = 1; read < OPENING_LENGTH && start > 0; ) if (text.charCodeAt(--start) > SPACE) read++;
      this.#walk(text, start, check);
    }
  }

  #walk(text: string, start: number, check: Check): void {
    let node: Node | undefined = this.#root;
    for (let at = start; node; at++) {
      for (const value of node.values) check(start, value);
      if (!node.next) return;
      at = skipBlanks(text, at);
      node = node.next.get(text.charCodeAt(at));
    }
  }
}
