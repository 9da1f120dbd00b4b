import { readProperties } from "@pi-clavister/cos-cli-framing/syntax";
import { type Configuration, withPending } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { isSecretName } from "@pi-clavister/redaction";
import type { Transaction } from "../../connection/transaction.ts";
import { type PendingRow, parseRow, requestFor } from "./rows.ts";

type Properties = [name: string, value: string][];

/** Nobody knows whether a deleted object keeps its number, and one without a name cannot be looked up to find out. */
function hasAmbiguousNumbers(rows: PendingRow[]): boolean {
  return [...Map.groupBy(rows, ({ type, parents }) => JSON.stringify([type, parents])).values()].some((list) => {
    const unnamed = list.filter(({ flag, identifier }) => flag === "-" && identifier.index && !identifier.name);
    const last = Math.max(0, ...unnamed.map(({ identifier }) => identifier.index ?? 0));
    return (
      last > 0 && list.some(({ flag, identifier: { index = 0 } }) => flag !== "-" && (flag !== "+" || index <= last))
    );
  });
}

async function show(transaction: Transaction, request: CommandRequest): Promise<Properties | undefined> {
  const listed = readProperties((await transaction.read(request)) ?? "").filter(
    ({ remarks }) => remarks !== "Read-only",
  );
  return listed.length > 0 ? listed.map(({ name, value }) => [name, value]) : undefined;
}

/** What `show` lists for an untouched object of the row's type, beyond what the file holds, is this firmware's defaults. */
async function learnDefaults(
  transaction: Transaction,
  { root }: Configuration,
  row: PendingRow,
  rows: PendingRow[],
): Promise<Map<string, string> | undefined> {
  const touched = new Set(rows.map(({ identifier }) => identifier.name));
  const sameType = root.children.filter(({ type }) => type === row.type);
  for (const [name, [example, namesake]] of Map.groupBy(sameType, ({ properties }) => properties.Name)) {
    const exampleRow = typeof name === "string" && !touched.has(name) && parseRow(`* ${row.type} ${name}`);
    if (!example || namesake || !exampleRow || exampleRow.identifier.name !== name) continue;
    const parents = row.parents.filter((parent) => parent.type === "IPRuleSet" && parent.name === "main");
    const listed = await show(transaction, requestFor("show", { ...exampleRow, parents }, "name"));
    return listed && new Map(listed.filter(([property]) => !(property in example.properties)));
  }
  return undefined;
}

/** The pending configuration, from a `show` of each of the `rows`, which are some or all of the pending list. */
export async function byShowing(
  transaction: Transaction,
  committed: Configuration,
  rows: PendingRow[],
  wholeList: PendingRow[] = rows,
): Promise<Configuration | undefined> {
  if (hasAmbiguousNumbers(rows)) return undefined;
  const defaults = new Map<string, Map<string, string> | undefined>();
  const objects: PendingRow[] = [];
  for (const row of rows) {
    const { flag, type, identifier } = row;
    if (flag === "-") {
      const mayKeepNumber = identifier.index && identifier.name;
      objects.push({
        ...row,
        properties: mayKeepNumber ? await show(transaction, requestFor("show", row, "name")) : undefined,
      });
      continue;
    }
    if (!defaults.has(type)) defaults.set(type, await learnDefaults(transaction, committed, row, wholeList));
    const properties = await show(transaction, requestFor("show", row, "number"));
    objects.push({ ...row, properties, defaults: defaults.get(type) });
  }
  return withPending(committed, objects, isSecretName);
}
