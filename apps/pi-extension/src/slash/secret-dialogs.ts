import { matchesKey, Text } from "@earendil-works/pi-tui";
import { openDialog, promptSecret, visible } from "@pi-clavister/pi-kit/dialogs";
import type { Host } from "@pi-clavister/subcommands";
import type { Activity, UiContext } from "../activity.ts";

/** A dialog is drawn and forgotten, so neither the session file nor the model gets what is in it. */
export function secretDialogs(ctx: UiContext, activity: Activity): Host["secrets"] {
  if (ctx.mode !== "tui") return undefined;
  return {
    ask: (title) => activity.end().then(() => promptSecret(ctx, title)),
    show: (name, value) =>
      activity.end().then(() =>
        openDialog<undefined>(ctx, (_tui, theme, close) => {
          const text = new Text(
            `${theme.fg("accent", name)}\n\n${visible(value)}\n\n${theme.fg("dim", "enter hides it")}`,
            1,
            1,
          );
          const handleInput = (keys: string): void => {
            if (matchesKey(keys, "enter") || matchesKey(keys, "escape")) close(undefined);
          };
          return Object.assign(text, { handleInput });
        }),
      ),
  };
}
