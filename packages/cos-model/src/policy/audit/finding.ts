import { locate } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import type { Finding, FindingKind } from "../types.ts";
import { sentence } from "../words.ts";

export function finding(kind: FindingKind, entry: Entry, clause: string, by?: readonly Entry[]): Finding {
  return { kind, ...locate(entry), detail: sentence(clause), ...(by && { by: by.map(({ name }) => name) }) };
}
