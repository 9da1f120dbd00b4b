import { describeChange, describeSaves, diffConfiguration, shorten, summariseChanges } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Work } from "../host.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

export const diff: Work = (invocation, host) => {
  const { operands, options } = invocation;
  const [from, to, third] = options.from ? [options.from, ...operands] : operands;
  if (third) throw new UsageError("diff compares two. With --from, give only the other.");
  return onConfiguration(invocation, host, [from, to], async (firewall, output) => {
    const compared = await diffConfiguration(firewall, {
      from,
      to,
      outside: "outside" in options,
      signal: host.signal,
      actor: host.actor,
    });
    const { alert: _, changes, ...fields } = compared;
    Object.assign(output.json, { drift: changes.length > 0, ...fields, changes });
    const sides = `between ${compared.from} and ${compared.to}${"outside" in options ? ", apart from what this computer committed" : ""}`;
    const listed = shorten(changes.map(describeChange), { full: "full" in options });
    writeAnswer(
      output,
      compared,
      changes.length === 0
        ? [`No difference ${sides}.`]
        : [`${summariseChanges(changes)} ${sides}.`, ...describeSaves(compared), ...listed],
    );
    return changes.length > 0 ? "found" : undefined;
  });
};
