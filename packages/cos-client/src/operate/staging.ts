import type { Plan } from "../change/prepare.ts";
import { stageWanted } from "../change/stage-only.ts";
import type { ChangeSource } from "./deployments.ts";
import { inTurn, want } from "./deployments.ts";
import type { CallOptions, Firewall } from "./firewall.ts";

export interface Staging {
  /** `planned` if nothing could or should be sent. */
  status: "staged" | "unchanged" | "planned";
  plan: Plan;
  warnings: string[];
  alert?: string;
}

export interface StagingOptions extends CallOptions {
  /** Only plan it. So it is for a model that may only read. */
  isDryRun?: boolean;
  message?: string | undefined;
  onProgress?(text: string): void;
}

/** Makes all of a change pending or none of it, and activates nothing. It may build on this computer's pending edits. */
export function stageChange(firewall: Firewall, source: ChangeSource, options: StagingOptions = {}): Promise<Staging> {
  return inTurn(firewall, options, (transaction, _outside, onStage) =>
    stageWanted(transaction, (current) => want(transaction, source, current), { ...options, onStage }),
  );
}
