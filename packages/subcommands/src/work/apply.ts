import { applyChanges, formatChanges, labelled } from "@pi-clavister/cos-client";
import type { Visit, Work } from "../host.ts";
import { askerFor } from "./ask.ts";
import { conditionsOf } from "./conditions.ts";

export const apply: Work = async (invocation, host): Promise<Visit> => {
  const ask = askerFor(invocation, host);
  const conditions = await conditionsOf(invocation, host);
  return async (target, output) => {
    const applied = await applyChanges(target.firewall, {
      ...conditions,
      signal: host.signal,
      actor: host.actor,
      attended: ask !== undefined,
      newSettings: invocation.options["new-settings"],
      onProgress: output.progress,
      async confirm(changes, signal): Promise<boolean> {
        output.json.replay = changes.effects?.replay ?? null;
        const text = formatChanges(changes, "full" in invocation.options);
        if (ask)
          return ask(
            labelled({ ...target, oneOfSeveral: true }, text),
            `${target.name}: Activate these changes?`,
            "Activate, then commit",
            signal,
          );
        output.notice(text);
        return true;
      },
    });
    const { status, text } = applied;
    output.setStatus(status);
    Object.assign(
      output.json,
      { text, replay: output.json.replay ?? null },
      applied.status === "committed" && { changes: applied.changes.effects?.changes, backup: applied.backup },
    );
    output.write({ output: text });
    return status === "declined" ? "declined" : undefined;
  };
};
