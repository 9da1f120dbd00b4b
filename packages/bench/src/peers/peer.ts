import type { Workload } from "../workloads.ts";

/** A client under test. Each takes its own times, so that talking to it costs nothing. */
export interface Peer {
  name: string;
  /** Drops any connection, logs in again, and returns the time to the first prompt. */
  connect(): Promise<number | undefined>;
  run(workload: Pick<Workload, "command" | "context" | "lines">): Promise<{ ms: number; output: string }>;
  close(): Promise<void>;
}
