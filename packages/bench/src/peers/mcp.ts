import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI } from "../cli-process.ts";
import type { Lab } from "../devices.ts";
import { timed } from "../figures.ts";
import { redacted } from "./client.ts";
import type { Peer } from "./peer.ts";

/** `clavister mcp` under the official client, timed from the request to the parsed answer. */
export async function mcpPeer({ settingsPath, env }: Lab): Promise<Peer> {
  const client = new Client({ name: "bench", version: "0.0.0" });
  const args = [CLI, "mcp", "--allow-changes", "--config", settingsPath];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  return {
    name: "**through MCP**",
    // The server connects within its first call.
    connect: async (): Promise<undefined> => undefined,
    async run({ command, context }): Promise<{ ms: number; output: string }> {
      const call = { name: "clavister_command", arguments: { command, context } };
      const { ms, result } = await timed(() => client.callTool(call));
      // A subcommand has fields of its own in place of `output`.
      const { output } = (result.structuredContent ?? {}) as { output?: string };
      const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
      const path = /^\[Output truncated: .* Full output: (.+) \]$/m.exec(text)?.[1];
      return { ms, output: redacted(path ? readFileSync(path, "utf8") : (output ?? text)) };
    },
    close: () => client.close(),
  };
}
