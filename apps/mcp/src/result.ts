import type { CallToolResult, JsonSchemaType } from "@modelcontextprotocol/server";
import { type CallResult, OUTPUT_LIMITS } from "@pi-clavister/subcommands";
import { TOOL_RESULT } from "@pi-clavister/subcommands/tool";

/** The answer is in one of `rows`, `results` and `output`. */
export const RESULT_SCHEMA: JsonSchemaType = { ...TOOL_RESULT, required: ["notes"] };

const TOO_LARGE = "The data is too large, so output holds the text instead. For data, ask for less.";

/** Some clients give the model this in place of the text, so it has the same cap, and holds the answer once. */
function toStructured({ text, data = {} }: CallResult, match: string | undefined): Record<string, unknown> {
  const { output: _, ...typed } = data;
  // A subcommand's data has no lines for `match` to keep, and its help has no data.
  if (data.results && (match || data.results.length === 0)) return { output: text, notes: [] };
  const once = data.rows || data.results ? typed : data;
  if (Buffer.byteLength(JSON.stringify(once)) <= OUTPUT_LIMITS.maxBytes) return once;
  return { output: text, notes: once === typed ? [TOO_LARGE] : [] };
}

export function toResult(result: CallResult, match: string | undefined): CallToolResult {
  const { text, data, failed } = result;
  return { content: [{ type: "text", text }], structuredContent: data && toStructured(result, match), isError: failed };
}
