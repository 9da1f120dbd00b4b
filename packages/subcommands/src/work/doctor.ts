import { examine, formatChecks } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";

export const doctor: Work =
  (_invocation, { signal, actor, version }) =>
  async ({ firewall }, output) => {
    const checks = await examine(firewall, { signal, actor });
    const healthy = checks.every(({ status }) => status !== "failed");
    Object.assign(output.json, { healthy, checks });
    output.write({ output: formatChecks(checks, version) });
    return healthy ? undefined : "found";
  };
