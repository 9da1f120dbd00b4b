import { createHash } from "node:crypto";
import type { Settings } from "@pi-clavister/config";
import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import {
  type Configuration,
  compareConfigurations,
  identityOf,
  lastStep,
  ModelError,
  type ObjectPath,
  type Planned,
  planScript,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { listChangeRecords, readSides } from "../history/change-records.ts";
import { type Reader, toConfiguration } from "../reading/load.ts";
import { counted } from "../shorten.ts";
import type { Blocker } from "./blockers.ts";
import { keysOfScript, resolveSecrets } from "./script-keys.ts";
import type { Wanted } from "./wanted.ts";

type Plan = (from: Configuration) => Planned;

function differ(one: Configuration, other: Configuration): boolean {
  return compareConfigurations(one, other).length > 0;
}

/** Whether running the script again on its own result would change that. */
function changesAgain(result: Configuration, plan: Plan): boolean {
  try {
    return differ(result, plan(result).after);
  } catch (error) {
    if (error instanceof ModelError) return false;
    throw error;
  }
}

/** Nothing in a configuration shows that `delete Route 2` has run, so only the record can stop a second run. */
async function findSecondRun(
  settings: Settings,
  scriptDigest: string,
  current: Configuration,
  planned: Planned,
  plan: Plan,
): Promise<Blocker[]> {
  if (!differ(current, planned.after)) return [];
  const records = (await listChangeRecords(settings)).filter(
    ({ state, hostKeys }) => state !== "withdrawn" && hostKeys.some((key) => settings.hostKeySha256.includes(key)),
  );
  const sameScript = records.find((record) => record.scriptDigest === scriptDigest);
  const placeOf = (path: ObjectPath): string => `${identityOf(path)} ${lastStep(path).index}`;
  const places = new Set(planned.deletedByNumber.map(placeOf));
  const sameDeletion = records.find(
    ({ isUndone, deletedByNumber = [] }) => !isUndone && deletedByNumber.some((path) => places.has(placeOf(path))),
  );
  const isRepeat = sameScript && (planned.isPositional || changesAgain(planned.after, plan));
  const earlier = isRepeat ? sameScript : sameDeletion;
  if (!earlier) return [];
  const { before } = await readSides(earlier);
  const isAsBefore = before && !differ(toConfiguration(earlier.name, before, { settings, warnings: [] }), current);
  return isAsBefore ? [] : [{ kind: isRepeat ? "ran-before" : "deleted-before", backup: earlier.name }];
}

/** A script's result. `settings` are those of the firewall that `current` is from, and absent for a file. */
export async function wantScript(
  reader: Reader,
  current: Configuration,
  lines: ScriptLine[],
  settings?: Settings,
): Promise<Wanted> {
  const secrets = await resolveSecrets(reader, lines);
  const resolve = (reference: string): string | undefined => secrets.values.get(reference);
  const rotated = reader.keys?.run.rotate.map((name) => `{{random:${name}}}`);
  const given = [...secrets.offers].flatMap(([reference, { offer }]) => (offer.isHere ? reference : []));
  const plan: Plan = (from) => planScript(from, lines, { alsoSecret: isSecretName, resolve, rotated, given });
  const planned = plan(current);
  const { after, absent, byBareNumber, deletedByNumber, kept } = planned;

  // With another value for a secret, it is another script.
  const text = lines
    .map(({ command }) => command)
    .join("\n")
    .replace(/\{\{(?:env|secret):.+?\}\}/g, (reference) => resolve(reference) ?? reference);
  const scriptDigest = createHash("sha256").update(text).digest("base64");
  const blockers = [
    ...secrets.blockers,
    ...(settings ? await findSecondRun(settings, scriptDigest, current, planned, plan) : []),
  ];
  if (byBareNumber.length > 0) blockers.push({ kind: "by-number", lines: byBareNumber });
  const notes: string[] = [];
  if (absent.length > 0)
    notes.push(`Nothing of that name is left for line${absent.length > 1 ? "s" : ""} ${absent.join(", ")}.`);
  if (kept.length > 0)
    notes.push(`Kept ${counted(kept.length, "existing key")}, since add replaces none. To replace one, use set.`);
  return {
    configuration: after,
    entry: { purpose: "deploy", scriptDigest, deletedByNumber },
    notes,
    blockers,
    keys: keysOfScript(secrets, planned),
  };
}
