import { examine, formatChecks } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";

export const doctor: Work =
  ({ options }, { signal, actor, version }) =>
  async ({ firewall }, output) => {
    const checks = await examine(firewall, { signal, actor });
    const healthy = checks.every(({ status }) => status !== "failed");
    Object.assign(output.json, { healthy, checks });
    const concerns = checks.filter(({ status }) => status === "failed" || status === "warning");
    const brief =
      concerns.map(({ name, status, detail }) => `${name} ${status}: ${detail.split("\n")[0]}`).join("\n") ||
      "All checks passed.";
    // On a fleet, whole reports would bury the few lines that matter.
    output.write({
      output: ("all" in options || "tag" in options) && !("full" in options) ? brief : formatChecks(checks, version),
    });
    return healthy ? undefined : "found";
  };
