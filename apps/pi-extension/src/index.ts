import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { CONFIG_FLAG, Session } from "./session.ts";
import { registerSlashCommand } from "./slash/register.ts";
import { registerTool } from "./tool/register.ts";

/** Registers and nothing else: an error here would stop Pi from starting, and all work here delays it. */
export default function clavister(pi: ExtensionAPI): void {
  const session = new Session(pi);
  pi.registerFlag(CONFIG_FLAG, { type: "string", description: "Path of the Clavister settings file" });
  registerTool(pi, session);
  registerSlashCommand(pi, session);
  pi.on("session_start", (_event, ctx) => session.start(ctx));
  pi.on("session_shutdown", ({ reason }) => session.shutDown(reason === "quit"));
}
