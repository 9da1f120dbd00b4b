import {
  FirewallError,
  formatReport,
  labelled,
  type NamedFirewall,
  type Progress,
  type Report,
} from "@pi-clavister/cos-client";
import { capOutput, type OutputLimits, visible } from "@pi-clavister/pi-kit";

const OUTPUT_LIMITS: OutputLimits = { maxBytes: 24_000, maxLines: 600 };
const LATE_OUTPUT_LIMITS: OutputLimits = { maxBytes: 4000, maxLines: 60 };
const PROGRESS_LINES = 5;
const PROGRESS_LENGTH = 1000;

export interface Presented {
  text: string;
  /** The private file with the whole output, if it had to be cut. */
  fullOutputPath?: string;
}

/** Fits a report into the limits. Only the firewall's own text is ever cut, and it is then saved whole. */
export async function present(target: NamedFirewall, report: Report): Promise<Presented> {
  const late = await capOutput(report.lateOutput, { ...LATE_OUTPUT_LIMITS, keep: "start" });
  const withOutput = (output: string): string =>
    labelled(target, formatReport({ ...report, lateOutput: late.text, output }));
  const frame = withOutput(".");
  const { text, path } = await capOutput(report.output, {
    maxBytes: OUTPUT_LIMITS.maxBytes - Buffer.byteLength(frame) + 1,
    maxLines: OUTPUT_LIMITS.maxLines - frame.split("\n").length + 1,
    keep: "start",
  });
  return { text: withOutput(text), fullOutputPath: path };
}

/** Pi shows only a thrown error's message, so the capped report goes there. */
export async function presentFailure(target: NamedFirewall, error: unknown): Promise<never> {
  throw error instanceof FirewallError ? new Error((await present(target, error.report)).text) : error;
}

export function describeProgress({ elapsedMs, output, stage }: Progress): string {
  if (stage) return stage;
  const latest = output.slice(-PROGRESS_LENGTH).toWellFormed().split("\n").slice(-PROGRESS_LINES);
  return [`Running for ${Math.round(elapsedMs / 1000)} s`, ...latest].join("\n").trimEnd();
}

/** Lines that cannot drive a terminal. */
export function printable(text: string): string {
  return text.replaceAll("\t", "  ").split("\n").map(visible).join("\n");
}
