import type { Fleet } from "@pi-clavister/cos-client/core";
import { type ChatResult, chatSink } from "./chat.ts";
import { UsageError } from "./definition.ts";
import { execute } from "./execute.ts";
import type { Host } from "./host.ts";
import { type Menu, offered } from "./menu.ts";
import type { NextSteps } from "./next-step.ts";
import type { Parsed } from "./parse.ts";

export const MODEL_MENU: Menu = { starter: "model", prefix: "/" };

export interface ModelHost {
  fleet: Fleet;
  actor: "model" | "mcp";
  nextSteps: NextSteps;
  /** A script or a client will read the result as data. */
  wantsRows?: boolean;
  signal?: AbortSignal;
  onProgress(text: string): void;
}

export interface Answers {
  parts: ChatResult[];
  /** The firewalls whose own result says where an open activation stands. */
  told: string[];
}

/** No command of cOS Core starts with a slash. */
export function isSubcommand(command: string): boolean {
  return command.trimStart().startsWith("/");
}

function plain(text: string, failed: boolean): ChatResult {
  return { text, whole: text, failed };
}

/** Runs one of the read-only subcommands for a model, and returns the result for each firewall. */
export async function runSubcommand(
  parse: (firewalls: string[]) => Parsed,
  { firewall, match }: { firewall?: string; match?: string },
  { fleet, actor, nextSteps, signal = new AbortController().signal, onProgress }: ModelHost,
): Promise<Answers> {
  const results: ChatResult[] = [];
  try {
    const parsed = parse((await fleet.all().catch(() => [])).map(({ name }) => name));
    if ("help" in parsed) return { parts: [plain(parsed.help, false)], told: [] };
    const options = { firewall: firewall || undefined, ...parsed.options };
    if (firewall && (options.firewall !== firewall || "all" in options || "tag" in options)) {
      throw new UsageError("Name the firewall in one way only.");
    }
    // A shortened list would hide lines that match.
    if (match && offered(MODEL_MENU).get(parsed.name)?.options?.full) Object.assign(options, { full: "" });
    const open: Host["open"] = (label) => chatSink(label, (result) => results.push(result), onProgress, match);
    const fleetView = { progress: onProgress, summary: (text: string): unknown => results.unshift(plain(text, false)) };
    const endings = await execute(
      { ...parsed, options },
      { actor, nextSteps, version: "", signal, fleet: async () => fleet, open, fleetView },
    );
    const hasTurn = offered(MODEL_MENU).get(parsed.name)?.effect !== "local";
    return {
      parts: results,
      told: endings.flatMap(({ firewall, wasVisited }) => (wasVisited && hasTurn ? firewall : [])),
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { parts: [plain(`not sent (bad-command): ${error.message}`, true)], told: [] };
  }
}
