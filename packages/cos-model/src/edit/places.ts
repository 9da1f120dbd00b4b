import type { ConfigObject } from "../tree.ts";

interface Claim {
  line: number;
  object: ConfigObject;
  /** Where it would be if the script had added it. Undefined for the end of the list. */
  expected: number | undefined;
}

/** Rules or routes of one list that a script adds and that are there already. They hold only if they stand where it would put them. */
export class ExpectedPlaces {
  #claims: Claim[] = [];
  /** Each deletion or move may have shifted them by one, in this run or in an earlier one. */
  #slack = 0;

  noteAdded(line: number, existing: ConfigObject | undefined, index: number | undefined): void {
    for (const claim of index ? this.#claims : []) {
      if (claim.expected && claim.expected >= (index ?? 0)) claim.expected++;
    }
    if (existing) this.#claims.push({ line, object: existing, expected: index });
  }

  noteMovedOrDeleted(object: ConfigObject | undefined): void {
    this.#slack++;
    this.#claims = this.#claims.filter((claim) => claim.object !== object);
  }

  /** The first that stands elsewhere in the finished list. */
  findMisplaced(list: ConfigObject[]): { line: number; type: string; place: number } | undefined {
    if (this.#claims.length === 0) return undefined;
    const places = new Map(list.map((object, at) => [object, at + 1]));
    let lastAppended = 0;
    for (const { line, object, expected } of this.#claims) {
      const place = places.get(object) ?? 0;
      const isMisplaced = expected ? Math.abs(place - expected) > this.#slack : place < lastAppended;
      if (isMisplaced) return { line, type: object.type, place };
      if (!expected) lastAppended = place;
    }
    return undefined;
  }
}
