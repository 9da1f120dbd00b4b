/** Who asked for a command: Pi's model, a person in Pi, the `clavister` command, an MCP client, or another program. */
export type Actor = "model" | "person" | "cli" | "mcp" | "library";

export function isModel(actor: Actor): boolean {
  return actor === "model" || actor === "mcp";
}
