// The defaults that an undo must write, where the schema lacks them or has them from no sure source.
import {
  type Configuration,
  type Defaults,
  findOmission,
  isRuleEntry,
  lastStep,
  type Omission,
  objectFromShown,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import type { Transaction } from "../connection/transaction.ts";
import { type KeptDefaults, listChangeRecords } from "../history/change-records.ts";
import { requestFor } from "../reading/pending/rows.ts";
import { show } from "../reading/pending/shown.ts";

const FORMAT_VERSION = 1;

const keyOf = ({ path, property }: Omission): string => `${lastStep(path).type}.${property}`;

/** Shows the objects, which must hold no pending edits. One answers for all of its type. */
export async function readDefaults(
  transaction: Transaction,
  { rulesAt }: Configuration,
  omissions: Omission[],
): Promise<Defaults> {
  const defaults = new Map<string, string>();
  const firsts = [...Map.groupBy(omissions, keyOf).values()].flatMap((alike) => alike.slice(0, 1));
  for (const ofOneObject of Map.groupBy(firsts, ({ path }) => JSON.stringify(path)).values()) {
    const { path } = ofOneObject[0] as Omission;
    const isInMain = rulesAt === "rule-set" && isRuleEntry(path[0]?.type ?? "");
    const shown = (await show(transaction, requestFor("show", { path, isInMain }, "number"))) ?? [];
    const { properties } = objectFromShown(lastStep(path).type, shown, isSecretName);
    for (const omission of ofOneObject) {
      const value = properties[omission.property] ?? "";
      if (typeof value === "string" && shown.some(([name]) => name === omission.property))
        defaults.set(keyOf(omission), value);
    }
  }
  return defaults;
}

export function toKept({ schemaVersion }: Configuration, defaults: Defaults): KeptDefaults | undefined {
  if (defaults.size === 0) return undefined;
  return { version: FORMAT_VERSION, schemaVersion, values: Object.fromEntries(defaults) };
}

/** For properties that are set now: what earlier changes kept, or else what another object of the type shows. */
export async function recallDefaults(
  transaction: Transaction,
  current: Configuration,
  wanted: Omission[],
): Promise<Defaults> {
  const records = await listChangeRecords(transaction.settings);
  const kept = new Map(
    records.toReversed().flatMap(({ defaults }) => {
      const applies = defaults?.version === FORMAT_VERSION && defaults.schemaVersion === current.schemaVersion;
      return applies ? Object.entries(defaults.values) : [];
    }),
  );
  const examples = [...new Map(wanted.map((each) => [keyOf(each), each]))].flatMap(([key, { path, property }]) =>
    kept.has(key) ? [] : (findOmission(current, lastStep(path).type, property) ?? []),
  );
  return new Map([...kept, ...(await readDefaults(transaction, current, examples))]);
}
