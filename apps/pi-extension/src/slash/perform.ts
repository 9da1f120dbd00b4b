import { createRequire } from "node:module";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { chatSink, type Ending, execute, summarise } from "@pi-clavister/subcommands";
import { type Invocation, offered } from "@pi-clavister/subcommands/front";
import type { Activity } from "../activity.ts";
import { NEXT_STEPS } from "../next-steps.ts";
import type { Session } from "../session.ts";
import { ENTRY_TYPE, MENU, type Shown } from "./menu.ts";
import { secretDialogs } from "./secret-dialogs.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const MAX_OUTCOME_LINES = 11;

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

/** Runs a subcommand with Pi as its host. */
export async function perform(
  pi: ExtensionAPI,
  session: Session,
  ctx: ExtensionCommandContext,
  invocation: Invocation,
  activity: Activity,
): Promise<Shown[]> {
  const results: Shown[] = [];
  const { effect, options, load } = offered(MENU).get(invocation.name) ?? {};
  // Only to tell loading from work: the first use of some takes seconds.
  if (activity.isLoading) await load?.(invocation);
  activity.begin(`${MENU.prefix}${invocation.name}`);
  const endings = await execute(invocation, {
    actor: "person",
    secrets: secretDialogs(ctx, activity),
    version,
    signal: activity.signal,
    nextSteps: NEXT_STEPS,
    fleet: session.fleet,
    open: (label) => chatSink(label, (result) => results.push(result), activity.say),
    fleetView: { progress: activity.say, summary: (text) => results.push({ text, failed: false }) },
    confirm: ctx.hasUI ? activity.confirm : undefined,
  });
  const mayHaveCommitted = effect === "changes" && options?.yes && !("dry-run" in invocation.options);
  if (mayHaveCommitted && endings.length > 0 && !session.ended) tellModel(pi, invocation, endings);
  return results;
}
