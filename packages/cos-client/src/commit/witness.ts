import { createHash, randomUUID } from "node:crypto";
import { isVolatile } from "@pi-clavister/cos-model/names";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Witness } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";
import { parseRow, requestFor } from "../reading/pending/rows.ts";

const MAX_WITNESSES = 3;
const PROPERTY_ROW = /^\s*\w+:\s|\bdisabled\b/i;

/** An activation may change some rows by itself. */
function isSteady(row: string): boolean {
  const [, property = ""] = /^\s*(\w+):/.exec(row) ?? [];
  return !isVolatile(property) && !/\sRead-only$/.test(row);
}

/** Empty if there is no such object. */
async function lookAt(transaction: Transaction, request: CommandRequest): Promise<string> {
  const lines = (await transaction.read(request))?.split("\n") ?? [];
  return lines
    .filter((line) => PROPERTY_ROW.test(line) && isSteady(line))
    .join("\n")
    .replace(/ +/g, " ");
}

/** The record is a file, and the values may be secrets. */
function digestOf(rows: string, salt: string): string | null {
  return rows ? createHash("sha256").update(salt).update(rows).digest("base64") : null;
}

/** A few of the pending objects, spread over the list. A rollback undoes all of them, so one would show it. */
export async function chooseWitnesses(
  transaction: Transaction,
  pending: string[],
  most: number = MAX_WITNESSES,
): Promise<Witness[]> {
  const indexesMayShift = pending.some((row) => row.startsWith("-"));
  const candidates = pending.flatMap((text) => {
    const row = parseRow(text);
    if (!row || (indexesMayShift && row.path.some(({ name, index }) => index && !name))) return [];
    return {
      label: text.slice(2),
      request: requestFor("show", row, indexesMayShift ? "name" : "number"),
      flag: row.flag,
    };
  });
  const stride = Math.ceil(candidates.length / most);
  const witnesses: Witness[] = [];
  for (const { label, request, flag } of candidates.filter((_, index) => index % stride === 0)) {
    const [rows, salt] = [await lookAt(transaction, request), randomUUID()];
    // A deleted object that is still shown, or another that cannot be shown, would prove nothing later.
    if ((flag === "-") !== (rows === "")) continue;
    witnesses.push({
      label,
      request,
      salt,
      digest: digestOf(rows, salt),
      showsAll: flag === "+" || !rows.includes("***"),
    });
  }
  return witnesses;
}

/** The label of the first witness that no longer holds what was activated. */
export async function findUndone(transaction: Transaction, witnesses: Witness[]): Promise<string | undefined> {
  for (const { label, request, digest, salt } of witnesses) {
    if (digestOf(await lookAt(transaction, request), salt) !== digest) return label;
  }
  return undefined;
}
