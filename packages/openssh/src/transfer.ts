import type { Operator } from "./call.ts";
import type { Deadline } from "./deadline.ts";

/** Called with the bytes copied so far. */
export type ProgressListener = (bytes: number) => void;

/** How the caller follows a transfer, and ends it early. */
export interface Watch {
  onProgress: ProgressListener;
  deadline: Deadline;
  operator: Operator;
}

export function reportSkipped(skipped: string[], operator: Operator): void {
  if (skipped.length === 0) return;
  operator.notice(`Pipes, sockets and devices were not copied: ${skipped.length} in all. The last: ${skipped.at(-1)}`);
}
