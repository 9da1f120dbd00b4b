import { createHash } from "node:crypto";
import type { Environment } from "@pi-clavister/config";
import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import {
  type Change,
  type Configuration,
  compareConfigurations,
  hasWithheldSecret,
  planScript,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { type Committed, findCommitted } from "../history/change-records.ts";
import { isSameSave, type Reader, toConfiguration } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import { peekReference } from "../safety/references.ts";
import { counted } from "../shorten.ts";
import type { Proposal } from "./proposal.ts";

/** An object is named by its type and then a number. */
const BY_NUMBER = /^(?:set|delete|cc)\s+(?:[a-z]\w*\s+){1,2}\d+(?:\s|$)/im;

/** Whether a later change may have undone a part of the script. A move can, since order decides. */
function mayConcern({ kind, type, name, properties }: Change, script: string): boolean {
  const oldName = properties.find((property) => property.name === "Name")?.from;
  return kind === "moved" || [name ?? type, oldName].some((word) => word && script.includes(word.toLowerCase()));
}

/** What an earlier run left, and what has changed since. */
interface Aftermath {
  left: Configuration;
  since: Change[];
}

function readAftermath({ name, after }: Committed, current: Configuration, reader: Reader): Aftermath | undefined {
  const left = after && toConfiguration(name, after, reader);
  return left && { left, since: compareConfigurations(left, current) };
}

/** Whether what an earlier run left is known to be there still. */
function stillHolds(earlier: Committed, { left, since }: Aftermath, current: Configuration, script: string): boolean {
  if (!earlier.verified) return false;
  if (since.length > 0 && BY_NUMBER.test(script)) return false;
  // A masked secret shows no change, so only the save stamps can tell that nobody has set it since.
  if (earlier.secretsChanged.length > 0 && hasWithheldSecret(current.root) && !isSameSave(left, current)) return false;
  const text = script.toLowerCase();
  return !since.some((change) => mayConcern(change, text));
}

/** A script's result. A script that has been deployed here before is not carried out a second time. */
export async function proposeScript(
  reader: Reader,
  current: Configuration,
  lines: ScriptLine[],
  env: Environment,
): Promise<Proposal> {
  const resolve = (reference: string): string | undefined => peekReference(reference, env);
  const script = lines.map(({ command }) => command).join("\n");
  // With another value for a secret, it is another script.
  const resolved = script.replace(/\{\{(?:env|secret):.+?\}\}/g, (text) => resolve(text) ?? text);
  const scriptDigest = createHash("sha256").update(resolved).digest("base64");
  const earlier =
    reader.settings && (await findCommitted(reader.settings, (outcome) => outcome.scriptDigest === scriptDigest));
  const aftermath = earlier && readAftermath(earlier, current, reader);
  if (earlier && aftermath && stillHolds(earlier, aftermath, current, script))
    return {
      target: current,
      notes: [`This script was deployed at ${earlier.name}, and its objects are as it left them.`],
    };
  const isUndone = ({ name, before }: Committed): boolean =>
    !!before && compareConfigurations(toConfiguration(name, before, reader), current).length === 0;
  const ranBefore = earlier !== undefined && (aftermath?.since.length === 0 || !isUndone(earlier));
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
