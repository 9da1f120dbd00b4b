import type { Pager } from "../shapes/pager.ts";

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

  /** Whether the marker bears the number of the page that is due. */
  expects({ position }: Pager): boolean {
    return position?.page === (this.#last?.page ?? 0) + 1;
  }

  advance({ marker, position }: Pager): void {
    this.firstMarker ??= marker;
    this.advanced++;
    if (position && this.#last) this.#skipped ||= position.page > this.#last.page + 1;
    this.#last = position;
  }
}
