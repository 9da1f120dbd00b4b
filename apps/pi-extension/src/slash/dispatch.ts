import { Writable } from "node:stream";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type Invocation, mayFold, parseLine } from "@pi-clavister/subcommands/front";
import type { Activity } from "../activity.ts";
import { lazily } from "../lazily.ts";
import { printable } from "../printable.ts";
import type { Session } from "../session.ts";
import { ENTRY_TYPE, MENU, type Shown, type ShownEntry } from "./menu.ts";

// Pi compiles each module on its first use, so help and the login dialogs load none of the other work.
const loadPerformer = lazily(() => import("./perform.ts"));
const loadLoginEditor = lazily(() => import("../login/edit-login.ts"));
const loadTitle = lazily(() => import("./title.ts"));

function show(pi: ExtensionAPI, ctx: ExtensionCommandContext, entry: ShownEntry): void {
  const { text, failed } = entry;
  if (ctx.mode === "tui") pi.appendEntry<ShownEntry>(ENTRY_TYPE, entry);
  else if (ctx.hasUI) ctx.ui.notify(text, failed ? "error" : "info");
  // Pi points process.stdout.write at stderr. In print mode the result is the output; in JSON mode the events are.
  else if (ctx.mode === "print" && !failed) Writable.prototype.write.call(process.stdout, `${text}\n`, "utf8");
  else process.stderr.write(`${text}\n`);
}

async function run(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  invocation: Invocation,
  activity: Activity,
): Promise<Shown[]> {
  const { name, options } = invocation;
  if (name !== "logins" && name !== "forget")
    return (await loadPerformer()).perform(pi, session, ctx, invocation, activity);
  await (await loadLoginEditor()).editLogin(session, ctx, name, options.firewall, activity);
  return [];
}

/** Handles `/clavister <line>` and shows the result or the failure, in any mode. */
export async function dispatch(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  line: string,
  activity: Activity,
): Promise<void> {
  let invocation: Invocation | undefined;
  let results: Shown[];
  try {
    const parsed = parseLine(MENU, line, await session.names());
    if ("help" in parsed) results = [{ text: parsed.help, failed: false }];
    else {
      invocation = parsed;
      results = await run(pi, session, ctx, invocation, activity);
    }
  } catch (error) {
    results = [{ text: (error as Error).message, failed: true }];
  }
  const titles = invocation && results.length > 0 ? await loadTitle() : undefined;
  await activity.end();
  for (const failed of [false, true]) {
    const texts = results.filter((result) => result.failed === failed).map(({ text }) => printable(text));
    if (texts.length === 0) continue;
    const title = (invocation && titles?.titleOf(session, invocation, failed)) ?? MENU.prefix.trimEnd();
    // Pi refuses to draw for a session that has ended in the meantime.
    if (session.ended) process.stderr.write(`${texts.join("\n\n")}\n`);
    else show(pi, ctx, { title, text: texts.join("\n\n"), failed, folds: !invocation || mayFold(invocation) });
  }
}
