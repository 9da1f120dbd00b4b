import { createHash } from "node:crypto";
import type { Environment } from "@pi-clavister/config";
import {
  afterSteps,
  type Configuration,
  compareConfigurations,
  hasWithheldSecret,
  labelOf,
  planScript,
  type Step,
  scriptOf,
  stepsBetween,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { findCommitted } from "../backups/history.ts";
import type { Snapshot } from "../backups/store.ts";
import { Fault } from "../fault.ts";
import { loadStored, type Place, toConfiguration } from "../model/load.ts";
import { peekReference } from "../references.ts";
import { counted } from "../shorten.ts";
import type { Transaction } from "../transaction.ts";
import type { ScriptLine } from "../workflows/script.ts";
import { type Effects, type ExpectedFlow, effectsOf } from "./plan.ts";

/** Where a deploy or a rollback wants to take the firewall. */
export interface Proposal {
  target: Configuration;
  notes: string[];
  /** What cannot be restored, beyond what comparing the two shows. */
  obstacles?: string[];
  scriptDigest?: string;
}

export interface Plan extends Effects {
  /** What would be sent, with placeholders for secrets. */
  commands: string[];
  /** What the CLI cannot rebuild. The rest of the plan would go ahead without it. */
  cannotRebuild: string[];
  notes: string[];
}

function holds(current: Configuration, snapshot: Snapshot | undefined, place: Place): boolean {
  return !!snapshot && compareConfigurations(toConfiguration("a backup", snapshot, place), current).length === 0;
}

/** A script's result. A script that has been deployed here before is not carried out a second time. */
export async function proposeScript(
  place: Place,
  current: Configuration,
  lines: ScriptLine[],
  env: Environment,
): Promise<Proposal> {
  const scriptDigest = createHash("sha256")
    .update(lines.map(({ command }) => command).join("\n"))
    .digest("base64");
  const earlier =
    place.settings && (await findCommitted(place.settings, (outcome) => outcome.scriptDigest === scriptDigest));
  const ranBefore =
    earlier !== undefined && (holds(current, earlier.after, place) || !holds(current, earlier.before, place));
  const resolve = (reference: string): string | undefined => peekReference(reference, env);
  const { after, absent, isPositional, keptSecrets } = planScript(current, lines, {
    alsoSecret: isSecretName,
    resolve,
    ranBefore,
  });
  if (ranBefore && isPositional) {
    if (holds(current, earlier.after, place))
      return { target: current, notes: [`This script was deployed at ${earlier.name}.`] };
    const reason = `This script was deployed at ${earlier.name}, and it deletes or moves by number, so now it would hit other objects. Name them instead.`;
    throw new Fault("not sent", "plan-refused", reason);
  }
  const notes = [
    ...(absent.length > 0 ? [`What line ${absent.join(", ")} deletes is not there.`] : []),
    ...(keptSecrets > 0
      ? [`Kept ${counted(keptSecrets, "existing key")}. To replace one, use set with a new {{random:NAME}}.`]
      : []),
  ];
  return { target: after, notes, scriptDigest };
}

function deviceName({ root }: Configuration): string {
  return String(root.children.find(({ type }) => type === "Device")?.properties.Name ?? "");
}

/** The way back to a named backup. */
export async function proposeBackup(
  transaction: Transaction,
  current: Configuration,
  reference: string,
): Promise<Proposal> {
  const { name, snapshot, isForeign } = await loadStored({ settings: transaction.settings, warnings: [] }, reference);
  const target = toConfiguration(name, snapshot, transaction, current.source === "script" ? "script" : undefined);
  if (isForeign ?? deviceName(target) !== deviceName(current)) {
    throw new Fault("not sent", "plan-refused", `${name} is a backup of another device. Name one of this firewall's.`);
  }
  if (target.source !== current.source) {
    throw new Fault(
      "not sent",
      "plan-refused",
      `${name} is a script, which may leave out objects. Name a backup that has a config.bak.`,
    );
  }
  const masked = hasWithheldSecret(target.root)
    ? ["The backup masks its secrets, so those of existing objects stay as they are."]
    : [];
  return { target, notes: [`Back to ${name}.`, ...masked] };
}

/** The way back from the last deploy or apply, if nothing has changed since. */
export async function proposeUndo(transaction: Transaction, current: Configuration): Promise<Proposal> {
  const last = await findCommitted(transaction.settings, ({ purpose }) => purpose !== "rollback");
  if (!last)
    throw new Fault(
      "not sent",
      "no-backup",
      "No deploy or apply from this computer has changed this firewall. Name a backup.",
    );
  if (!last.before) {
    throw new Fault(
      "not sent",
      "no-backup",
      `The apply of ${last.name} could not save the configuration from before it. Name a backup.`,
    );
  }
  const target = toConfiguration(last.name, last.before, transaction);
  const since = last.after && compareConfigurations(toConfiguration(last.name, last.after, transaction), current);
  if (since?.length !== 0 && !holds(current, last.before, transaction)) {
    const what = since
      ? `has changed since the ${last.purpose} (${since.slice(0, 5).map(labelOf).join(", ")})`
      : `was not read after the ${last.purpose}`;
    throw new Fault(
      "not sent",
      "changes-moved",
      `The configuration ${what}. To go back all the same, name the backup: ${last.name}`,
    );
  }
  // Where the files mask secrets, a changed one looks the same on both sides.
  const isMasked = since?.length === 0 && hasWithheldSecret(target.root);
  const obstacles = isMasked
    ? last.secretsChanged.map((secret) => `${secret} is masked in the backup, so it cannot be restored`)
    : [];
  return { target, notes: [`Undoes the ${last.purpose} of ${last.name}.`], obstacles };
}

/** What a proposal comes to. The plan is computed from the steps, so it promises only what they do. */
export function toPlan(
  current: Configuration,
  proposal: Proposal,
  username: string,
  expect?: ExpectedFlow[],
): { plan: Plan; steps: Step[] } {
  const { steps, obstacles } = stepsBetween(current, proposal.target);
  const texts = (minor: boolean): string[] => obstacles.filter((each) => each.minor === minor).map(({ text }) => text);
  const plan: Plan = {
    ...effectsOf(current, afterSteps(current, steps, isSecretName), username, expect),
    commands: scriptOf(steps, ({ shown }) => shown),
    cannotRebuild: [...texts(false), ...(proposal.obstacles ?? [])],
    notes: [...proposal.notes, ...texts(true)],
  };
  return { plan, steps };
}
