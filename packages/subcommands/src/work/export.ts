import { type Answered, exportConfiguration, FirewallError, isExport } from "@pi-clavister/cos-client";
import { writePrivateFile } from "@pi-clavister/private-files";
import { isForFleet, UsageError } from "../definition.ts";
import { type Host, type Job, type Output, runOnFleet, type Visit, type Work } from "../host.ts";
import { outPathOf } from "./out-path.ts";
import { onConfiguration, writeAnswer } from "./source.ts";
import { exportPathIn } from "./wishes.ts";

async function save(path: string, exported: Answered & { script: string }, output: Output): Promise<undefined> {
  await writePrivateFile(path, `${exported.script}\n`).catch((error: Error) => {
    const reason = `The export could not be saved: ${error.message}. Free some space, or name a folder that you can write.`;
    throw new FirewallError("not sent", "save-failed", reason);
  });
  output.json.path = path;
  writeAnswer(output, exported, [`Saved ${path}`]);
}

function saveIn(folder: string, { signal, actor }: Host): Visit {
  return async ({ name, firewall }, output) =>
    save(exportPathIn(folder, name), await exportConfiguration(firewall, { signal, actor }), output);
}

export const exportScript: Work = async (invocation, host): Promise<Job> => {
  const { from, dir, out, firewall: only } = invocation.options;
  if (out && (dir || isForFleet(invocation)))
    throw new UsageError("--out takes one firewall's export. For several, give --dir alone.");
  const path = out && (await outPathOf(out, "export", isExport));
  if (dir) {
    if (from) throw new UsageError("--dir saves the firewalls themselves. Leave out --from, or give --out.");
    const visit = saveIn(dir, host);
    return only ? visit : { together: (targets, tools) => runOnFleet(visit, targets, tools) };
  }
  return onConfiguration(invocation, host, [from], async (firewall, output): Promise<undefined> => {
    const exported = await exportConfiguration(firewall, { from, signal: host.signal, actor: host.actor });
    if (path) return save(path, exported, output);
    output.json.script = exported.script;
    writeAnswer(output, exported, [exported.script]);
  });
};
