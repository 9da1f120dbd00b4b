import { Writable } from "node:stream";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { visible } from "@pi-clavister/pi-kit";
import type { Session } from "../session.ts";
import { parseInvocation, USAGE } from "./arguments.ts";
import { ENTRY_TYPE, type ShownEntry } from "./register.ts";
import { perform } from "./subcommands.ts";

function printable(text: string): string {
  return text.replaceAll("\t", "  ").split("\n").map(visible).join("\n");
}

function show(pi: ExtensionAPI, ctx: ExtensionCommandContext, { title, text }: ShownEntry): void {
  const safe = printable(text);
  if (ctx.mode === "tui") pi.appendEntry<ShownEntry>(ENTRY_TYPE, { title: visible(title), text: safe });
  else if (ctx.hasUI) ctx.ui.notify(safe, "info");
  // Pi points process.stdout.write at stderr. In print mode the result is the output; in JSON mode the events are.
  else if (ctx.mode === "print") Writable.prototype.write.call(process.stdout, `${safe}\n`, "utf8");
  else process.stderr.write(`${safe}\n`);
}

/** Handles `/clavister <line>` and shows the result or the failure, in any mode. */
export async function dispatch(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  line: string,
): Promise<void> {
  let result: ShownEntry | undefined;
  let failure: string | undefined;
  try {
    const wantsHelp = /^\s*(?:help|--help|-h)?\s*$/.test(line);
    result = wantsHelp
      ? { title: "/clavister", text: USAGE }
      : await perform(session, ctx, parseInvocation(line, await session.names()));
  } catch (error) {
    failure = printable((error as Error).message);
  }
  // Pi refuses to draw for a session that has been replaced in the meantime.
  if (session.ended) return;
  if (result) show(pi, ctx, result);
  else if (failure && ctx.hasUI) ctx.ui.notify(failure, "error");
  else if (failure) process.stderr.write(`${failure}\n`);
}
