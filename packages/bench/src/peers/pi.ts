import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createPiHome, preparePi, repositoryRoot } from "@pi-clavister/test-kit";
import type { Lab } from "../devices.ts";
import { redacted } from "./client.ts";
import type { Peer } from "./peer.ts";

interface RpcEvent {
  type: string;
  message?: unknown;
  result?: { content: [{ text: string }]; details: { fullOutputPath?: string } };
}

/** Runs `/clavister <line>` as a person would, and returns what Pi shows. */
type Slash = (line: string) => Promise<string>;

/** The real Pi in RPC mode, with a scripted model that calls the tool. */
export async function piPeer({ settingsPath, env }: Lab): Promise<Peer & { slash: Slash }> {
  const home = await createPiHome();
  const extensions = ["-e", repositoryRoot, "-e", join(import.meta.dirname, "pi-stopwatch.ts")];
  const args = preparePi(home, { args: [...extensions, "--clavister-config", settingsPath, "--mode", "rpc"] });
  const pi = spawn(process.execPath, args, { cwd: home.path, env: { ...home.env, ...env } });
  const events = createInterface({ input: pi.stdout })[Symbol.asyncIterator]();
  const times = createInterface({ input: pi.stderr })[Symbol.asyncIterator]();
  return {
    name: "**through Pi**",
    // Pi connects within its first call, so there is nothing to time apart.
    connect: async (): Promise<undefined> => undefined,
    async run({ command, context }): Promise<{ ms: number; output: string }> {
      home.model.requests.length = 0;
      home.model.turns.push({ tool: "clavister_command", args: { command, context } });
      pi.stdin.write('{"type":"prompt","message":"go"}\n');
      let output = "";
      for (;;) {
        const { type, result } = JSON.parse((await events.next()).value) as RpcEvent;
        if (type === "agent_settled") return { ms: Number((await times.next()).value), output: redacted(output) };
        if (type !== "tool_execution_end" || !result) continue;
        const path = result.details.fullOutputPath;
        output = path ? readFileSync(path, "utf8") : result.content[0].text;
      }
    },
    async slash(line): Promise<string> {
      pi.stdin.write(`${JSON.stringify({ type: "prompt", message: `/clavister ${line}` })}\n`);
      let shown = "";
      for (;;) {
        const { type, message } = JSON.parse((await events.next()).value) as RpcEvent;
        if (type === "response") return shown;
        if (typeof message === "string") shown += message;
      }
    },
    async close(): Promise<void> {
      pi.stdin.end();
      await once(pi, "exit");
      await home[Symbol.asyncDispose]();
    },
  };
}
