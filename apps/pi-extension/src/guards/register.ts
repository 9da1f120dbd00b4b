import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";
import type { ToolGuard } from "./tool-guard.ts";

const MAY_BE_A_COMMAND = /^\s*(?:[/\\]|\S+\s+run\s)/;

const loadInputGuard = lazily(() => import("./misspelt-command.ts"));

/** Keeps secrets out of what Pi's other tools, and a mistyped command, send to the model. */
export function registerGuards(pi: ExtensionAPI, session: Session): void {
  let guard: ToolGuard | undefined;
  // Pi blocks a call whose handler throws, and a broken install must not take Pi's own tools with it.
  let loading: Promise<void> | undefined;
  const load = lazily(async () => {
    guard = new (await import("./tool-guard.ts")).ToolGuard(await session.defaultPath());
  });

  pi.on("tool_call", async (event, ctx) => {
    loading ??= load().catch(({ message }: Error) => {
      const warning = `Clavister backups and passwords are not guarded from Pi's tools. ${message}`;
      if (ctx.hasUI) ctx.ui.notify(warning, "warning");
      else process.stderr.write(`${warning}\n`);
    });
    await loading;
    return guard?.checkCall(event, ctx.cwd);
  });
  // Pi ignores what this handler returns, but shows the same object afterwards.
  pi.on("tool_execution_update", ({ toolCallId, partialResult }) => {
    const cleaned = guard?.clean(toolCallId, partialResult);
    if (cleaned) Object.assign(partialResult, cleaned);
  });
  pi.on("tool_result", (event) => guard?.clean(event.toolCallId, event));
  pi.on("turn_end", () => guard?.endTurn());

  pi.on("input", async ({ text }, ctx) => {
    return MAY_BE_A_COMMAND.test(text) ? (await loadInputGuard()).stopMisspeltCommand(pi, ctx, text) : undefined;
  });
}
