const DEFAULT_LENGTH = 40;

interface Shortening {
  full: boolean;
  keep?: "first" | "last";
  length?: number;
  /** How many lines the caller has dropped, to be counted with those that are cut here. */
  alreadyLeftOut?: number;
}

/** A list cut to a length that a reader takes in, with a line that says how to see the rest. */
export function shorten(
  lines: string[],
  { full, keep = "first", length = DEFAULT_LENGTH, alreadyLeftOut = 0 }: Shortening,
): string[] {
  const more = lines.length - length;
  if (full || more <= 1) return lines;
  return keep === "first"
    ? [...lines.slice(0, length), `… and ${more + alreadyLeftOut} more. --full shows them.`]
    : [`${more + alreadyLeftOut} earlier ones are left out. --full shows them.`, ...lines.slice(more)];
}

/** Such as `1 rule` or `3 rules`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
