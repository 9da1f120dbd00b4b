import { type CallToolResult, fromJsonSchema, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import {
  type CallResult,
  Fleet,
  MODEL_MENU,
  type ModelCall,
  type ModelHost,
  type NextSteps,
  runModelArguments,
  runModelCall,
} from "@pi-clavister/subcommands";
import { offered } from "@pi-clavister/subcommands/front";
import {
  TOOL_DESCRIPTION,
  TOOL_GUIDELINES,
  TOOL_NAME,
  TOOL_PARAMETERS,
  TOOL_RESULT,
} from "@pi-clavister/subcommands/tool";
import { Batch } from "./batch.ts";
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

function toResult({ text, data, failed }: CallResult): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: data, isError: failed };
}

function createServer(fleet: Fleet, { allowChanges, version }: ServeOptions): McpServer {
  const server = new McpServer({ name: "clavister", version }, { capabilities: { tools: {} } });
  const outputSchema = fromJsonSchema(TOOL_RESULT);
  const batch = new Batch();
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

  server.registerTool(
    TOOL_NAME,
    {
      description: [TOOL_DESCRIPTION, ...(allowChanges ? TOOL_GUIDELINES : ["This server is read-only."])].join("\n"),
      inputSchema: fromJsonSchema<ModelCall>(TOOL_PARAMETERS),
      outputSchema,
      annotations: { readOnlyHint: !allowChanges, destructiveHint: allowChanges },
    },
    async (call, context) =>
      toResult(await batch.run(call, (failedBefore) => runModelCall(call, hostFor(context), failedBefore))),
  );
  for (const [name, subcommand] of offered(MODEL_MENU)) {
    server.registerTool(
      `clavister_${name}`,
      {
        description: `${subcommand.summary}.`,
        inputSchema: fromJsonSchema<ToolInput>(toInputSchema(subcommand)),
        outputSchema,
        annotations: { readOnlyHint: true },
      },
      async (input, context) => toResult(await runModelArguments([name, ...toArguments(input)], hostFor(context))),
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
