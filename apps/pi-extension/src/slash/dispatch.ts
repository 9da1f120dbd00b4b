import { createRequire } from "node:module";
import { Writable } from "node:stream";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type ChatResult, chatSink, type Ending, execute, summarise } from "@pi-clavister/subcommands";
import { type Invocation, offered, parseLine } from "@pi-clavister/subcommands/front";
import { Activity } from "../activity.ts";
import { editLogin } from "../login/edit-login.ts";
import { NEXT_STEPS } from "../next-steps.ts";
import { printable } from "../printable.ts";
import { redactTyped } from "../redact-typed.ts";
import type { Session } from "../session.ts";
import { ENTRY_TYPE, MENU, type ShownEntry } from "./menu.ts";
import { secretDialogs } from "./secret-dialogs.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const MAX_OUTCOME_LINES = 11;

type Shown = Pick<ChatResult, "text" | "failed">;

function show(pi: ExtensionAPI, ctx: ExtensionCommandContext, entry: ShownEntry): void {
  const { text, failed } = entry;
  if (ctx.mode === "tui") pi.appendEntry<ShownEntry>(ENTRY_TYPE, entry);
  else if (ctx.hasUI) ctx.ui.notify(text, failed ? "error" : "info");
  // Pi points process.stdout.write at stderr. In print mode the result is the output; in JSON mode the events are.
  else if (ctx.mode === "print" && !failed) Writable.prototype.write.call(process.stdout, `${text}\n`, "utf8");
  else process.stderr.write(`${text}\n`);
}

/** What was not understood is not repeated: it could be a password typed in the wrong place. */
function titleOf(session: Session, invocation: Invocation | undefined, failed: boolean): string {
  const { name = "", operands = [], options = {} } = invocation ?? {};
  const shown = Object.entries(options).flatMap(([option, value = ""]) => {
    if (option === "firewall" && !session.knownNames.includes(value)) return [];
    return `--${option} ${value.includes(" ") ? `"${value}"` : value}`.trimEnd();
  });
  const words = [name, ...shown, ...(failed && !offered(MENU).get(name)?.operands?.restOfLine ? [] : operands)];
  return printable(redactTyped(session, MENU.prefix + words.join(" "), options.firewall)).trimEnd();
}

/** The model sees none of a slash command, and would go on believing that its edits are pending. */
function tellModel(pi: ExtensionAPI, { name }: Invocation, endings: Ending[]): void {
  const [only] = endings;
  const lines =
    only && endings.length === 1
      ? [`${only.firewall}: ${only.failure?.report.headline ?? only.headline}`]
      : summarise(endings).split("\n");
  const more = lines.length > MAX_OUTCOME_LINES ? ["…"] : [];
  const outcome = [...lines.slice(0, MAX_OUTCOME_LINES), ...more].join(" ").replace(/\s+/g, " ");
  const content = `The user ran ${MENU.prefix}${name}. ${outcome}`;
  pi.sendMessage({ customType: `${ENTRY_TYPE}-outcome`, content, display: false }, { triggerTurn: false });
}

async function perform(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  invocation: Invocation,
): Promise<Shown[]> {
  const results: Shown[] = [];
  const activity = new Activity(ctx, `${MENU.prefix}${invocation.name}`);
  if (offered(MENU).get(invocation.name)?.effect !== "local") activity.show();
  const endings = await execute(invocation, {
    actor: "person",
    secrets: secretDialogs(ctx),
    version,
    signal: activity.signal,
    nextSteps: NEXT_STEPS,
    fleet: session.fleet,
    open: (label) => chatSink(label, (result) => results.push(result), activity.say),
    fleetView: { progress: activity.say, summary: (text) => results.push({ text, failed: false }) },
    confirm: ctx.hasUI ? activity.confirm : undefined,
    editLogin: (action, firewall) => editLogin(session, ctx, action, firewall),
  }).finally(() => activity.end());
  const { effect, options } = offered(MENU).get(invocation.name) ?? {};
  const mayHaveCommitted = effect === "changes" && options?.yes && !("dry-run" in invocation.options);
  if (mayHaveCommitted && endings.length > 0 && !session.ended) tellModel(pi, invocation, endings);
  return results;
}

/** Handles `/clavister <line>` and shows the result or the failure, in any mode. */
export async function dispatch(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  line: string,
): Promise<void> {
  let invocation: Invocation | undefined;
  let results: Shown[];
  try {
    const parsed = parseLine(MENU, line, await session.names());
    if ("help" in parsed) results = [{ text: parsed.help, failed: false }];
    else {
      invocation = parsed;
      results = await perform(pi, session, ctx, invocation);
    }
  } catch (error) {
    results = [{ text: (error as Error).message, failed: true }];
  }
  for (const failed of [false, true]) {
    const texts = results.filter((result) => result.failed === failed).map(({ text }) => printable(text));
    if (texts.length === 0) continue;
    // Pi refuses to draw for a session that has ended in the meantime.
    if (session.ended) process.stderr.write(`${texts.join("\n\n")}\n`);
    else show(pi, ctx, { title: titleOf(session, invocation, failed), text: texts.join("\n\n"), failed });
  }
}
