import { backUp, formatBackup } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";

export const backup: Work =
  (_invocation, { signal, actor }) =>
  async ({ firewall }, output) => {
    const saved = await backUp(firewall, { signal, actor });
    Object.assign(output.json, saved);
    output.write({
      output: formatBackup({ ...saved, warnings: [], alert: undefined }),
      alert: saved.alert,
      notes: saved.warnings,
    });
  };
