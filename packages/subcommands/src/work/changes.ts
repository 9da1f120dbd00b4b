import { formatChanges, readChanges } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { reportFields } from "../result.ts";

const NOTHING = { changes: [], opens: [], closes: [], unknown: [], invalidValues: [] };
const UNREAD = { changes: null, opens: null, closes: null, unknown: null, invalidValues: null };

export const changes: Work =
  ({ options }, { signal, actor }) =>
  async ({ firewall }, output) => {
    const found = await readChanges(firewall, { signal, actor });
    for (const name of ["pending", "errors"] as const) {
      output.json[name] = { holds: found[name].holds, ...reportFields(found[name].result) };
    }
    const { changes, opens, closes, unknown, invalidValues } =
      found.effects ?? (found.pending.holds === "nothing" ? NOTHING : UNREAD);
    Object.assign(output.json, { changes, opens, closes, unknownTraffic: unknown, invalidValues });
    const count = found.effects ? ` (${found.effects.changes.length + found.effects.unexplained.length})` : "";
    if (found.pending.holds === "objects") output.callAttention(`Changes are pending${count}.`);
    else if (found.pending.holds === "unclear") output.callAttention("Its pending list could not be understood.");
    else if (found.errors.holds === "objects") output.callAttention("Its configuration has errors.");
    output.write({ output: formatChanges(found, "full" in options) });
  };
