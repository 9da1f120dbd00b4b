import type { AgentToolResult, AgentToolUpdateCallback } from "@earendil-works/pi-coding-agent";
import {
  describeOwedCommit,
  FirewallError,
  type Fleet,
  isKnownRead,
  labelled,
  lifecycleStep,
  type NamedFirewall,
  type Progress,
} from "@pi-clavister/cos-client";
import { describeProgress, present, presentFailure } from "../present.ts";
import type { Session } from "../session.ts";
import type { Batch } from "./batch.ts";
import type { ToolArguments } from "./register.ts";

interface Details {
  firewall: string;
  device?: string;
  fullOutputPath?: string;
}

/** A call that names no known firewall may have been meant for this one. */
async function hasFailedChange(batch: Batch, target: NamedFirewall, session: Session): Promise<boolean> {
  const changes = batch.failed.filter(({ command }) => typeof command !== "string" || !isKnownRead(command));
  if (changes.length === 0) return false;
  const others = (await session.names()).filter((name) => name !== target.name);
  return changes.some(({ firewall }) => !others.includes(firewall || "default"));
}

function owedElsewhere(fleet: Fleet, target: NamedFirewall): string[] {
  return [...fleet.used].flatMap(([name, firewall]) => {
    const dueAt = name === target.name ? 0 : (firewall.commitDueAt ?? 0);
    return dueAt > Date.now() ? `On firewall ${name}: ${describeOwedCommit(dueAt)}` : [];
  });
}

/** Failures are thrown: older versions of Pi report a returned error as a success. */
export async function execute(
  session: Session,
  batch: Batch,
  id: string,
  { firewall: name, ...request }: ToolArguments,
  signal: AbortSignal | undefined,
  onUpdate: AgentToolUpdateCallback<Details> | undefined,
): Promise<AgentToolResult<Details>> {
  const fleet = await session.fleet();
  const target = await fleet.get(name || undefined);
  const afterFailedChange = await hasFailedChange(batch, target, session);
  const onProgress = (progress: Progress): void =>
    onUpdate?.({
      content: [{ type: "text", text: labelled(target, describeProgress(progress)) }],
      details: { firewall: target.name },
    });
  const result = await target.firewall
    .run(request, { signal, onProgress, afterFailedChange, actor: "model" })
    .catch((error: unknown) => {
      if (!(error instanceof FirewallError)) throw error;
      // A firewall may hang up as it reconfigures. The commit finds out whether the activation happened.
      if (lifecycleStep(request.command) === "activate" && error.outcome === "outcome unknown") batch.excuse(id);
      return presentFailure(
        target,
        error.restated({ notes: [...error.report.notes, ...owedElsewhere(fleet, target)] }),
      );
    });
  const notes = [...result.notes, ...owedElsewhere(fleet, target)];
  const { text, fullOutputPath } = await present(target, { ...result, notes });
  return {
    content: [{ type: "text", text }],
    details: { firewall: target.name, device: result.device, fullOutputPath },
  };
}
