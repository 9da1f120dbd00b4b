import { exportConfiguration, FirewallError } from "@pi-clavister/cos-client";
import { writePrivateFile } from "@pi-clavister/private-files";
import { UsageError } from "../definition.ts";
import { type Host, type Job, runOnFleet, type Visit, type Work } from "../host.ts";
import { onConfiguration, writeAnswer } from "./source.ts";
import { exportPathIn } from "./wishes.ts";

function saveIn(folder: string, { signal, actor }: Host): Visit {
  return async ({ name, firewall }, output) => {
    const exported = await exportConfiguration(firewall, { signal, actor });
    const path = exportPathIn(folder, name);
    await writePrivateFile(path, `${exported.script}\n`).catch((error: Error) => {
      const reason = `The export could not be saved: ${error.message}. Free some space, or name a folder that you can write.`;
      throw new FirewallError("not sent", "save-failed", reason);
    });
    output.json.path = path;
    writeAnswer(output, exported, [`Saved ${path}`]);
    return undefined;
  };
}

export const exportScript: Work = (invocation, host): Job => {
  const { from, dir, firewall: only } = invocation.options;
  if (dir) {
    if (from) throw new UsageError("--dir saves the firewalls themselves. Leave out --from, or redirect the output.");
    const save = saveIn(dir, host);
    return only ? save : { together: (targets, tools) => runOnFleet(save, targets, tools) };
  }
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const exported = await exportConfiguration(firewall, { from, signal: host.signal, actor: host.actor });
    output.json.script = exported.script;
    writeAnswer(output, exported, [exported.script]);
  });
};
