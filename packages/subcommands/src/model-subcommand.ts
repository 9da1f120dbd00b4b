import type { CommandRequest } from "@pi-clavister/cos-client";
import { type ChatResult, chatSink } from "./chat.ts";
import { UsageError } from "./definition.ts";
import { execute } from "./execute.ts";
import type { Host } from "./host.ts";
import type { Menu } from "./menu.ts";
import { parseLine } from "./parse.ts";

const MODEL_MENU: Menu = { starter: "model", prefix: "/" };

type Caller = Pick<Host, "actor" | "nextSteps"> & {
  fleet: Awaited<ReturnType<Host["fleet"]>>;
  signal?: AbortSignal;
  onProgress(text: string): void;
};

/** No command of cOS Core starts with a slash. */
export function isSubcommand(command: string): boolean {
  return command.trimStart().startsWith("/");
}

/** Runs one of the read-only subcommands for a model, and returns the result for each firewall. */
export async function runSubcommand(
  { command, context, firewall }: CommandRequest & { firewall?: string },
  { fleet, signal = new AbortController().signal, onProgress, ...caller }: Caller,
): Promise<ChatResult[]> {
  const results: ChatResult[] = [];
  try {
    if (context) throw new UsageError("A command that starts with / takes no context.");
    const names = (await fleet.all().catch(() => [])).map(({ name }) => name);
    const parsed = parseLine(MODEL_MENU, command.trim().replace(/^\/(?:clavister )?/, ""), names);
    if ("help" in parsed) return [{ text: parsed.help, failed: false, json: {} }];
    const named = parsed.options.firewall ?? (firewall || undefined);
    if (firewall && (named !== firewall || "all" in parsed.options))
      throw new UsageError("Name the firewall in one way only.");
    const open: Host["open"] = (label) => chatSink(label, (result) => results.push(result), onProgress);
    const host: Host = { ...caller, version: "", signal, fleet: async () => fleet, open };
    await execute({ ...parsed, options: { ...parsed.options, firewall: named } }, host);
    return results;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [{ text: `not sent (bad-command): ${error.message}`, failed: true, json: {} }];
  }
}
