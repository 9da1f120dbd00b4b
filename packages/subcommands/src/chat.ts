import { formatReport, keepMatching, labelled, type Report } from "@pi-clavister/cos-client/core";
import type { Label, Sink } from "./host.ts";
import { joinReports, type Presented, present } from "./present.ts";

export interface ChatResult extends Presented {
  /** The text without its cap. */
  whole: string;
  /** What the text was made from. */
  report?: Report;
  failed: boolean;
  /** Absent for a text that is no firewall's result. */
  json?: Record<string, unknown>;
}

/** Gathers each firewall's result as one capped text, for a front end that shows it when it is whole. */
export function chatSink(
  label: Label,
  onResult: (result: ChatResult) => void,
  onProgress: (text: string) => void,
  match?: string,
  ifCut?: string,
): Sink {
  const parts: Report[] = [];
  return {
    write: (report) => void parts.push(report),
    notice: (output) => void parts.push({ output, lateOutput: "", notes: [] }),
    progress: onProgress,
    async end(json, failure): Promise<void> {
      if (failure) parts.push(failure.report);
      const report = keepMatching(joinReports(parts), failure ? undefined : match);
      onResult({
        ...(await present(label, report, ifCut)),
        report,
        whole: labelled(label, formatReport(report)),
        failed: failure !== undefined,
        json,
      });
    },
  };
}
