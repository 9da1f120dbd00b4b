/** What a command has to say to its caller, whether it failed or not. All of it is redacted. */
export interface Report {
  /** What the reader must learn before anything else: that an activation was rolled back. */
  alert?: string;
  /** The outcome and cause of a failure, or the outcome of a commit. */
  headline?: string;
  output: string;
  /** All that arrived of a read that hit a limit, where `output` holds only its tail. */
  incompleteOutput?: string;
  /** What the firewall printed outside this command's reply, such as log lines or the end of an earlier reply. */
  lateOutput: string;
  notes: string[];
}

/** A command's reply, without what was printed around it. */
export interface Answer extends Omit<Report, "lateOutput"> {
  /** A `commit` has a headline that says how it ended. */
  kind: "reply" | "commit";
  /** The name in the final prompt. */
  device: string;
  /** The context in the final prompt: `/` at the root. */
  context: string;
  /** The context in which the command was typed. */
  typedIn: string;
  pagesAdvanced: number;
  pagerMarker?: string;
  exactEcho: boolean;
}

export interface CommandResult extends Report, Answer {
  /** Present if it was asked for, and the output is clearly a table. */
  rows?: Record<string, string>[];
}

/** For a command that had its effect although its prompt never came back. */
export function silentAnswer(output: string, notes: string[]): Answer {
  return { kind: "reply", output, notes, device: "", context: "/", typedIn: "/", pagesAdvanced: 0, exactEcho: true };
}

/** The late output and the notes, or "" if there are none. */
export function formatAsides({ lateOutput, notes }: Report): string {
  const late = lateOutput && `[Other output from the firewall, not part of this reply]\n${lateOutput}`;
  return [late, notes.join("\n")].filter(Boolean).join("\n\n");
}

/** One text for a person or a model. A plain reply comes back as it is. */
export function formatReport(report: Report): string {
  const body = report.incompleteOutput
    ? `[Incomplete output: only this much arrived]\n${report.incompleteOutput}`
    : report.output;
  const main = [report.headline, body].filter(Boolean).join("\n") || "(no output)";
  return [report.alert, main, formatAsides(report)].filter(Boolean).join("\n\n");
}
