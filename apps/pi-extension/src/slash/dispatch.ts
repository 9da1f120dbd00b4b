import { Writable } from "node:stream";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { printable } from "../present.ts";
import { redactTyped } from "../redact-typed.ts";
import type { Session } from "../session.ts";
import { type Invocation, parseInvocation, USAGE } from "./arguments.ts";
import { ENTRY_TYPE, type ShownEntry } from "./register.ts";
import { perform } from "./subcommands.ts";

function show(pi: ExtensionAPI, ctx: ExtensionCommandContext, entry: ShownEntry): void {
  const { text, failed } = entry;
  if (ctx.mode === "tui") pi.appendEntry<ShownEntry>(ENTRY_TYPE, entry);
  else if (ctx.hasUI) ctx.ui.notify(text, failed ? "error" : "info");
  // Pi points process.stdout.write at stderr. In print mode the result is the output; in JSON mode the events are.
  else if (ctx.mode === "print" && !failed) Writable.prototype.write.call(process.stdout, `${text}\n`, "utf8");
  else process.stderr.write(`${text}\n`);
}

function titleOf(session: Session, invocation: Invocation | undefined): string {
  const { subcommand, firewall, context, command } = invocation ?? {};
  const words = ["/clavister", subcommand, context && `--context "${context}"`, command];
  return printable(redactTyped(session, words.filter(Boolean).join(" "), firewall));
}

/** Handles `/clavister <line>` and shows the result or the failure, in any mode. */
export async function dispatch(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  line: string,
): Promise<void> {
  let invocation: Invocation | undefined;
  let text: string | undefined = USAGE;
  let failed = false;
  try {
    if (!/^\s*(?:help|--help|-h)?\s*$/.test(line)) {
      invocation = parseInvocation(line, await session.names());
      text = await perform(session, ctx, invocation);
    }
  } catch (error) {
    text = (error as Error).message;
    failed = true;
  }
  if (text === undefined) return;
  // Pi refuses to draw for a session that has ended in the meantime.
  if (session.ended) process.stderr.write(`${printable(text)}\n`);
  else show(pi, ctx, { title: titleOf(session, invocation), text: printable(text), failed });
}
