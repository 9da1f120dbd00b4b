import { readProperties } from "@pi-clavister/cos-cli-framing/syntax";
import { type Configuration, lastStep, type PendingObject, withPending } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { isSecretName } from "@pi-clavister/redaction";
import type { Transaction } from "../../connection/transaction.ts";
import { noteSecretsAmong } from "../../safety/configured-secrets.ts";
import { notePskNames } from "../../safety/secrets.ts";
import { traceOrigins } from "./origins.ts";
import { type PendingRow, parseRow, requestFor } from "./rows.ts";

type Properties = [name: string, value: string][];

/** Nobody knows whether a deleted object keeps its number, and one without a name cannot be looked up to find out. */
function hasAmbiguousNumbers(rows: PendingRow[]): boolean {
  const lists = Map.groupBy(rows, ({ path }) => JSON.stringify([lastStep(path).type, path.slice(0, -1)]));
  return [...lists.values()].some((list) => {
    const steps = list.map(({ flag, path }) => ({ flag, index: 0, ...lastStep(path) }));
    const last = Math.max(0, ...steps.filter(({ flag, name }) => flag === "-" && !name).map(({ index }) => index));
    return last > 0 && steps.some(({ flag, index }) => flag !== "-" && (flag !== "+" || index <= last));
  });
}

export async function show(transaction: Transaction, request: CommandRequest): Promise<Properties | undefined> {
  const listed = readProperties((await transaction.read(request)) ?? "").filter(
    ({ remarks }) => remarks !== "Read-only",
  );
  noteSecretsAmong((visit) => {
    for (const { name, value } of listed) visit(name, value);
  });
  return listed.length > 0 ? listed.map(({ name, value }) => [name, value]) : undefined;
}

/** What `show` lists for an untouched object of the row's type, beyond what the file holds, is this firmware's defaults. */
async function learnDefaults(
  transaction: Transaction,
  { root }: Configuration,
  row: PendingRow,
  rows: PendingObject[],
): Promise<Map<string, string> | undefined> {
  const touched = new Set(rows.map(({ path }) => lastStep(path).name));
  const { type } = lastStep(row.path);
  const sameType = root.children.filter((object) => object.type === type);
  for (const [name, [example, namesake]] of Map.groupBy(sameType, ({ properties }) => properties.Name)) {
    const exampleRow = typeof name === "string" && !touched.has(name) && parseRow(`* ${type} ${name}`);
    if (!example || namesake || !exampleRow || lastStep(exampleRow.path).name !== name) continue;
    const listed = await show(transaction, requestFor("show", { ...exampleRow, isInMain: row.isInMain }, "name"));
    return listed && new Map(listed.filter(([property]) => !(property in example.properties)));
  }
  return undefined;
}

/** No value is written like this, so a property with this default is always taken. */
const UNKNOWN_DEFAULT = "\n";

interface ShowingOptions {
  /** The pending list, if the rows are only some of it. */
  wholeList?: PendingObject[];
  /** Objects that are gone too. */
  deleted?: PendingObject[];
  /** Also takes the values that may only be defaults, so that no edit can hide among them. */
  inFull?: boolean;
  /** Lays each row over what has its number, to find out whether a file holds the edits already. */
  inPlace?: boolean;
}

/** The pending configuration, from a `show` of each of the `rows`. */
export async function byShowing(
  transaction: Transaction,
  committed: Configuration,
  rows: PendingRow[],
  { wholeList = rows, deleted = [], inFull = false, inPlace = false }: ShowingOptions,
): Promise<Configuration | undefined> {
  if (hasAmbiguousNumbers(rows)) return undefined;
  notePskNames(
    wholeList.map(({ path }) => lastStep(path)).flatMap(({ type, name }) => (type === "PSK" && name ? name : [])),
  );
  const defaults = new Map<string, Map<string, string> | undefined>();
  const objects: (PendingObject & { isInMain?: boolean })[] = [...deleted];
  for (const row of rows) {
    const { type, name, index } = lastStep(row.path);
    if (row.flag === "-") {
      const mayKeepNumber = index && name;
      objects.push({
        ...row,
        properties: mayKeepNumber ? await show(transaction, requestFor("show", row, "name")) : undefined,
      });
      continue;
    }
    if (!defaults.has(type)) defaults.set(type, await learnDefaults(transaction, committed, row, wholeList));
    const properties = await show(transaction, requestFor("show", row, "number"));
    const learnt = defaults.get(type);
    const unknown = inFull ? properties?.map(([property]) => [property, UNKNOWN_DEFAULT] as const) : undefined;
    objects.push({ ...row, properties, defaults: unknown ? new Map([...unknown, ...(learnt ?? [])]) : learnt });
  }
  const isPlaced =
    inPlace ||
    (await traceOrigins(committed, objects, ({ isInMain = false }, path) =>
      show(transaction, requestFor("show", { path, isInMain }, "number")),
    ));
  return isPlaced ? withPending(committed, objects, isSecretName) : undefined;
}
