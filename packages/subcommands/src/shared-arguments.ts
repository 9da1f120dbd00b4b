// The options and operands that several subcommands share.
import type { OptionDefinition } from "./definition.ts";

export const FULL: OptionDefinition = { help: "do not shorten the list" };
export const MESSAGE: OptionDefinition = { value: "text", help: "why the change is made, for the history" };
export const SINCE: OptionDefinition = {
  value: "when",
  help: "only changes since then, such as 7d, 12h or 2027-01-31",
};
export const FROM: OptionDefinition = {
  value: "backup",
  help: "read this backup or file instead of the firewall",
  helpFor: { model: "read the backup of this name instead of the firewall" },
};
export const SOURCE: Record<string, OptionDefinition> = { from: FROM, full: FULL };
export const LOG: Record<"log" | "host", OptionDefinition> = {
  log: {
    value: "file",
    help: "the firewall's syslog, in place of the setting trafficLog; it may be .gz, or hold * and ?",
    helpFor: {
      cli: "the firewall's syslog, in place of the setting trafficLog; it may be .gz, or - for standard input",
    },
    repeats: true,
    readsFile: true,
  },
  host: { value: "name", help: "what the log calls this firewall, if it holds several", readsFile: true },
};
export const BACKUP: RegExp = /^@|^\d{4}-\d\d-\d\dT|[/\\]|\.(?:bak|sgs|xml)$/i;

export const TRAFFIC = ["places", "places", "services"] as const;

export const DRY_RUN: OptionDefinition = { help: "print the commands, and send nothing" };
export const COMMITTING: Record<
  "yes" | "expect" | "check" | "without-peer" | "message" | "log" | "host" | "full",
  OptionDefinition
> = {
  yes: { help: "do not ask", commits: true },
  expect: { value: "path", help: "flows that must get their verdict from the new configuration", readsFile: true },
  check: {
    value: "read => text",
    help: "must hold on the new login, or the commit is withheld",
    repeats: true,
    commits: true,
  },
  "without-peer": { help: "go on with one node if its HA peer does not answer", commits: true },
  message: MESSAGE,
  ...LOG,
  full: FULL,
};
