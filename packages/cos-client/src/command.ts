import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import type { Actor } from "./actor.ts";
import { activate } from "./commit/activate.ts";
import { type CommitOptions, commit } from "./commit/commit.ts";
import { Standing } from "./commit/standing.ts";
import { FirewallError, toFirewallError } from "./errors.ts";
import type { Operation } from "./operation.ts";
import { type CommandRequest, planCommand } from "./plan.ts";
import type { CommandResult } from "./report.ts";

export interface CommandOptions extends CommitOptions {
  afterFailedChange?: boolean;
  actor?: Actor;
}

/** Every command that a caller words passes here, so that no `activate`, `commit` or `cancel` goes out unguarded. */
export async function sendGuarded(
  operation: Operation,
  request: CommandRequest,
  options: CommitOptions,
  sendPlainly: () => Promise<CommandResult>,
): Promise<CommandResult> {
  const { link, settings } = operation;
  const step = lifecycleStep(request.command);
  if (step === "activate") return activate(operation, request);
  if (step === "commit") return commit(operation, request, options);
  const activation = step === "cancel" && link.activations.find(settings);
  const result = await sendPlainly();
  if (activation) link.activations.end(settings, activation);
  return result;
}

/** One command on its own, from the root. */
export function runCommand(
  operation: Operation,
  request: CommandRequest,
  options: CommandOptions,
): Promise<CommandResult> {
  const standing = new Standing(operation, options.actor);
  const step = lifecycleStep(request.command);
  return standing.around(async () => {
    try {
      planCommand(request, operation.settings);
    } catch (error) {
      throw toFirewallError(error);
    }
    if (options.afterFailedChange && (step === "activate" || step === "commit")) {
      const reason = `An earlier change in this batch failed, so ${step} could apply half of it. Read that failure, fix or reject the change, then send ${step} again.`;
      throw new FirewallError("not sent", "earlier-failure", reason);
    }
    if (step !== "commit") await standing.lookBack();
    return sendGuarded(operation, request, options, () => operation.run(request));
  }, step === "commit");
}
