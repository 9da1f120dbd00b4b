import { Firewall } from "@pi-clavister/cos-client";
import type { Lab } from "../devices.ts";
import { timed } from "../figures.ts";
import { PLANTED_SECRET } from "../workloads.ts";
import type { Peer } from "./peer.ts";

export function redacted(output: string): string {
  if (output.includes(PLANTED_SECRET)) throw new Error("A secret was not redacted.");
  return output;
}

export function clientPeer({ settingsPath, env }: Lab): Peer {
  const firewall = new Firewall(settingsPath, { env });
  return {
    name: "**cos-client**",
    async connect(): Promise<number> {
      await firewall.disconnect();
      return (await timed(() => firewall.connect())).ms;
    },
    async run({ command, context }): Promise<{ ms: number; output: string }> {
      const { ms, result } = await timed(() => firewall.run({ command, context }));
      return { ms, output: redacted(result.output) };
    },
    close: () => firewall.disconnect(),
  };
}
