import type { Pager } from "../shapes/pager.ts";
import type { Patience } from "./phase.ts";

/** Follows the pager through one reply. */
export class Paging {
  advanced = 0;
  firstMarker: string | undefined;
  #last: Pager["position"];

  #skipped = false;

  /** A number was skipped, or the last marker promised more pages than the one that followed it. */
  get pagesMissing(): boolean {
    return this.#skipped || (this.#last !== undefined && this.#last.page + 1 < this.#last.pages);
  }

  /** The next expected number proves a marker. Any other could be the first half of a line of text. */
  patienceFor({ position }: Pager): Patience {
    return position?.page === (this.#last?.page ?? 0) + 1 ? "none" : "short";
  }

  advance({ marker, position }: Pager): void {
    this.firstMarker ??= marker;
    this.advanced++;
    if (position && this.#last) this.#skipped ||= position.page > this.#last.page + 1;
    this.#last = position;
  }
}
