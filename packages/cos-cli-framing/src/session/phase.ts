import type { ShownPrompt } from "../shapes/prompt.ts";
import type { Line, Tail } from "../terminal/screen.ts";
import type { FailureReason, Reply, Write } from "./events.ts";

/** How long the device must have been silent before a step is taken. `PhaseClock` turns it into milliseconds. */
export type Silence = "none" | "brief" | "short" | "long" | "double";

export type StepOutcome =
  | Write
  | { type: "ready"; shown: ShownPrompt }
  | (Omit<Reply, "prompt"> & { shown: ShownPrompt; atPrompt: boolean })
  | { type: "failure"; reason: FailureReason };

/** What a phase will do if nothing more arrives. New bytes discard the step, and the phase is asked again. */
export interface Step {
  wait: Silence;
  /** Called only once the wait is over, so it may change the phase. */
  outcome(): StepOutcome;
}

/** The login, or one command. A phase reads the screen and knows no time: the session applies deadlines and waits. */
export interface Phase {
  /** Enter has been handed out, so the command may have run. */
  readonly sent: boolean;
  readonly pagesAdvanced: number;
  /** Characters of output held so far. */
  readonly size: number;
  /** How much of the unfinished line may be the command's echo, and so is not output. */
  readonly echoRoom: number;
  /** The finished lines so far. Reading it again costs only the lines that are new. */
  readonly text: string;
  /** Lines that look like logging may be this phase's own output. */
  readonly mayHoldLogs: boolean;
  onLine(line: Line): void;
  /** A log line has followed this tail. */
  onInterruption?(tail: Tail): void;
  /** Ends the phase early. Returns every line that it received, the unfinished one too. */
  abandon(): string[];
  nextStep(): Step | undefined;
}

export function failAfter(wait: Silence, reason: FailureReason): Step {
  return { wait, outcome: (): StepOutcome => ({ type: "failure", reason }) };
}
