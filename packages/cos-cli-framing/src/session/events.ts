import type { Prompt } from "../shapes/prompt.ts";
import type { ControlCounts } from "../terminal/screen.ts";

/** Nothing to do until more bytes arrive or the time `until` comes. It is infinite between commands. */
export interface Wait {
  type: "wait";
  until: number;
}

/** Write these keys to the device, in one write. */
export interface Write {
  type: "write";
  keys: string;
}

/** The login has reached a prompt. */
export interface Ready {
  type: "ready";
  prompt: Prompt;
}

/** The command has ended. */
export interface Reply {
  type: "reply";
  /** Rendered lines, without the echo, pager markers, trailing spaces and the final prompt. */
  output: string;
  prompt: Prompt;
  /** The line in which the device refused the command. Its absence proves nothing: the wording may be unknown. */
  error?: string;
  /** Why the output may not be whole. */
  doubt?: "ended-on-silence" | "pages-missing";
  pagesAdvanced: number;
  /** The first pager marker, as it was shown. */
  pagerMarker?: string;
  /** Whether the device echoed the line exactly. */
  exactEcho: boolean;
}

export type FailureReason =
  | "timeout"
  | "too-many-bytes"
  /** The device asked something. */
  | "question"
  /** The device was not at its prompt, so the command was not typed. */
  | "not-at-prompt"
  /** A `?` acted as a key, so Enter was withheld. */
  | "line-rewritten"
  /** The login ended at some other system's prompt. */
  | "foreign-shell"
  /** The caller ended the session. */
  | "closed";

export interface Diagnostics {
  bytes: number;
  elapsedMs: number;
  idleMs: number;
  pagesAdvanced: number;
  lastPrompt?: string;
  controls: ControlCounts;
}

/** No clean end was seen. The session is closed for good. */
export interface Failure {
  type: "failure";
  reason: FailureReason;
  /** Whether Enter was handed out for the command, so that it may have run. */
  sent: boolean;
  /** All that was rendered, up to the byte limit. A question is its last line. */
  output: string;
  diagnostics: Diagnostics;
}

export type CliEvent = Wait | Write | Ready | Reply | Failure;

/** How the last reply was drawn. It holds none of the reply's text. */
export interface Drawing {
  controls: ControlCounts;
  /** Those of the echo and the pager included. */
  lineEnds: number;
  /** The prompt's indent, the spaces after it and the line ends below it. */
  promptSpacing: string;
  /** False if output came after the last prompt. */
  endedAtPrompt: boolean;
}
