import type { AgentToolResult, AgentToolUpdateCallback } from "@earendil-works/pi-coding-agent";
import { labelled, type Progress } from "@pi-clavister/cos-client";
import { describeProgress, present, presentFailure } from "../present.ts";
import type { Session } from "../session.ts";
import type { ToolArguments } from "./register.ts";

interface Details {
  firewall: string;
  device?: string;
  fullOutputPath?: string;
}

/** Failures are thrown: older versions of Pi report a returned error as a success. */
export async function execute(
  session: Session,
  { firewall: name, ...request }: ToolArguments,
  signal: AbortSignal | undefined,
  onUpdate: AgentToolUpdateCallback<Details> | undefined,
): Promise<AgentToolResult<Details>> {
  const target = await (await session.fleet()).get(name || undefined);
  const onProgress = (progress: Progress): void =>
    onUpdate?.({
      content: [{ type: "text", text: labelled(target, describeProgress(progress)) }],
      details: { firewall: target.name },
    });
  const result = await target.firewall
    .run(request, { signal, onProgress })
    .catch((error: unknown) => presentFailure(target, error));
  const { text, fullOutputPath } = await present(target, result);
  return {
    content: [{ type: "text", text }],
    details: { firewall: target.name, device: result.device, fullOutputPath },
  };
}
