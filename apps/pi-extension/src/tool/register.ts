import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Component, Text } from "@earendil-works/pi-tui";
import type { ModelCall } from "@pi-clavister/subcommands";
import type * as Tool from "@pi-clavister/subcommands/tool";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";
import { Batch } from "./batch.ts";
import type { callHeader } from "./header.ts";

const loadExecutor = lazily(() => import("./execute.ts"));

export function registerTool(pi: ExtensionAPI, session: Session, tool: typeof Tool): void {
  const { TOOL_NAME: NAME } = tool;
  const batch = new Batch(pi, NAME);
  // Redaction would double the extension's share of Pi's start-up, so the header loads before the first turn instead.
  let header: typeof callHeader | undefined;
  const loadHeader = lazily(async () => {
    header = (await import("./header.ts")).callHeader;
  });

  pi.registerTool({
    name: NAME,
    label: "Clavister",
    description: tool.TOOL_DESCRIPTION,
    promptSnippet: "Run a CLI command on a Clavister firewall",
    promptGuidelines: tool.TOOL_GUIDELINES,
    parameters: tool.TOOL_PARAMETERS,
    prepareArguments: tool.withoutUnset,
    outputSchema: tool.TOOL_RESULT,
    executionMode: "sequential",
    execute: async (id, args, signal, onUpdate) =>
      (await loadExecutor()).execute(session, batch, id, args as ModelCall, signal, onUpdate),
    renderCall(args, theme, { invalidate }): Component {
      if (header) return header(NAME, args as Partial<ModelCall>, theme, session);
      // A resumed session is drawn before any turn. If loading fails, the arguments stay hidden.
      loadHeader().then(invalidate, () => {});
      return new Text(NAME, 0, 0);
    },
  });

  pi.on("before_agent_start", async ({ systemPromptOptions }, ctx) => {
    if (ctx.mode === "tui") await loadHeader();
    const names = await session.names();
    if (names.every((name) => name === "default")) return;
    systemPromptOptions.sections.clavister_firewalls = `Values for the firewall parameter of ${NAME}: ${names.join(", ")}`;
  });
}
