import type { Pager } from "../shapes/pager.ts";
import type { Tail } from "../terminal/screen.ts";

/** A marker without its numbers, and the white space after it, so that one which is still arriving looks different. */
function lookOf({ text, padding, linesBelow }: Tail): string {
  return `${text.replace(/ *\d+/g, "#")} ${padding} ${linesBelow}`;
}

/** Follows the pager through one reply. */
export class Paging {
  advanced = 0;
  firstMarker: string | undefined;
  #last: Pager["position"];
  #lastLook: string | undefined;
  #skipped = false;

  /** A number was skipped, or the last marker promised more pages than the one that followed it. */
  get pagesMissing(): boolean {
    return this.#skipped || (this.#last !== undefined && this.#last.page + 1 < this.#last.pages);
  }

  /** Whether the marker looks like the last one of this reply, or bears the number of the page that is due. */
  expects({ position }: Pager, tail: Tail): boolean {
    const isFamiliar = lookOf(tail) === this.#lastLook;
    if (!position) return isFamiliar;
    return position.page === (this.#last?.page ?? 0) + 1 && (isFamiliar || tail.linesBelow === 0);
  }

  advance({ marker, position }: Pager, tail: Tail): void {
    this.firstMarker ??= marker;
    this.advanced++;
    if (position && this.#last) this.#skipped ||= position.page > this.#last.page + 1;
    this.#last = position;
    if (!tail.interrupted) this.#lastLook = lookOf(tail);
  }
}
