import { createHash } from "node:crypto";
import type { Environment } from "@pi-clavister/config";
import {
  afterSteps,
  type Configuration,
  compareConfigurations,
  hasWithheldSecret,
  labelOf,
  planScript,
  repeatedSecretsHider,
  Secret,
  type Step,
  sameValue,
  scriptOf,
  stepsBetween,
  type Value,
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
  undoes?: Plan["undoes"];
}

export interface Plan extends Effects {
  /** What would be sent, with placeholders for secrets. */
  commands: string[];
  /** What the CLI cannot rebuild. The rest of the plan would go ahead without it. */
  cannotRebuild: string[];
  notes: string[];
  /** The change that a rollback without a backup's name undoes. Firewalls that got the same script share its `rollout`. */
  undoes?: { backup: string; rollout: string };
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
  const resolve = (reference: string): string | undefined => peekReference(reference, env);
  // With another value for a secret, it is another script.
  const texts = lines.map(({ command }) =>
    command.replace(/\{\{(?:env|secret):.+?\}\}/g, (text) => resolve(text) ?? text),
  );
  const scriptDigest = createHash("sha256").update(texts.join("\n")).digest("base64");
  const earlier =
    place.settings && (await findCommitted(place.settings, (outcome) => outcome.scriptDigest === scriptDigest));
  const isAsLeft = holds(current, earlier?.after, place);
  if (isAsLeft && earlier?.verified)
    return { target: current, notes: [`This script was deployed at ${earlier.name}.`] };
  const ranBefore = earlier !== undefined && (isAsLeft || !holds(current, earlier.before, place));
  const { after, absent, isPositional, keptSecrets } = planScript(current, lines, {
    alsoSecret: isSecretName,
    resolve,
    ranBefore,
  });
  if (ranBefore && isPositional) {
    const reason = `This script was deployed at ${earlier.name}, and it names objects by number, so now it could hit others. Use their names.`;
    throw new Fault("not sent", "plan-refused", reason);
  }
  const notes = [
    ...(absent.length > 0
      ? [`Nothing is there to delete for line${absent.length > 1 ? "s" : ""} ${absent.join(", ")}.`]
      : []),
    ...(keptSecrets > 0
      ? [`Kept ${counted(keptSecrets, "existing key")}. To replace one, use set with a new {{random:NAME}}.`]
      : []),
  ];
  return { target: after, notes, scriptDigest };
}

/** For a file without a label. A fleet may share one device name, but not its host keys. */
function isAnotherDevice(backup: Configuration, current: Configuration): boolean {
  const valuesOf = ({ root }: Configuration, type: string, property: string): Value[] =>
    root.children.flatMap((object) => (object.type === type && object.properties[property]) || []);
  if (valuesOf(backup, "Device", "Name").join() !== valuesOf(current, "Device", "Name").join()) return true;
  const [old = [], now = []] = [backup, current].map((each) =>
    valuesOf(each, "SSHHostKey", "Key").filter((key) => key instanceof Secret && !key.isWithheld),
  );
  return old.length > 0 && now.length > 0 && !old.some((key) => now.some((other) => sameValue(key, other)));
}

/** The way back to a named backup. */
export async function proposeBackup(
  transaction: Transaction,
  current: Configuration,
  reference: string,
): Promise<Proposal> {
  const { name, snapshot, isForeign } = await loadStored({ settings: transaction.settings, warnings: [] }, reference);
  const target = toConfiguration(name, snapshot, transaction, current.source === "script" ? "script" : undefined);
  if (isForeign ?? isAnotherDevice(target, current)) {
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
  const what = `the ${last.purpose} of ${last.name}`;
  const isUndone = since?.length !== 0;
  // The digest covers the script's secrets, so only a part of it leaves the backup's folder.
  const undoes = { backup: last.name, rollout: last.scriptDigest?.slice(0, 4) ?? last.purpose };
  return {
    target,
    notes: [isUndone ? `The last change, ${what}, is undone already.` : `Undoes ${what}.`],
    obstacles,
    undoes,
  };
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
  const hide = repeatedSecretsHider(current, proposal.target);
  const plan: Plan = {
    ...effectsOf(current, afterSteps(current, steps, isSecretName), username, expect),
    commands: scriptOf(steps, ({ shown }) => hide(shown)),
    cannotRebuild: [...texts(false), ...(proposal.obstacles ?? [])],
    notes: [...proposal.notes, ...texts(true)],
    undoes: proposal.undoes,
  };
  return { plan, steps };
}
