import type { Pager } from "../shapes/pager.ts";
import type { ShownPrompt } from "../shapes/prompt.ts";
import type { Tail } from "../terminal/screen.ts";
import type { Reply } from "./events.ts";
import type { Silence } from "./phase.ts";

/** How to close the reply, if the evidence still stands after the wait. */
export interface ReplyEnd {
  shown: ShownPrompt;
  /** The prompt is the last thing received. */
  atPrompt?: boolean;
  /** A line end followed the prompt, so it was collected as output and must be removed. */
  promptIsCollected?: boolean;
  /** Output that never got its line end, and so has not been collected. */
  lastLine?: string;
  doubt?: Reply["doubt"];
}

/** A sign that the device has stopped printing. The kinds and their order are those of how-a-reply-ends.md. */
export type Evidence =
  | { kind: "prompt-before-log"; end: ReplyEnd }
  | { kind: "pager"; pager: Pager; tail: Tail; isExpected: boolean }
  | { kind: "question"; mayBeData: boolean }
  | { kind: "closing-line"; end: ReplyEnd; mayBeUnfinished: boolean }
  | { kind: "no-closing-line"; end: ReplyEnd; pausesLong: boolean }
  | { kind: "glued-prompt"; end: ReplyEnd; mayBeQuoted: boolean }
  | { kind: "prompt"; end: ReplyEnd; mayBeQuoted: boolean; isUnexpected: boolean; isTrickling: boolean };

/** Output can look exactly like any of the evidence. The likelier that is, the longer we wait for more of it. */
export function waitFor(evidence: Evidence): Silence {
  switch (evidence.kind) {
    case "prompt-before-log":
      return "none";
    case "pager":
      if (evidence.tail.interrupted) return "brief";
      if (evidence.isExpected) return "none";
      return evidence.tail.linesBelow > 0 ? "long" : "short";
    case "question":
      return evidence.mayBeData ? "long" : "short";
    case "closing-line":
      return evidence.mayBeUnfinished ? "short" : "none";
    case "no-closing-line":
      return evidence.pausesLong ? "double" : "long";
    case "glued-prompt":
      return evidence.mayBeQuoted ? "long" : "short";
    case "prompt":
      if (evidence.end.doubt === "pages-missing") return "long";
      if (evidence.mayBeQuoted && evidence.isUnexpected) return "long";
      if (evidence.mayBeQuoted || evidence.isUnexpected) return "short";
      return evidence.isTrickling ? "brief" : "none";
  }
}
