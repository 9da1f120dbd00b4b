import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** A call's arguments as the model wrote them. They may be of any shape. */
type WrittenArguments = { command?: unknown; firewall?: string };

/**
 * The calls of one assistant message that have failed so far. Pi goes on with a batch after a failure. Its events are
 * followed because a call with bad arguments, or one that another extension blocks, never reaches the tool.
 */
export class Batch {
  failed: WrittenArguments[] = [];
  /** Calls that a script made, whose result is read as data. */
  readonly fromScripts: Set<string> = new Set();
  readonly #running = new Map<string, WrittenArguments>();

  constructor(pi: ExtensionAPI, tool: string) {
    pi.on("turn_start", () => {
      this.failed = [];
    });
    pi.on("tool_execution_start", ({ toolName, toolCallId, parentToolCallId, args }) => {
      if (toolName === tool && parentToolCallId) this.fromScripts.add(toolCallId);
      if (toolName === tool) this.#running.set(toolCallId, { ...args });
    });
    pi.on("tool_execution_end", ({ toolCallId, isError }) => {
      const args = this.#running.get(toolCallId);
      if (args && isError) this.failed.push(args);
      this.#running.delete(toolCallId);
      this.fromScripts.delete(toolCallId);
    });
  }

  /** This call's failure leaves nothing half done. */
  excuse(toolCallId: string): void {
    this.#running.delete(toolCallId);
  }
}
