export interface CliOptions {
  /** The deadline for the login, and for each command that names none of its own. Pages of a known read renew it. */
  timeoutMs: number;
  /** The most that one reply may hold. A login may hold this much too, but never over 256 KiB. */
  maxBytes: number;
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
  maxBytes: 16 * 1024 * 1024,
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
    encoding: given.encoding ?? DEFAULT_OPTIONS.encoding,
    briefQuietMs: limit("briefQuietMs"),
    quietMs: limit("quietMs"),
    longQuietMs: limit("longQuietMs"),
  };
}
