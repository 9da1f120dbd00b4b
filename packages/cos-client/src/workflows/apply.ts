import { loadSettings, type Settings } from "@pi-clavister/config";
import type { Actor } from "../actor.ts";
import { activate, isSilentActivation } from "../commit/activate.ts";
import { commit } from "../commit/commit.ts";
import { Standing } from "../commit/standing.ts";
import { describeRollback } from "../commit/wording.ts";
import { FirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import { rowsOf } from "../listing.ts";
import type { Operation } from "../operation.ts";
import { formatReport } from "../report.ts";
import { type Changes, formatChanges, listChanges } from "./changes.ts";

export interface ApplyOptions {
  /** Shows what is pending and asks. Nothing is activated unless it resolves to true. */
  confirm(changes: Changes, signal: AbortSignal): Promise<boolean>;
  /** A line for the countdown, once a second. */
  onProgress?(text: string): void;
  /** The path of settings to prove access with, for a change of the port, address or password. */
  newSettings?: string;
  actor?: Actor;
  signal?: AbortSignal;
}

export interface ApplyResult {
  status: "committed" | "declined" | "nothing-pending";
  text: string;
}

/** Shows what is pending, asks, activates, and commits if a new login works. */
export function applyChanges(firewall: Firewall, options: ApplyOptions): Promise<ApplyResult> {
  return firewall.operate(async (operation): Promise<ApplyResult> => {
    const newSettings = options.newSettings ? await loadNewSettings(operation, options.newSettings) : undefined;
    const shown = await listChanges(operation, new Standing(operation, options.actor));
    refuseErrors(shown);
    if (shown.pending.holds === "nothing") {
      return { status: "nothing-pending", text: `Nothing to apply.\n${formatChanges(shown)}` };
    }
    if (!(await options.confirm(shown, operation.signal))) {
      return { status: "declined", text: "Nothing was activated." };
    }

    options.onProgress?.("Activating.");
    const activated = await activateAsShown(operation, shown);
    try {
      const result = await commit(operation, { command: "commit" }, { onStage: options.onProgress, newSettings });
      const output = [`> activate\n${activated}`, `> commit\n${result.output}`]
        .map((part) => part.trimEnd())
        .join("\n");
      const notes = newSettings ? [`Now replace ${operation.settings.path} with ${newSettings.path}.`] : [];
      return { status: "committed", text: formatReport({ ...result, output, notes: [...result.notes, ...notes] }) };
    } finally {
      if (newSettings) operation.logOut();
    }
  }, options.signal);
}

/** Checked before anything is activated: a mistake found afterwards would cost the change. */
async function loadNewSettings({ settings, link }: Operation, path: string): Promise<Settings> {
  const loaded = await loadSettings(path);
  await link.readCredentials(loaded);
  // Without the same key, the login could prove access to another firewall, and commit there.
  const hostKeySha256 = loaded.hostKeySha256.filter((key) => settings.hostKeySha256.includes(key));
  if (hostKeySha256.length > 0) return { ...loaded, hostKeySha256 };
  const reason = `${loaded.path} pins none of this firewall's host keys, so it may name another firewall. Copy hostKeySha256 from ${settings.path}.`;
  throw new FirewallError("not sent", "bad-config", reason);
}

/** Returns the firewall's answer to `activate`. */
async function activateAsShown(operation: Operation, shown: Changes): Promise<string> {
  const { link, settings } = operation;
  const current = await listChanges(operation);
  link.keepLate(current.errors.result.lateOutput);
  refuseErrors(current);
  const moved = (): FirewallError => {
    const reason = "The pending changes are no longer the ones that were shown, so nothing was activated. Apply again.";
    return new FirewallError("not sent", "changes-moved", reason, { output: formatChanges(current) });
  };
  if (current.pending.result.output !== shown.pending.result.output) throw moved();
  try {
    const { output, lateOutput } = await activate(operation, { command: "activate" }, ({ pending }) => {
      if (pending && pending.join("\n") !== rowsOf(shown.pending.result.output).join("\n")) throw moved();
    });
    link.keepLate(lateOutput);
    return output;
  } catch (error) {
    if (isSilentActivation(error)) {
      link.keepLate([error.report.lateOutput, error.report.output].filter(Boolean).join("\n"));
      return "(no prompt came back, which is normal while the firewall reconfigures)";
    }
    const activation = link.activations.find(settings);
    if (!(error instanceof FirewallError) || error.outcome !== "outcome unknown" || !activation) throw error;
    const note = `No commit was sent. If the activation started, the firewall ${describeRollback(activation.rollbackAt)}.`;
    throw error.restated({ reason: `At activate: ${error.reason}`, note });
  }
}

function refuseErrors(changes: Changes): void {
  if (changes.errors.holds !== "objects") return;
  const reason = "The configuration has errors, so nothing was activated. Fix or reject the objects listed.";
  throw new FirewallError("not sent", "config-errors", reason, { output: formatChanges(changes) });
}
