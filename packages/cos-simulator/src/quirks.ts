/** Everything unknown about real firmware, as switches. The first value of each is the default. */
export const QUIRKS = {
  activatePrompt: ["before-reconfiguration", "after-reconfiguration"],
  activateSession: ["kept", "dropped"],
  earlyCommit: ["accepted", "refused"],
  timeoutSetting: ["shown", "hidden"],
  pendingList: ["until-commit", "until-activate"],
  editsAtRollback: ["discarded", "kept"],
  lockedOutSessions: ["dropped", "kept"],
  asyncOutput: ["before-prompt", "after-prompt", "after-prompt-redrawn", "glued-to-prompt"],
  pager: ["help", "everywhere"],
  pageHeight: ["fixed", "pty"],
  pagerMarker: ["numbered", "dashes", "brackets", "press-space", "press-enter"],
  pagerErase: ["erase-line", "backspaces", "spaces", "newline"],
  echo: ["plain", "wrapped", "hard-wrapped", "redrawn", "clipped", "padded"],
  typeAhead: ["kept", "dropped"],
  questionMark: ["inert", "key"],
  encoding: ["utf8", "latin1"],
  rename: ["at-set", "at-activate"],
  letterCase: ["insensitive", "sensitive"],
  secrets: ["clear", "masked"],
  errors: ["prefixed", "unknown-wording"],
  rules: ["root", "rule-set"],
  upload: ["accepted", "refused"],
  scriptHolds: ["pending", "committed"],
  backupHolds: ["committed", "pending"],
  backupSecrets: ["clear", "masked"],
  indexesShift: ["at-delete", "at-commit"],
  clockZone: ["current", "standard", "hidden"],
  statusLayouts: ["known", "unknown"],
  channels: ["several", "one"],
  algorithms: ["modern", "legacy"],
  packets: ["whole", "random", "byte"],
  stalls: [false, true],
  colours: [false, true],
  promptPadding: ["space", "none", "surrounded", "blank-line"],
  factoryName: [false, true],
  banner: ["none", "plain", "logo", "example-prompt", "glued"],
} as const;

export type Quirks = { -readonly [Name in keyof typeof QUIRKS]: (typeof QUIRKS)[Name][number] };

/** Fills in the defaults. A mistyped switch throws, or a test would pass without the quirk it was written for. */
export function resolveQuirks(chosen: Partial<Quirks> = {}): Quirks {
  const table: Record<string, readonly unknown[]> = QUIRKS;
  const quirks = Object.fromEntries(Object.entries(table).map(([name, values]) => [name, values[0]]));
  for (const [name, value] of Object.entries(chosen)) {
    const values = table[name];
    if (!values) throw new Error(`Unknown quirk "${name}". Use one of: ${Object.keys(table).join(", ")}.`);
    if (value === undefined) continue;
    if (!values.includes(value)) throw new Error(`Quirk ${name} cannot be "${value}". Use: ${values.join(", ")}.`);
    quirks[name] = value;
  }
  return quirks as Quirks;
}
