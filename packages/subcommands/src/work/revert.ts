import { UsageError } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { parseVersion } from "./history.ts";
import { changeOrStage } from "./staging.ts";

export const revert: Work = async (invocation, host): Promise<Job> => {
  const version = parseVersion(invocation.operands[0] ?? "");
  if (!version) throw new UsageError("give the number of a version, as history shows it.");
  return changeOrStage(invocation, host, { kind: "revert", version });
};
