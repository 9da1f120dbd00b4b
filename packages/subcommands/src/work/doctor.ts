import { examine, formatChecks } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";

export const doctor: Work =
  ({ options }, { signal, actor, version }) =>
  async ({ firewall }, output) => {
    // On a fleet, whole reports would bury the few lines that matter.
    const isBrief = ("all" in options || "tag" in options) && !("full" in options) && !("thorough" in options);
    const survey = "thorough" in options ? "thorough" : isBrief ? undefined : "usual";
    const examined = await examine(firewall, { signal, actor, survey });
    const checks = examined.filter(({ status }) => status !== "noted");
    const findings = examined.flatMap(({ name, status, shareable }) =>
      status === "noted" ? { name, detail: shareable } : [],
    );
    const healthy = checks.every(({ status }) => status !== "failed");
    Object.assign(output.json, { healthy, checks, findings });
    const concerns = checks.filter(({ status }) => status === "failed" || status === "warning");
    const brief =
      concerns.map(({ name, status, detail }) => `${name} ${status}: ${detail.split("\n")[0]}`).join("\n") ||
      "All checks passed.";
    output.write({ output: isBrief ? brief : formatChecks(examined, version) });
    return healthy ? undefined : "found";
  };
