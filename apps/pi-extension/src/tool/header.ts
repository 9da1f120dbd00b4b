import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { visible } from "@pi-clavister/pi-kit";
import type { ModelCall } from "@pi-clavister/subcommands";
import { redactTyped } from "../redact-typed.ts";
import type { Session } from "../session.ts";

/** Twice the longest command. A longer argument is refused anyway, and would only fill the screen. */
const MAX_SHOWN = 4096;

/** What was asked for, not proof that it was sent. The arguments may be unfinished or of the wrong type. */
export function callHeader(title: string, args: Partial<ModelCall>, theme: Theme, session: Session): Component {
  const name = args.firewall || "default";
  const safe = (value: unknown): string => visible(redactTyped(session, String(value ?? ""), name).slice(0, MAX_SHOWN));
  const target = args.firewall || session.knownNames.length > 1 ? ` ${theme.fg("accent", safe(name))}` : "";
  const lines = [theme.fg("toolTitle", theme.bold(title)) + target];
  if (args.context) lines.push(theme.fg("muted", `Context: ${safe(args.context)}`));
  lines.push(`${theme.fg("muted", ">")} ${safe(args.command)}`);

  let drawn = { width: 0, rows: [] as string[] };
  return {
    invalidate(): void {},
    render(width): string[] {
      if (drawn.width !== width) {
        const rows = lines.flatMap((line) => wrapTextWithAnsi(line, width));
        drawn = { width, rows: rows.map((row) => truncateToWidth(row, width, "")) };
      }
      return drawn.rows;
    },
  };
}
