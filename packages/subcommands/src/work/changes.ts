import { formatChanges, readChanges } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { reportFields } from "../result.ts";

export const changes: Work =
  (_invocation, { signal, actor }) =>
  async ({ firewall }, output) => {
    const found = await readChanges(firewall, { signal, actor });
    for (const name of ["pending", "errors"] as const) {
      output.json[name] = { holds: found[name].holds, ...reportFields(found[name].result) };
    }
    output.write({ output: formatChanges(found) });
  };
