import { type Entry, placeOf } from "../model/catalogue.ts";
import type { Finding, FindingKind } from "../types.ts";
import { sentence } from "../words.ts";

export function finding(kind: FindingKind, entry: Entry, clause: string, by?: readonly Entry[]): Finding {
  return { kind, ...placeOf(entry), detail: sentence(clause), ...(by && { by: by.map(({ name }) => name) }) };
}
