import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, Text } from "@earendil-works/pi-tui";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";
import { ENTRY_TYPE, MENU, type ShownEntry } from "./menu.ts";

const loadDispatcher = lazily(() => import("./dispatch.ts"));

const loadFront = lazily(() => import("@pi-clavister/subcommands/front"));

async function complete(session: Session, typed: string): Promise<AutocompleteItem[] | null> {
  // With the list open, Enter would pick an item instead of running what was typed.
  if (/\S $/.test(typed)) return null;
  const items = (await loadFront()).complete(
    MENU,
    typed,
    await session.names(),
    (firewall = "default") => session.loadedFleet?.used.get(firewall)?.trafficNames,
  );
  return items.length === 0 || items.some(({ value }) => value === typed.trimStart()) ? null : items;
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
