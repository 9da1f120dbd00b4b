import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { CallPlace, CallRecord, WrittenCall } from "@pi-clavister/subcommands";
import { recordsOfEarlierCalls } from "./earlier-calls.ts";

/**
 * Where each call stands in its assistant message. The model gets a batch's results together, when its next turn starts.
 * Pi's events are followed because a call with bad arguments, or one that another extension blocks, never reaches the tool.
 */
export class Batch {
  /** Calls that a script made, whose result is read as data. */
  readonly fromScripts: Set<string> = new Set();
  readonly #records: CallRecord[] = [];
  readonly #unfinished = new Map<string, WrittenCall>();
  #turn = { received: 0, requestedAt: 0 };

  constructor(pi: ExtensionAPI, tool: string) {
    pi.on("session_start", (_event, { sessionManager }) => {
      this.#records.push(...recordsOfEarlierCalls(sessionManager.getBranch(), tool));
    });
    pi.on("turn_start", () => {
      this.#turn = { received: this.#records.length, requestedAt: performance.now() };
      this.#unfinished.clear();
    });
    pi.on("message_end", ({ message }) => {
      if (message.role !== "assistant") return;
      for (const part of message.content) {
        if (part.type === "toolCall" && part.name === tool) this.#unfinished.set(part.id, { ...part.arguments });
      }
    });
    pi.on("tool_execution_start", ({ toolName, toolCallId, parentToolCallId, args }) => {
      if (toolName === tool && parentToolCallId) this.fromScripts.add(toolCallId);
      if (toolName === tool) this.#unfinished.set(toolCallId, { ...args });
    });
    pi.on("tool_execution_end", ({ toolCallId, isError }) => {
      const call = this.#unfinished.get(toolCallId);
      if (call && isError) this.#records.push({ ...call, kind: "failed" });
      this.#unfinished.delete(toolCallId);
      this.fromScripts.delete(toolCallId);
    });
  }

  placeOf(toolCallId: string): CallPlace {
    return {
      records: this.#records,
      received: this.#turn.received,
      // A script may try again on purpose.
      requestedAt: this.fromScripts.has(toolCallId) ? performance.now() : this.#turn.requestedAt,
      unfinished: () => [...this.#unfinished].flatMap(([id, call]) => (id === toolCallId ? [] : call)),
    };
  }

  /** The tool has put this call on record itself. */
  noteRecorded(toolCallId: string): void {
    this.#unfinished.delete(toolCallId);
  }
}
