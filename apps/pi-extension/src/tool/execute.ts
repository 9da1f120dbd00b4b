import type { AgentToolResult, AgentToolUpdateCallback } from "@earendil-works/pi-coding-agent";
import { type CallResult, type ModelCall, type ModelHost, runModelCall } from "@pi-clavister/subcommands";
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
  const isForScript = batch.fromScripts.has(id);
  const host: ModelHost = {
    fleet: await session.fleet(),
    actor: "model",
    nextSteps: NEXT_STEPS,
    wantsRows: isForScript,
    isForScript,
    signal,
    onProgress: (progress) => onUpdate?.({ content: [{ type: "text", text: progress }], details: {} }),
  };
  const { text, data, failed, firewall, device, fullOutputPath } = await runModelCall(call, host, batch.placeOf(id));
  batch.noteRecorded(id);
  if (failed) throw new Error(text);
  // Pi puts structured content into its events, so a whole large result is made only for a script that reads it.
  const structuredContent = isForScript ? JSON.parse(JSON.stringify(data)) : undefined;
  return { content: [{ type: "text", text }], details: { firewall, device, fullOutputPath }, structuredContent };
}
