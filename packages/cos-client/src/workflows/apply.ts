import { FirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import { Activation } from "./activation.ts";
import { type Changes, formatChanges, listChanges, rowsOf } from "./changes.ts";

export interface ApplyOptions {
  /** Shows what is pending and asks. Nothing is activated unless it resolves to true. */
  confirm(changes: Changes, signal: AbortSignal): Promise<boolean>;
  /** A line for the countdown, once a second. */
  onProgress?(text: string): void;
  signal?: AbortSignal;
}

export interface ApplyResult {
  status: "committed" | "declined" | "nothing-pending";
  text: string;
}

/** A confirmed commit: `commit` is sent only from a new login made after the new rules took effect. */
export function applyChanges(firewall: Firewall, options: ApplyOptions): Promise<ApplyResult> {
  return firewall.operate(async (operation): Promise<ApplyResult> => {
    const activation = new Activation(operation, options.onProgress);
    const shown = await listChanges(operation);
    refuseErrors(shown);
    if (shown.pending.holds === "nothing") {
      return { status: "nothing-pending", text: `Nothing to apply.\n${formatChanges(shown)}` };
    }
    if (!(await options.confirm(shown, operation.signal)))
      return { status: "declined", text: "Nothing was activated." };

    const current = await listChanges(operation);
    refuseErrors(current);
    if (current.pending.result.output !== shown.pending.result.output) {
      const reason =
        "The pending changes are no longer the ones that were shown, so nothing was activated. Apply again.";
      throw new FirewallError("not sent", "changes-moved", reason, { output: formatChanges(current) });
    }
    operation.link.keepLate(current.errors.result.lateOutput);
    return { status: "committed", text: await activation.run(rowsOf(current.pending.result.output)) };
  }, options.signal);
}

function refuseErrors(changes: Changes): void {
  if (changes.errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new FirewallError("not sent", "config-errors", reason, { output: formatChanges(changes) });
}
