/** Joins lines, leaving out the blank ones at either end. */
export function joinLines(lines: readonly string[]): string {
  return lines.slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1).join("\n");
}

/** Finished lines, whose text can be read again and again: each reading joins only the lines that are new. */
export class OutputLines {
  /** Characters added so far. */
  size = 0;
  readonly #lines: string[] = [];
  /** The number of lines up to the last that is not blank. */
  #textEnd = 0;
  /** The text of the first `count` lines, now and one line of text earlier, which is where a pager marker is cut off. */
  #joined = { text: "", count: 0 };
  #joinedBeforeLast = this.#joined;

  get all(): readonly string[] {
    return this.#lines;
  }

  get hasText(): boolean {
    return this.#textEnd > 0;
  }

  /** Without the blank lines at either end. */
  get text(): string {
    if (this.#joined.count < this.#textEnd) {
      this.#joinUpTo(this.#textEndBefore(this.#textEnd - 1));
      this.#joinedBeforeLast = this.#joined;
      this.#joinUpTo(this.#textEnd);
    }
    return this.#joined.text;
  }

  add(line: string): void {
    this.#lines.push(line);
    this.size += line.length + 1;
    if (line) this.#textEnd = this.#lines.length;
  }

  /** Removes the last line that has text, and the blank ones after it. */
  dropLastText(): void {
    this.#lines.length = Math.max(0, this.#textEnd - 1);
    this.#textEnd = this.#textEndBefore(this.#lines.length);
    if (this.#joined.count <= this.#textEnd) return;
    this.#joined = this.#joinedBeforeLast;
    this.#joinedBeforeLast = { text: "", count: 0 };
  }

  #textEndBefore(index: number): number {
    let end = index;
    while (end > 0 && !this.#lines[end - 1]) end--;
    return end;
  }

  #joinUpTo(count: number): void {
    const { text, count: from } = this.#joined;
    if (count <= from) return;
    const added = this.#lines.slice(from, count);
    this.#joined = { text: text ? `${text}\n${added.join("\n")}` : joinLines(added), count };
  }
}
