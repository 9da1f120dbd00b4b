export interface CliOptions {
  /** The deadline for the login, and for each command that names none of its own. */
  timeoutMs: number;
  /** The most that a login or one reply may hold. */
  maxBytes: number;
  /** The most times that a pager is advanced in one reply. */
  maxPages: number;
  /** A `TextDecoder` label. Bytes that do not fit it become U+FFFD. */
  encoding: string;
  /** The silence that confirms the first prompt, and one that trickles in. */
  briefQuietMs: number;
  /** The silence that settles one reason for doubt. It grows to two round trips on a slow link. */
  quietMs: number;
  /** The silence that settles two reasons at once. */
  longQuietMs: number;
}

export const DEFAULT_OPTIONS: Readonly<CliOptions> = {
  timeoutMs: 20_000,
  maxBytes: 262_144,
  maxPages: 100,
  encoding: "utf-8",
  briefQuietMs: 30,
  quietMs: 250,
  longQuietMs: 2500,
};
