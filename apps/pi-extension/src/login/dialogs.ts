import { once } from "node:events";
import { ConfigError } from "@pi-clavister/config";
import { visible } from "@pi-clavister/pi-kit/dialogs";
import { Activity, type UiContext } from "../activity.ts";

export interface Question<Value> {
  title: string;
  hint?: string;
  /** What Enter alone answers. */
  current: string | undefined;
  /** Why the question is asked again. */
  problem?: string | undefined;
  /** Throws a ConfigError that says what is wrong with the text. */
  parse(text: string): Value;
}

const RESET_STYLE = "\x1b[0m";

/** Pi's dialogs take one title and draw all of it as a heading, so the body sets its own style. */
function withBody({ ui }: UiContext, title: string, body: string[], problem?: string): string {
  const lines = body.map((line) => ui.theme.fg("text", visible(line)));
  if (problem) lines.unshift("", ui.theme.fg("error", visible(problem)), "");
  return [visible(title), ...lines.map((line) => RESET_STYLE + line)].join("\n");
}

/** Asks until the answer is valid. Gives undefined on Escape. */
export async function ask<Value>(ctx: UiContext, question: Question<Value>): Promise<Value | undefined> {
  const { title, hint, current, parse } = question;
  const body = [...(hint ? [hint] : []), ...(current ? [`Enter keeps ${current}`] : [])];
  let { problem } = question;
  for (;;) {
    const answer = await ctx.ui.input(withBody(ctx, title, body, problem));
    if (answer === undefined) return undefined;
    try {
      return parse(answer.trim() || (current ?? ""));
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      problem = error.message;
    }
  }
}

/** Offers choices, of which the first is preselected. Gives undefined on Escape. */
export function choose(ctx: UiContext, title: string, body: string[], choices: string[]): Promise<string | undefined> {
  return ctx.ui.select(withBody(ctx, title, ["", ...body]), choices);
}

/** Shows a spinner during `work`. Gives undefined on Escape, without waiting for the work to stop. */
export async function whileWaiting<Value>(
  ctx: UiContext,
  message: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value | undefined> {
  const activity = new Activity(ctx, visible(message));
  await activity.showNow();
  const escaped = activity.signal.aborted ? undefined : once(activity.signal, "abort").then(() => undefined);
  const working = work(activity.signal).catch((error: unknown) =>
    activity.signal.aborted ? undefined : Promise.reject(error),
  );
  return Promise.race([escaped, working]).finally(() => activity.end());
}
