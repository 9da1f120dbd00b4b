import { applyChanges, formatChanges, labelled } from "@pi-clavister/cos-client";
import type { Visit, Work } from "../host.ts";
import { askerFor } from "./ask.ts";

export const apply: Work = (invocation, host): Visit => {
  const ask = askerFor(invocation, host);
  return async (target, output) => {
    const { status, text } = await applyChanges(target.firewall, {
      signal: host.signal,
      actor: host.actor,
      newSettings: invocation.options["new-settings"],
      onProgress: output.progress,
      async confirm(changes, signal): Promise<boolean> {
        if (ask)
          return ask(
            labelled(target, formatChanges(changes)),
            "Activate these changes?",
            "Activate, then commit",
            signal,
          );
        output.notice(formatChanges(changes));
        return true;
      },
    });
    Object.assign(output.json, { status, text });
    output.write({ output: text });
    return status === "declined" ? "declined" : undefined;
  };
};
