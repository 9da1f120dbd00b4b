/** Any interface that the file does not name. */
const OTHER = "(other)";

/** Gives each interface a number. Two configurations that are compared share one. */
export class InterfaceNumbers {
  readonly names: string[] = ["core", OTHER];
  readonly #numbers = new Map(this.names.map((name, number) => [name, number]));

  of(name: string): number {
    let number = this.#numbers.get(name);
    if (number === undefined) {
      number = this.names.push(name) - 1;
      this.#numbers.set(name, number);
    }
    return number;
  }

  /** For a name that a user typed, which must not add to the list. */
  find(name: string): number {
    return this.#numbers.get(name) ?? this.of(OTHER);
  }
}
