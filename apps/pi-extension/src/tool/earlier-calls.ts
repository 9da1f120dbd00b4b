import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { CallRecord, WrittenCall } from "@pi-clavister/subcommands";

/**
 * The failed calls of a session that was resumed or reloaded, since their half of a change may still be pending.
 * An `activate` that went through settles those before it.
 */
export function recordsOfEarlierCalls(entries: SessionEntry[], tool: string): CallRecord[] {
  const calls = new Map<string, WrittenCall>();
  const records: CallRecord[] = [];
  for (const message of entries.flatMap((entry) => (entry.type === "message" ? entry.message : []))) {
    if (message.role === "assistant") {
      for (const part of message.content) if (part.type === "toolCall") calls.set(part.id, part.arguments);
    }
    if (message.role !== "toolResult" || message.toolName !== tool) continue;
    const { command, firewall } = calls.get(message.toolCallId) ?? {};
    if (message.isError) records.push({ kind: "failed", command, firewall });
    else if (command === "activate") records.push({ kind: "showed-changes", firewall: String(firewall || "default") });
  }
  return records;
}
