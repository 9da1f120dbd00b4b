/** Wider than any prompt with a command of ordinary length. */
const ROW_WIDTH = 4096;

/**
 * The line under the cursor. As on a terminal, a line that outgrows its row wraps, and edits reach the last row only;
 * that bounds the cost of each edit. A column is one UTF-16 unit.
 */
export class EditableLine {
  #wrapped = "";
  #row = "";
  #column = 0;
  #edited = false;

  get column(): number {
    return this.#column;
  }

  get length(): number {
    return this.#wrapped.length + this.#row.length;
  }

  /** Whether the line is too long to be a prompt, a pager or a question. */
  get isWrapped(): boolean {
    return this.#wrapped !== "";
  }

  get text(): string {
    const text = this.#wrapped + this.#row;
    // An edit can cut a surrogate pair in half.
    return this.#edited ? text.toWellFormed() : text;
  }

  print(text: string): void {
    let rest = text;
    while (this.#column + rest.length > ROW_WIDTH) {
      const room = ROW_WIDTH - this.#column;
      this.#overwrite(rest.slice(0, room));
      this.#wrapped += this.#row;
      this.#row = "";
      this.#column = 0;
      rest = rest.slice(room);
    }
    this.#overwrite(rest);
  }

  moveTo(column: number): void {
    this.#column = Math.max(0, Math.min(column, ROW_WIDTH - 1));
  }

  /** Replaces `count` columns at the cursor with `blanks` spaces. The cursor stays. */
  splice(count: number, blanks: number): void {
    if (this.#column >= this.#row.length) return;
    const gap = " ".repeat(Math.min(blanks, ROW_WIDTH));
    this.#edit(this.#row.slice(0, this.#column) + gap + this.#row.slice(this.#column + count));
  }

  eraseToStart(): void {
    this.#edit(" ".repeat(this.#column + 1) + this.#row.slice(this.#column + 1));
  }

  clear(): void {
    this.#wrapped = "";
    this.#row = "";
    this.#column = 0;
    this.#edited = false;
  }

  #overwrite(text: string): void {
    const end = this.#column + text.length;
    if (this.#column === this.#row.length) this.#row += text;
    else this.#edit(this.#row.slice(0, this.#column).padEnd(this.#column) + text + this.#row.slice(end));
    this.#column = end;
  }

  #edit(row: string): void {
    this.#row = row.slice(0, ROW_WIDTH);
    this.#edited = true;
  }
}
