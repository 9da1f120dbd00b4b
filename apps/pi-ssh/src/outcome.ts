import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { SshError } from "@pi-clavister/openssh";
import type { Details } from "./tool.ts";

/** A call's state: `text` for the model, the rest for its row. */
export interface Outcome extends Omit<Details, "finishedAt"> {
  text: string;
}

/** The call was not approved. That is an answer, not a failure. */
export class Denied extends Error {}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof Denied)
    return { outcome: "denied", text: `${error.message} Nothing was run.`, summary: "denied" };
  const summary = error instanceof SshError ? error.code.replace("-", " ") : "error";
  return { outcome: "failed", text: `ssh_run failed. ${(error as Error).message}`, summary };
}

export function toResult({ text, ...details }: Outcome): AgentToolResult<Details> {
  const finishedAt = details.outcome === "running" ? undefined : Date.now();
  return { content: [{ type: "text", text }], details: { ...details, finishedAt } };
}
