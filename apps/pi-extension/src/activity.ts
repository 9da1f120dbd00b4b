import { DynamicBorder, type ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { CancellableLoader, Container } from "@earendil-works/pi-tui";
import { openDialog } from "@pi-clavister/pi-kit";
import { printable } from "./printable.ts";

export type UiContext = Pick<ExtensionCommandContext, "ui" | "mode">;

/**
 * Work under way: its progress, its questions, and Escape to cancel it.
 * It holds the keyboard, because Pi would queue what is typed meanwhile and run it later, unseen. A password that
 * is typed ahead would land in the chat.
 */
export class Activity {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #ctx: UiContext;
  readonly #title: string;
  #loader: CancellableLoader | undefined;
  #hide = async (): Promise<unknown> => undefined;

  constructor(ctx: UiContext, title: string) {
    this.#ctx = ctx;
    this.#title = `${title} (escape cancels)`;
  }

  readonly say = (text: string): void => this.#loader?.setMessage(printable(`${this.#title}\n${text}`));

  /** Cancel is preselected. The details go to the transcript, which can scroll, when there is one. */
  readonly confirm = async (details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean> => {
    const { mode, ui } = this.#ctx;
    await this.end();
    if (mode === "tui") ui.notify(ui.theme.fg("text", printable(details)), "info");
    const answer = await ui.select(
      mode === "tui" ? question : `${printable(details)}\n\n${question}`,
      ["Cancel", yes],
      { signal },
    );
    if (answer === yes) this.show();
    return answer === yes;
  };

  async end(): Promise<void> {
    await this.#hide();
    this.#loader?.stop();
    this.#loader = undefined;
  }

  show(): void {
    if (this.#ctx.mode !== "tui") return;
    const hidden = new AbortController();
    const dialog = openDialog(
      this.#ctx,
      (tui, theme) => {
        const loader = new CancellableLoader(tui, (spinner) => theme.fg("accent", spinner), String, this.#title);
        loader.onAbort = (): void => this.#controller.abort();
        this.#loader = loader;
        const border = new DynamicBorder((line) => theme.fg("border", line));
        const frame = new Container();
        for (const child of [border, loader, border]) frame.addChild(child);
        return Object.assign(frame, { handleInput: (keys: string): void => loader.handleInput(keys) });
      },
      { signal: hidden.signal },
    );
    this.#hide = (): Promise<unknown> => {
      hidden.abort();
      return dialog;
    };
  }
}
