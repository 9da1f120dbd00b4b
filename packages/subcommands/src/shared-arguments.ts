// The options and operands that several subcommands share.
import type { OptionDefinition } from "./definition.ts";

export const FULL: OptionDefinition = { help: "do not shorten the list" };
export const MESSAGE: OptionDefinition = { value: "text", help: "why the change is made, for the history" };
export const FROM: OptionDefinition = {
  value: "backup",
  help: "read this backup or file instead of the firewall",
  helpFor: { model: "read the backup of this name instead of the firewall" },
};
export const SOURCE: Record<string, OptionDefinition> = { from: FROM, full: FULL };
export const BACKUP: RegExp = /^@|^\d{4}-\d\d-\d\dT|[/\\]|\.(?:bak|sgs|xml)$/i;

export const TRAFFIC = ["places", "places", "services"] as const;
