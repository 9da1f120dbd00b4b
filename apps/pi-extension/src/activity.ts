import { setImmediate } from "node:timers/promises";
import { DynamicBorder, type ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { CancellableLoader, Container } from "@earendil-works/pi-tui";
import { openDialog } from "@pi-clavister/pi-kit/dialogs";
import { lazily } from "./lazily.ts";
import { printable } from "./printable.ts";

const loadFront = lazily(() => import("@pi-clavister/subcommands/front"));

const LOADING = "Loading. This is slow only once after an install.";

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
  #title: string;
  #isLoading = false;
  #onDrawn = (): void => {};
  #loader: CancellableLoader | undefined;
  #hide = async (): Promise<unknown> => undefined;

  constructor(ctx: UiContext, title: string) {
    this.#ctx = ctx;
    this.#title = title;
  }

  get isLoading(): boolean {
    return this.#isLoading;
  }

  /** The loading is over, and the work starts under this title. */
  begin(title: string): void {
    [this.#title, this.#isLoading] = [title, false];
    this.say("");
  }

  readonly say = (text: string): void => this.#loader?.setMessage(this.#message(text));

  /** Cancel is preselected. The details go to the transcript, which can scroll, when there is one. */
  readonly confirm = async (details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean> => {
    const { mode, ui } = this.#ctx;
    const { fold } = await loadFront();
    await this.end();
    if (mode === "tui") ui.notify(ui.theme.fg("text", fold(printable(details), process.stdout.columns - 2)), "info");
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

  /** Resolves once it is on the screen, since nothing can be drawn while a module is compiled. */
  async showNow(): Promise<void> {
    if (this.#ctx.mode !== "tui") return;
    await new Promise<void>((resolve) => {
      this.#onDrawn = resolve;
      this.show();
    });
    // The frame is written after it is rendered.
    await setImmediate();
  }

  showLoading(): Promise<void> {
    this.#isLoading = true;
    return this.showNow();
  }

  #message(text: string): string {
    return printable(`${this.#title} (escape cancels)\n${text}`.trimEnd());
  }

  show(): void {
    if (this.#ctx.mode !== "tui") return;
    const hidden = new AbortController();
    const dialog = openDialog(
      this.#ctx,
      (tui, theme) => {
        const loader = new CancellableLoader(
          tui,
          (spinner) => theme.fg("accent", spinner),
          String,
          this.#message(this.#isLoading ? LOADING : ""),
        );
        loader.onAbort = (): void => this.#controller.abort();
        this.#loader = loader;
        const border = new DynamicBorder((line) => theme.fg("border", line));
        const frame = new Container();
        for (const child of [border, loader, border]) frame.addChild(child);
        return {
          invalidate: () => frame.invalidate(),
          handleInput: (keys) => loader.handleInput(keys),
          render: (width): readonly string[] => {
            this.#onDrawn();
            return frame.render(width);
          },
        };
      },
      { signal: hidden.signal },
    );
    // A dialog that was closed unseen must not keep anyone waiting.
    dialog.then(this.#onDrawn, this.#onDrawn);
    this.#hide = (): Promise<unknown> => {
      hidden.abort();
      return dialog;
    };
  }
}
