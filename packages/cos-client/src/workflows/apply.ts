import { FirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import { formatReport } from "../report.ts";
import { Activation } from "./activation.ts";
import { type Changes, formatChanges, list, listChanges } from "./changes.ts";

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
    const shown = await listChanges(operation);
    refuseErrors(shown);
    if (shown.pending.holds === "nothing") {
      return { status: "nothing-pending", text: `Nothing to apply.\n${formatReport(shown.pending.result)}` };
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
    const transcript = await new Activation(operation, options.onProgress).run();
    return { status: "committed", text: await checkCommitted(operation, shown, transcript) };
  }, options.signal);
}

function refuseErrors(changes: Changes): void {
  if (changes.errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new FirewallError("not sent", "config-errors", reason, { output: formatChanges(changes) });
}

/** An error in unknown wording looks like any other answer, so the pending list is the witness. */
async function checkCommitted(operation: Operation, shown: Changes, transcript: string): Promise<string> {
  const unconfirmed = (why: string, output: string): FirewallError =>
    new FirewallError("outcome unknown", "commit-unconfirmed", `commit was sent in time, but ${why}`, { output });
  const after = await list(operation, "changes").catch((error: FirewallError) => {
    throw unconfirmed("the pending changes could not be read afterwards.", `${transcript}\n${error.message}`);
  });
  const output = `${transcript}\n> show -changes\n${formatReport(after.result)}`;
  if (after.result.output === shown.pending.result.output)
    throw unconfirmed("the same changes are still pending.", output);
  return `Committed from a new login.\n${output}`;
}
