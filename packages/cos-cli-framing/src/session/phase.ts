import type { ShownPrompt } from "../shapes/prompt.ts";
import type { Line, Tail } from "../terminal/screen.ts";
import type { FailureReason, Reply, Write } from "./events.ts";

/** How long the device must have been silent before a step is taken. */
export type Patience = "none" | "brief" | "short" | "long" | "double";

export type Outcome =
  | Write
  | { type: "ready"; shown: ShownPrompt }
  | (Omit<Reply, "prompt"> & { shown: ShownPrompt; atPrompt: boolean })
  | { type: "failure"; reason: FailureReason };

/** What a phase would do if nothing more arrived. `take` is called only once the silence has lasted. */
export interface Step {
  after: Patience;
  take(): Outcome;
}

/** The login, or one command. A phase reads the screen and knows no time: the session applies deadlines and waits. */
export interface Phase {
  readonly sent: boolean;
  readonly pagesAdvanced: number;
  /** Characters of output held so far. */
  readonly size: number;
  /** Finished lines so far. */
  readonly lines: readonly string[];
  /** Lines that look like logging may be this phase's own output. */
  readonly mayHoldLogs: boolean;
  onLine(line: Line): void;
  /** A log line has followed this tail. */
  onInterruption?(tail: Tail): void;
  /** Ends the phase early. Returns every line that it received, the unfinished one too. */
  abandon(): string[];
  nextStep(): Step | undefined;
}

export function failAfter(after: Patience, reason: FailureReason): Step {
  return { after, take: (): Outcome => ({ type: "failure", reason }) };
}

/** Joins lines, leaving out the blank ones at either end. */
export function joinLines(lines: readonly string[]): string {
  return lines.slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1).join("\n");
}
