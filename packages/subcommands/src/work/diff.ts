import { diffConfiguration, formatDiff } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Visit, Work } from "../host.ts";

export const diff: Work = ({ operands, options }, { signal, actor }): Visit => {
  if (actor !== "person" && actor !== "cli" && operands.some((name) => !/^[\dTZ.-]{20,}$/.test(name))) {
    throw new UsageError("Name a backup by its folder's name. Other files are for the user.");
  }
  const [from, to] = operands;
  if (from && "all" in options)
    throw new UsageError("a backup belongs to one firewall. Use --firewall instead of --all.");
  return async ({ firewall }, output) => {
    const compared = await diffConfiguration(firewall, { from, to, signal, actor });
    Object.assign(output.json, { drift: compared.diff !== "" }, compared);
    output.write({
      output: formatDiff({ ...compared, warnings: [], alert: undefined }),
      alert: compared.alert,
      notes: compared.warnings,
    });
    return compared.diff ? "found" : undefined;
  };
};
