import { stripVTControlCharacters } from "node:util";
import type { Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { visible } from "@pi-clavister/pi-kit";
import type { Details, Request, ToolParameters } from "./tool.ts";

const PREVIEW_LINES = 10;
const MARKS = {
  running: ["…", "accent"],
  succeeded: ["✓", "success"],
  failed: ["✗", "error"],
  denied: ["⊘", "warning"],
} as const;

interface RowState {
  /** The header is drawn by renderCall, and only renderResult is given these. */
  details?: Details;
  collapsesAt?: number;
}

type Renderers = Pick<ToolDefinition<ToolParameters, Details, RowState>, "renderShell" | "renderCall" | "renderResult">;

/** Arguments may still be streaming, or be of any type if the model got them wrong. */
function subjectOf({ action, host, command, sudo, direction, source, destination }: Request): string {
  const byAction = {
    command: [host, sudo && "sudo", command],
    file: [host, direction, source, destination && "→", destination],
    info: ["info", host],
  };
  return visible((byAction[action ?? "command"] ?? [host]).filter(Boolean).join(" "));
}

function headerLines(
  request: Request,
  details: Details | undefined,
  theme: Theme,
  width: number,
  whole: boolean,
): string[] {
  const [mark, colour] = MARKS[details?.outcome ?? "running"];
  const start = `${theme.fg(colour, mark)} ${theme.fg("toolTitle", theme.bold("ssh"))} ${subjectOf(request)}`;
  const end = details?.summary ? theme.fg("muted", ` · ${details.summary}`) : "";
  if (whole) return wrapTextWithAnsi(start + end, width);
  // The command gives way, so that the exit code is always in view.
  return [truncateToWidth(start, Math.max(1, width - visibleWidth(end)), "…") + end];
}

/** A line as a terminal would leave it, without acting on anything in it. */
function displayLine(line: string): string {
  const lastRepaint = line.split("\r").findLast(Boolean) ?? "";
  return visible(stripVTControlCharacters(lastRepaint).replaceAll("\t", "    "));
}

function bodyLines(text: string, theme: Theme, width: number, whole: boolean): string[] {
  const lines = text ? text.trimEnd().split("\n") : [];
  const wrap = (line: string): string[] => wrapTextWithAnsi(displayLine(line), Math.max(1, width - 2));
  const rows = (whole ? lines : lines.slice(-PREVIEW_LINES)).flatMap(wrap);
  const shown = (whole ? rows : rows.slice(-PREVIEW_LINES)).map((row) => theme.fg("toolOutput", `  ${row}`));
  const hasMore = !whole && Math.max(lines.length, rows.length) > PREVIEW_LINES;
  return hasMore ? [theme.fg("dim", "  … expand to see earlier lines"), ...shown] : shown;
}

/** Pi draws every row in the transcript for each frame, and makes a new component when a row changes. */
function cachedLines(draw: (width: number) => string[]): Component {
  let cache: { width: number; lines: string[] } | undefined;
  return {
    invalidate(): void {
      cache = undefined;
    },
    render(width): string[] {
      if (cache?.width !== width) {
        cache = { width, lines: draw(Math.max(1, width - 1)).map((line) => truncateToWidth(` ${line}`, width, "")) };
      }
      return cache.lines;
    },
  };
}

export function createRenderers(collapseDelayMs: () => number | undefined): Renderers {
  return {
    renderShell: "self",
    renderCall: (request, theme, { state, expanded }) =>
      cachedLines((width) => headerLines(request ?? {}, state.details, theme, width, expanded)),

    renderResult({ content, details }, { expanded, isPartial }, theme, { state, invalidate }): Component {
      // Pi's own failures, such as invalid arguments, come without details.
      state.details = details?.outcome ? details : { outcome: "failed", summary: "error" };
      if (!isPartial && state.collapsesAt === undefined) {
        state.collapsesAt = (state.details.finishedAt ?? Date.now()) + (collapseDelayMs() ?? Number.POSITIVE_INFINITY);
        const collapse = (): void => {
          state.collapsesAt = 0;
          invalidate();
        };
        const wait = state.collapsesAt - Date.now();
        if (wait > 0 && Number.isFinite(wait)) setTimeout(collapse, wait).unref();
      }
      const collapsed = !expanded && state.collapsesAt !== undefined && Date.now() >= state.collapsesAt;
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      return cachedLines((width) => (collapsed ? [] : bodyLines(text, theme, width, expanded)));
    },
  };
}
