import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";

export interface DialogOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/**
 * Shows a component in place of Pi's editor until it calls `close`.
 * Gives undefined on abort, on timeout and outside the terminal UI.
 */
export async function openDialog<Answer>(
  ctx: Pick<ExtensionContext, "ui">,
  create: (tui: TUI, theme: Theme, close: (answer: Answer | undefined) => void) => Component & { dispose?(): void },
  { signal, timeoutMs }: DialogOptions = {},
): Promise<Answer | undefined> {
  if (signal?.aborted) return undefined;
  let close: ((answer: undefined) => void) | undefined;
  const dismiss = (): void => close?.(undefined);
  const timer = timeoutMs === undefined ? undefined : setTimeout(dismiss, timeoutMs);
  signal?.addEventListener("abort", dismiss);
  try {
    return await ctx.ui.custom<Answer | undefined>((tui, theme, _keybindings, done) => {
      close = done;
      return create(tui, theme, done);
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", dismiss);
  }
}
