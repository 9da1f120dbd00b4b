import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  getKeybindings,
  matchesKey,
  type TUI,
  truncateToWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { openDialog, visible } from "@pi-clavister/pi-kit";

export const DIALOG_TIMEOUT_MS = 60_000;
const LABEL_WIDTH = 9;
/** The dialog's own frame, and what Pi draws around it. */
const RESERVED_ROWS = 16;
const MIN_PAGE_ROWS = 3;

export interface Approval {
  title: string;
  /** Values are shown whole. */
  fields: [label: string, value: string][];
  /** What else Allow does. One short line. */
  sideEffect?: string;
}

type Choice = "Deny" | "Allow";

function fieldRows([label, value]: Approval["fields"][number], theme: Theme, width: number): string[] {
  // A real line break keeps its \n, which tells it from a wrapped line.
  const rows = value
    .split(/(?<=\n)/)
    .flatMap((line) => wrapTextWithAnsi(visible(line), Math.max(2, width - LABEL_WIDTH)));
  return rows.map((row, index) => theme.fg("muted", (index === 0 ? label : "").padEnd(LABEL_WIDTH)) + row);
}

class ApprovalDialog implements Component {
  readonly #approval: Approval;
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #close: (choice: Choice) => void;
  readonly #deniesAt = Date.now() + DIALOG_TIMEOUT_MS;
  readonly #countdown: NodeJS.Timeout;
  #choice: Choice = "Deny";
  #page = 0;
  /** Zero until the dialog has been drawn. */
  #pages = 0;

  constructor(approval: Approval, tui: TUI, theme: Theme, close: (choice: Choice) => void) {
    this.#approval = approval;
    this.#tui = tui;
    this.#theme = theme;
    this.#close = close;
    this.#countdown = setInterval(() => tui.requestRender(), 1000).unref();
  }

  get #onLastPage(): boolean {
    return this.#page === this.#pages - 1;
  }

  handleInput(data: string): void {
    const keys = getKeybindings();
    if (keys.matches(data, "tui.select.cancel")) this.#close("Deny");
    else if (keys.matches(data, "tui.select.up")) this.#choice = "Deny";
    else if (keys.matches(data, "tui.select.down")) this.#choice = "Allow";
    else if (matchesKey(data, "left")) this.#turnPage(-1);
    else if (matchesKey(data, "right")) this.#turnPage(1);
    else if (keys.matches(data, "tui.select.confirm")) {
      // The end of a long command must have been on screen before it can be allowed.
      if (this.#choice === "Deny" || this.#onLastPage) this.#close(this.#choice);
      else this.#turnPage(1);
    }
    this.#tui.requestRender();
  }

  #turnPage(step: number): void {
    this.#page = Math.max(0, Math.min(this.#pages - 1, this.#page + step));
  }

  render(width: number): string[] {
    const theme = this.#theme;
    const rows = this.#approval.fields.flatMap((field) => fieldRows(field, theme, width - 2));
    const pageRows = Math.max(MIN_PAGE_ROWS, this.#tui.terminal.rows - RESERVED_ROWS);
    this.#pages = Math.ceil(rows.length / pageRows);
    this.#turnPage(0);
    const option = (choice: Choice, label: string): string =>
      choice === this.#choice ? theme.fg("accent", `→ ${label}`) : `  ${label}`;
    const secondsLeft = Math.max(0, Math.ceil((this.#deniesAt - Date.now()) / 1000));
    const body = [
      theme.fg("accent", theme.bold(this.#approval.title)),
      "",
      ...rows.slice(this.#page * pageRows, (this.#page + 1) * pageRows),
      this.#pages > 1 ? theme.fg("warning", `Page ${this.#page + 1} of ${this.#pages} · ←→ turn`) : "",
      option("Deny", "Deny"),
      option("Allow", this.#onLastPage ? "Allow" : "Read on, then allow"),
      theme.fg("muted", this.#approval.sideEffect ?? ""),
      theme.fg("dim", `↑↓ choose · enter confirm · denies in ${secondsLeft} s`),
    ];
    const rule = theme.fg("border", "─".repeat(width));
    return [rule, ...body.map((line) => truncateToWidth(` ${line}`, width, "…")), rule];
  }

  invalidate(): void {}

  dispose(): void {
    clearInterval(this.#countdown);
  }
}

/** Undefined when nobody answered in time, or on abort. */
export function askApproval(
  ctx: ExtensionContext,
  approval: Approval,
  signal: AbortSignal | undefined,
): Promise<Choice | undefined> {
  const options = { signal, timeoutMs: DIALOG_TIMEOUT_MS };
  return openDialog<Choice>(ctx, (tui, theme, close) => new ApprovalDialog(approval, tui, theme, close), options);
}
