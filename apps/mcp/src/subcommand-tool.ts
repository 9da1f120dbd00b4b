import type { JsonSchemaType } from "@modelcontextprotocol/server";
import { MODEL_MENU } from "@pi-clavister/subcommands";
import { type Definition, optionsOf } from "@pi-clavister/subcommands/front";
import { TOOL_PARAMETERS } from "@pi-clavister/subcommands/tool";

export type ToolInput = Record<string, string | boolean | string[]> & { operands?: string[]; match?: string };

/** A subcommand's options as parameters of the same names, and its operands as a list. */
export function toInputSchema(subcommand: Definition): JsonSchemaType {
  const { operands } = subcommand;
  const options = [...optionsOf(subcommand, MODEL_MENU)].map(([name, { value, help }]) => [
    name,
    { type: value ? "string" : "boolean", description: help },
  ]);
  const list = operands && {
    operands: { type: "array", items: { type: "string" }, maxItems: operands.max, description: operands.usage },
  };
  const { match } = TOOL_PARAMETERS.properties;
  return {
    type: "object",
    properties: { ...list, ...Object.fromEntries(options), match },
    additionalProperties: false,
  };
}

/** Each value stays a value, whatever it starts with. */
export function toArguments({ operands = [], match: _, ...options }: ToolInput): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === false ? [] : value === true ? `--${name}` : `--${name}=${value}`,
  );
  return [...flags, "--", ...operands];
}
