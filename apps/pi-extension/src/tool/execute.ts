import type { AgentToolResult, AgentToolUpdateCallback } from "@earendil-works/pi-coding-agent";
import { type CallResult, type ModelCall, runModelCall } from "@pi-clavister/subcommands";
import { NEXT_STEPS } from "../next-steps.ts";
import type { Session } from "../session.ts";
import type { Batch } from "./batch.ts";

type Details = Partial<Pick<CallResult, "firewall" | "device" | "fullOutputPath">>;

/** Failures are thrown: older versions of Pi report a returned error as a success. */
export async function execute(
  session: Session,
  batch: Batch,
  id: string,
  call: ModelCall,
  signal: AbortSignal | undefined,
  onUpdate: AgentToolUpdateCallback<Details> | undefined,
): Promise<AgentToolResult<Details>> {
  const { text, failed, excused, ...details } = await runModelCall(call, {
    fleet: await session.fleet(),
    actor: "model",
    nextSteps: NEXT_STEPS,
    failedBefore: batch.failed,
    signal,
    onProgress: (progress) => onUpdate?.({ content: [{ type: "text", text: progress }], details: {} }),
  });
  if (excused) batch.excuse(id);
  if (failed) throw new Error(text);
  return { content: [{ type: "text", text }], details };
}
