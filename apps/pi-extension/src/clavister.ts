import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerGuards } from "./guards/register.ts";
import { CONFIG_FLAG, READ_ONLY_FLAG, Session } from "./session.ts";
import { registerSlashCommand } from "./slash/register.ts";
import { registerTool } from "./tool/register.ts";

/** Registers and nothing else: an error here would stop Pi from starting, and all work here delays it. */
export default async function clavister(pi: ExtensionAPI): Promise<void> {
  const session = new Session(pi);
  pi.registerFlag(CONFIG_FLAG, { type: "string", description: "Path of the Clavister settings file" });
  pi.registerFlag(READ_ONLY_FLAG, {
    type: "boolean",
    description: "Let the model send only reads to Clavister firewalls",
  });
  // A clone that is not set up cannot load this. It has no tool, and /clavister says why.
  const tool = await import("@pi-clavister/subcommands/tool").catch(() => undefined);
  if (tool) registerTool(pi, session, tool);
  registerSlashCommand(pi, session);
  registerGuards(pi, session);
  pi.on("session_start", (_event, ctx) => session.start(ctx));
  pi.on("session_shutdown", ({ reason }) => session.shutDown(reason === "quit"));
}
