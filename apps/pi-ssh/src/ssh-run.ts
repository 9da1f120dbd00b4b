import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { readCollapseSetting } from "./collapse-setting.ts";
import { createRenderers } from "./render.ts";
import type { Session } from "./session.ts";
import { type Details, SUBCOMMANDS, TOOL, type ToolParameters } from "./tool.ts";

export default function piSsh(pi: ExtensionAPI): void {
  // Loaded on first use, so that Pi starts as fast as without it.
  let loaded: Promise<Session> | undefined;
  const session = (): Promise<Session> => {
    loaded ??= import("./session.ts").then(({ Session }) => new Session(pi.events));
    return loaded;
  };

  pi.registerTool<ToolParameters, Details>({
    ...TOOL,
    ...createRenderers(() => readCollapseSetting(getAgentDir()).delayMs),
    execute: async (_id, request, signal, onUpdate, ctx) =>
      (await session()).execute(request, { ctx, signal, onUpdate }),
  });

  // A thrown error would lose the details, and Pi 0.87 ignores an isError that the tool returns.
  pi.on("tool_result", ({ toolName, details }) =>
    toolName === TOOL.name && (details as Details | undefined)?.outcome === "failed" ? { isError: true } : undefined,
  );

  pi.registerCommand("ssh", {
    description: "Set how ssh_run is approved, or list or close its connections",
    getArgumentCompletions(prefix) {
      // With the list open, Enter would only accept a word that is already complete.
      const items = Object.entries(SUBCOMMANDS)
        .filter(([name]) => name.startsWith(prefix) && name !== prefix)
        .map(([name, description]) => ({ value: name, label: name, description }));
      return items.length > 0 ? items : null;
    },
    handler: async (args, ctx) => (await session()).command(args, ctx),
  });

  pi.on("session_start", (_event, ctx) => {
    const { problem } = readCollapseSetting(getAgentDir());
    if (problem) ctx.ui.notify(problem, "warning");
  });
  pi.on("session_shutdown", async () => (await loaded)?.disconnect());
}
