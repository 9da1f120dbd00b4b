import { exportConfiguration } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

export const exportScript: Work = (invocation, host) => {
  const { from } = invocation.options;
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const exported = await exportConfiguration(firewall, { from, signal: host.signal, actor: host.actor });
    output.json.script = exported.script;
    writeAnswer(output, exported, [exported.script]);
  });
};
