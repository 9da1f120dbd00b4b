import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, Text } from "@earendil-works/pi-tui";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";

export const ENTRY_TYPE = "clavister";

export interface ShownEntry {
  title: string;
  text: string;
  failed: boolean;
}

export const SUBCOMMANDS = {
  status: "Show the settings and the connection, without using the network",
  connect: "Log in and wait for the prompt",
  disconnect: "Close the connection and cancel queued commands",
  reload: "Disconnect, and read the settings again on next use",
  run: "Run one command and show its result",
  logins: "Create or replace a saved login",
  forget: "Remove a saved login",
  changes: "Show pending changes and configuration errors",
  apply: "Activate, and commit only if a new login works",
  backup: "Save config.bak and a readable script",
  diff: "Compare the configuration with the last backup",
  doctor: "Check the device with read-only commands",
} as const;

export type Subcommand = keyof typeof SUBCOMMANDS;

const loadDispatcher = lazily(() => import("./dispatch.ts"));

async function complete(session: Session, typed: string): Promise<AutocompleteItem[] | null> {
  const [subcommand = "", name, ...rest] = typed.trimStart().split(" ");
  // With the list open, Enter would pick an item instead of running what was typed.
  if (rest.length > 0 || name === "") return null;
  const items =
    name === undefined
      ? Object.entries(SUBCOMMANDS).map(([label, description]) => ({ value: label, label, description }))
      : subcommand === "run" || subcommand === "logins"
        ? []
        : (await session.names()).map((label) => ({ value: `${subcommand} ${label}`, label }));
  const matches = items.filter(({ label }) => label.startsWith(name ?? subcommand));
  return matches.length === 0 || matches.some(({ label }) => label === (name ?? subcommand)) ? null : matches;
}

export function registerSlashCommand(pi: ExtensionAPI, session: Session): void {
  pi.registerCommand("clavister", {
    description: "Manage Clavister firewalls: logins, status, run, apply, backup and more",
    getArgumentCompletions: (typed) => complete(session, typed),
    handler: async (line, ctx) => (await loadDispatcher()).dispatch(pi, session, ctx, line),
  });
  // An entry stays on the screen, where a notice is replaced by the next one. The model is never sent it.
  pi.registerEntryRenderer<ShownEntry>(ENTRY_TYPE, ({ data }, _options, theme) => {
    return (
      data &&
      new Text(`${theme.fg("accent", data.title)}\n${data.failed ? theme.fg("error", data.text) : data.text}`, 1, 0)
    );
  });
}
