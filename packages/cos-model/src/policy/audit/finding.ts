import { locate } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { sentence } from "../words.ts";
import { type Finding, type FindingKind, KINDS } from "./kinds.ts";

export function finding(kind: FindingKind, entry: Entry, clause: string, by?: readonly Entry[]): Finding {
  const [severity, fix] = KINDS[kind];
  return {
    kind,
    severity,
    ...locate(entry),
    detail: sentence(clause),
    fix,
    ...(by && { by: by.map(({ name }) => name) }),
  };
}
