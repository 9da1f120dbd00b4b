import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listenOnLoopback } from "./listen.ts";

export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
}

/** One assistant message: a call, a batch of calls, or text that ends the agent's run. */
type Message = ToolCall | ToolCall[] | string;

/** A function is called when its turn comes, so that a test can act between two turns. */
export type ModelTurn = Message | (() => Message | Promise<Message>);

export interface ModelRequest {
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
}

export interface ScriptedModel extends AsyncDisposable {
  port: number;
  /** The turns still to play. With none left, the model says "All done." */
  turns: ModelTurn[];
  /** Everything that the model was sent. */
  requests: ModelRequest[];
}

function streamChoice(turn: Message, turnNumber: number): object {
  if (typeof turn === "string") return { delta: { role: "assistant", content: turn }, finish_reason: "stop" };
  const calls = [turn].flat().map(({ tool, args }, index) => ({
    index,
    id: `call_${turnNumber}_${index}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  }));
  return { delta: { role: "assistant", tool_calls: calls }, finish_reason: "tool_calls" };
}

/** An OpenAI-compatible endpoint on loopback that plays a fixed script. */
export async function startScriptedModel(turns: ModelTurn[] = []): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const server = createServer({ noDelay: true }, async (request, response) => {
    requests.push((await json(request)) as ModelRequest);
    const turn = turns.shift() ?? "All done.";
    const choice = streamChoice(typeof turn === "function" ? await turn() : turn, requests.length);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ id: "scripted", choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  return {
    port: await listenOnLoopback(server),
    turns,
    requests,
    async [Symbol.asyncDispose](): Promise<void> {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
