import type { ExtensionAPI, Theme } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, type Component, Text } from "@earendil-works/pi-tui";
import type * as Front from "@pi-clavister/subcommands/front";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";
import { ENTRY_TYPE, MENU, type ShownEntry } from "./menu.ts";

const PADDING = 1;

/** Until it is loaded, as for a resumed session's first frame, Pi's own wrapping has to do. */
let fold: typeof Front.fold | undefined;

const loadActivity = lazily(() => import("../activity.ts"));
const loadDispatcher = lazily(() => import("./dispatch.ts"));
const loadFront = lazily(async () => {
  const front = await import("@pi-clavister/subcommands/front");
  fold = front.fold;
  return front;
});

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

function drawEntry({ title, text, failed, folds }: ShownEntry, theme: Theme): Component {
  const drawn = new Text("", PADDING, 0);
  let foldedFor: number | undefined;
  if (folds && !fold) loadFront().catch(() => {});
  return {
    invalidate: () => drawn.invalidate(),
    render(width): readonly string[] {
      if (foldedFor !== width) {
        const body = folds && fold ? fold(text, width - 2 * PADDING) : text;
        drawn.setText(`${theme.fg("accent", title)}\n${failed ? theme.fg("error", body) : body}`);
        foldedFor = fold && width;
      }
      return drawn.render(width);
    },
  };
}

export function registerSlashCommand(pi: ExtensionAPI, session: Session): void {
  const used = new Set<string | undefined>();
  pi.registerCommand("clavister", {
    description: "Clavister firewalls: ask, change, look back, operate, set up",
    getArgumentCompletions: (typed) => complete(session, typed),
    async handler(line, ctx): Promise<void> {
      const activity = new (await loadActivity()).Activity(ctx, MENU.prefix.trimEnd());
      const [subcommand] = line.trim().split(/\s/, 1);
      try {
        if (used.has(subcommand)) activity.show();
        else await activity.showLoading();
        used.add(subcommand);
        await loadFront();
        await (await loadDispatcher()).dispatch(pi, session, ctx, line, activity);
      } finally {
        await activity.end();
      }
    },
  });
  // An entry stays on the screen, where a notice is replaced by the next one. The model is never sent it.
  pi.registerEntryRenderer<ShownEntry>(ENTRY_TYPE, ({ data }, _options, theme) => data && drawEntry(data, theme));
}
