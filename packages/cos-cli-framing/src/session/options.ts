export interface CliOptions {
  /** The deadline for the login, and for each command that names none of its own. */
  timeoutMs: number;
  /** The most that a login or one reply may hold. */
  maxBytes: number;
  /** The most times that a pager is advanced in one reply. */
  maxPages: number;
  /** A `TextDecoder` label. Bytes that do not fit it become U+FFFD. */
  encoding: string;
  /** The `brief` wait: after the first prompt, and after a reply that arrives in small pieces. */
  briefQuietMs: number;
  /** The `short` wait, as when a prompt may be quoted or looks unexpected. On a slow link, two round trips. */
  quietMs: number;
  /** The `long` wait, as when a prompt both may be quoted and looks unexpected. */
  longQuietMs: number;
}

const DEFAULT_OPTIONS: Readonly<CliOptions> = {
  timeoutMs: 20_000,
  maxBytes: 262_144,
  maxPages: 100,
  encoding: "utf-8",
  briefQuietMs: 30,
  quietMs: 250,
  longQuietMs: 2500,
};

/** No time is ever later than `NaN` and no size larger, so such a limit would never be reached. */
export function checkLimit(name: string, value: number): number {
  if (typeof value === "number" && !Number.isNaN(value)) return value;
  throw new TypeError(`The option ${name} is not a number. Give a number, or leave it out for the default.`);
}

/** An option that is left out, `undefined` or `null` gets its default. */
export function withDefaults(given: Partial<CliOptions>): CliOptions {
  const limit = (name: Exclude<keyof CliOptions, "encoding">): number =>
    checkLimit(name, given[name] ?? DEFAULT_OPTIONS[name]);
  return {
    timeoutMs: limit("timeoutMs"),
    maxBytes: limit("maxBytes"),
    maxPages: limit("maxPages"),
    encoding: given.encoding ?? DEFAULT_OPTIONS.encoding,
    briefQuietMs: limit("briefQuietMs"),
    quietMs: limit("quietMs"),
    longQuietMs: limit("longQuietMs"),
  };
}
