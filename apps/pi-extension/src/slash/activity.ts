import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { visible } from "@pi-clavister/pi-kit";

const WIDGET_KEY = "clavister-activity";

/** A subcommand at work: its progress line, its questions, and Escape to cancel it. */
export class Activity {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #ctx: ExtensionCommandContext;
  readonly #ui: ExtensionCommandContext["ui"];
  readonly #title: string;
  readonly #stopListening: (() => void) | undefined;
  #asking = false;

  constructor(ctx: ExtensionCommandContext, title: string) {
    this.#ctx = ctx;
    this.#ui = ctx.ui;
    this.#title = title;
    if (ctx.mode !== "tui") return;
    this.#stopListening = ctx.ui.onTerminalInput((keys) => {
      if (this.#asking || !matchesKey(keys, "escape")) return undefined;
      this.#controller.abort();
      return { consume: true };
    });
    this.say("");
  }

  readonly say = (text: string): void => {
    const lines = [`${this.#title} (escape cancels)`, ...text.split("\n").filter(Boolean)];
    this.#ui.setWidget(WIDGET_KEY, lines.map(visible));
  };

  requireDialogs(otherwise: string): void {
    if (!this.#ctx.hasUI) throw new Error(otherwise);
  }

  /** Cancel is preselected. The details go to the transcript, which can scroll, when there is one. */
  async confirm(details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean> {
    const safe = details.split("\n").map(visible).join("\n");
    const hasTranscript = this.#ctx.mode === "tui";
    if (hasTranscript) this.#ui.notify(this.#ui.theme.fg("text", safe), "info");
    this.#ui.setWidget(WIDGET_KEY, undefined);
    this.#asking = true;
    const answer = await this.#ui.select(hasTranscript ? question : `${safe}\n\n${question}`, ["Cancel", yes], {
      signal,
    });
    this.#asking = false;
    return answer === yes;
  }

  end(): void {
    this.#stopListening?.();
    this.#ui.setWidget(WIDGET_KEY, undefined);
  }
}
