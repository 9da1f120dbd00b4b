import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Input, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { type DialogOptions, openDialog } from "./dialog.ts";
import { visible } from "./visible.ts";

function maskedField(title: string, theme: Theme, close: (secret: string | undefined) => void): Component {
  // Pi's own field does the editing and pasting. It is never drawn.
  const input = new Input();
  input.onSubmit = close;
  input.onEscape = (): void => close(undefined);
  return {
    handleInput: (data): void => input.handleInput(data),
    invalidate(): void {},
    render(width): string[] {
      const rule = theme.fg("border", "─".repeat(width));
      const mask = "●".repeat([...new Intl.Segmenter().segment(input.getValue())].length);
      const body = [
        ...title.split("\n").map((line) => theme.fg("accent", visible(line))),
        "",
        `> ${mask}`,
        "",
        theme.fg("dim", "enter submit · escape cancel"),
      ].flatMap((line) => wrapTextWithAnsi(line, Math.max(1, width - 2)));
      return [rule, ...body.map((line) => truncateToWidth(` ${line}`, width, "")), rule];
    },
  };
}

/**
 * Asks for a secret in a field that shows one ● for each character. `title` may have several lines.
 * Gives undefined on Escape, on abort, on timeout and outside the terminal UI.
 */
export function promptSecret(
  ctx: Pick<ExtensionContext, "ui">,
  title: string,
  options?: DialogOptions,
): Promise<string | undefined> {
  return openDialog<string>(ctx, (_tui, theme, close) => maskedField(title, theme, close), options);
}
