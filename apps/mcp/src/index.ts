import { fromJsonSchema, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import {
  Fleet,
  MODEL_MENU,
  type ModelCall,
  type ModelHost,
  type NextSteps,
  runModelCall,
} from "@pi-clavister/subcommands";
import { offered } from "@pi-clavister/subcommands/front";
import { describeTool, TOOL_GUIDELINES, TOOL_NAME, TOOL_PARAMETERS } from "@pi-clavister/subcommands/tool";
import { CallQueue } from "./call-queue.ts";
import { checkedInput, uncheckedInput } from "./input.ts";
import { RESULT_SCHEMA, toResult } from "./result.ts";
import { type ToolInput, toArguments, toInputSchema } from "./subcommand-tool.ts";

export interface ServeOptions {
  /** The default firewall's settings file. */
  settingsPath: string;
  allowChanges: boolean;
  version: string;
  signal: AbortSignal;
}

const NEXT_STEPS: NextSteps = {
  "no-config": () => "The user must create it.",
  "no-secret": () => "Over MCP no secret can be entered. Use {{random:NAME}}.",
};

function createServer(fleet: Fleet, { allowChanges, version }: ServeOptions): McpServer {
  const server = new McpServer({ name: "clavister", version }, { capabilities: { tools: {} } });
  const outputSchema = fromJsonSchema(RESULT_SCHEMA);
  const queue = new CallQueue(fleet);
  const whyReadOnly = allowChanges
    ? 'Its settings have "modelAccess": "read", or CLAVISTER_READ_ONLY is set.'
    : "This server makes changes only if it is started with --allow-changes.";
  const nextSteps: NextSteps = { ...NEXT_STEPS, "read-only": () => whyReadOnly };
  const hostFor = ({ mcpReq }: ServerContext): ModelHost => {
    const progressToken = mcpReq._meta?.progressToken;
    let progress = 0;
    const onProgress = (message: string): void => {
      if (progressToken === undefined) return;
      // A client that has gone needs no progress.
      mcpReq
        .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
        .catch(() => {});
    };
    return { fleet, actor: "mcp", nextSteps, wantsRows: true, signal: mcpReq.signal, onProgress };
  };

  const command = uncheckedInput<ModelCall>(TOOL_PARAMETERS);
  const description = describeTool({ change: allowChanges, enterSecrets: false });
  server.registerTool(
    TOOL_NAME,
    {
      description: [description, ...(allowChanges ? TOOL_GUIDELINES : ["This server is read-only."])].join("\n"),
      inputSchema: command.inputSchema,
      outputSchema,
      annotations: { readOnlyHint: !allowChanges, destructiveHint: allowChanges },
    },
    (written, context) =>
      queue.run({ command: written.command, firewall: written.firewall }, async (place) => {
        const call = await command.check(written);
        return toResult(await runModelCall(call, hostFor(context), place), call.match);
      }),
  );
  for (const [name, subcommand] of offered(MODEL_MENU)) {
    const stages = subcommand.effect === "changes";
    if (stages && !allowChanges) continue;
    server.registerTool(
      `clavister_${name}`,
      {
        description: `${subcommand.summary}.${stages ? " It only stages the edits: then send activate and commit." : ""}`,
        inputSchema: checkedInput<ToolInput>(toInputSchema(subcommand)),
        outputSchema,
        annotations: { readOnlyHint: !stages },
      },
      (input, context) => {
        const call = { args: [name, ...toArguments(input)], match: input.match };
        return queue.run(call, async (place) =>
          toResult(await runModelCall(call, hostFor(context), place), call.match),
        );
      },
    );
  }
  return server;
}

/** Serves the firewalls over standard input and output, until the input closes or the signal aborts. */
export async function serve(options: ServeOptions): Promise<void> {
  const env = options.allowChanges ? process.env : { ...process.env, CLAVISTER_READ_ONLY: "1" };
  const fleet = new Fleet(options.settingsPath, { env });
  const ended = new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    options.signal.addEventListener("abort", resolve);
  });
  const connection = serveStdio(() => createServer(fleet, options));
  await ended;
  await Promise.all([connection.close(), fleet.close()]);
  process.stdin.destroy();
}
