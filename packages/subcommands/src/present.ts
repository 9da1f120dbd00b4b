import { formatReport, labelled, type Progress, type Report } from "@pi-clavister/cos-client/core";
import { capOutput, type OutputLimits } from "@pi-clavister/private-files";
import type { Label } from "./host.ts";

export const OUTPUT_LIMITS: OutputLimits = { maxBytes: 24_000, maxLines: 600 };
const LATE_OUTPUT_LIMITS: OutputLimits = { maxBytes: 4000, maxLines: 60 };
const PROGRESS_LINES = 5;
const PROGRESS_LENGTH = 1000;

export interface Presented {
  text: string;
  isCut: boolean;
  /** The private file with the whole output, if it had to be cut. */
  fullOutputPath?: string;
}

/** Fits a report into a chat. Only the firewall's own text is ever cut, and it is then saved whole, and `ifCut` is added. */
export async function present(label: Label, report: Report, ifCut?: string): Promise<Presented> {
  const field = report.incompleteOutput ? "incompleteOutput" : "output";
  // The start of an unfinished reply is kept, and its end is what explains the failure.
  const ending = field === "output" ? [] : [`It ended with:\n${lastLines(report.output)}`];
  const notes = [...ending, ...report.notes];
  const late = await capOutput(report.lateOutput, { ...LATE_OUTPUT_LIMITS, keep: "start" });
  const withOutput = (output: string, isCut: boolean): string =>
    labelled(
      label,
      formatReport({
        ...report,
        lateOutput: late.text,
        notes: isCut && ifCut ? [ifCut, ...notes] : notes,
        [field]: output,
      }),
    );
  const frame = withOutput(".", true);
  const { text, path, truncated } = await capOutput(report[field] ?? "", {
    maxBytes: OUTPUT_LIMITS.maxBytes - Buffer.byteLength(frame) + 1,
    maxLines: OUTPUT_LIMITS.maxLines - frame.split("\n").length + 1,
    keep: "start",
  });
  return { text: withOutput(text, truncated), isCut: truncated, fullOutputPath: path };
}

/** The parts of a result as one report. The last headline stays one, since it says how it all ended. */
export function joinReports(parts: Report[]): Report {
  const join = (texts: (string | undefined)[]): string => texts.filter(Boolean).join("\n");
  const last = parts.at(-1);
  return {
    alert: join(parts.map(({ alert }) => alert)),
    headline: last?.headline,
    incompleteOutput: last?.incompleteOutput,
    output: join(parts.flatMap((part) => [part === last ? "" : part.headline, part.output])),
    lateOutput: join(parts.map(({ lateOutput }) => lateOutput)),
    notes: [...new Set(parts.flatMap(({ notes }) => notes))],
  };
}

function lastLines(text: string): string {
  return text.slice(-PROGRESS_LENGTH).toWellFormed().split("\n").slice(-PROGRESS_LINES).join("\n");
}

export function describeProgress({ elapsedMs, output, stage }: Progress): string {
  return stage ?? `Running for ${Math.round(elapsedMs / 1000)} s\n${lastLines(output)}`.trimEnd();
}
