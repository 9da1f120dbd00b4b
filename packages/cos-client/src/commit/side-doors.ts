// Commands that may change the running configuration without passing `activate`, where the standing rules are checked.
import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import { isModel } from "../safety/actor.ts";
import { toFault } from "../safety/explain.ts";
import { findRulesFiles, unchecked } from "../safety/rules-files.ts";

type SideDoor = "activate" | "commit" | "script" | "reset" | "restart";

/** Nobody knows how short a firewall lets a word be, or which quotes it drops, so any start of a word counts. */
function sideDoorOf(command: string): SideDoor | undefined {
  if (lifecycleStep(command)) return undefined;
  const bare = command.toLowerCase().replace(/["'\\]/g, "");
  const verb = /^\s*([a-z]+)/.exec(bare)?.[1];
  if (!verb) return undefined;
  const options = [...bare.matchAll(/\s-+([a-z]+)/g)].map(([, name = ""]) => name);
  const is = (word: string): boolean => word.startsWith(verb);
  const has = (option: string): boolean => options.some((name) => option.startsWith(name));
  if (is("activate")) return "activate";
  if (is("commit")) return "commit";
  if (is("script") && has("execute")) return "script";
  if (is("reset") && (has("configuration") || has("unit"))) return "reset";
  return is("reconfigure") || is("shutdown") ? "restart" : undefined;
}

async function check(transaction: Transaction, door: SideDoor, beforeMoving?: () => Promise<void>): Promise<void> {
  if (door === "activate" || door === "commit")
    throw unchecked(`This may mean ${door}. Write "${door}" in full and alone, or "help ${door}".`);
  if (door === "restart") {
    await beforeMoving?.();
    if ((await readPending(transaction))?.length === 0) return;
    throw unchecked(
      "A restart or a reconfiguration may apply pending edits. Activate and commit them, or reject them.",
    );
  }
  const why =
    door === "script" ? "A stored script may activate by itself." : "A reset replaces the whole configuration.";
  const instead = door === "script" ? "Send its commands one by one." : "Give the user the command instead.";
  if (isModel(transaction.actor)) throw unchecked(`${why} ${instead}`);
  transaction.warnings.push(`${why} The standing rules are not checked for that.`);
}

/** Under standing rules, refuses a command that could get round them. It may move the context, and says so first. */
export async function guardSideDoor(
  transaction: Transaction,
  request: CommandRequest,
  beforeMoving?: () => Promise<void>,
): Promise<void> {
  const door = sideDoorOf(request.command);
  try {
    if (door && (await findRulesFiles(transaction.settings, transaction.peerPath)).length > 0)
      await check(transaction, door, beforeMoving);
  } catch (error) {
    throw transaction.recordRefusal(request, toFault(error).restated({ outcome: "not sent" }));
  }
}
