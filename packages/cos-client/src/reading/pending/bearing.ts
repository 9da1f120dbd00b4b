import { type Change, isKnownType, kindOf, lastStep, roleOf } from "@pi-clavister/cos-model";
import { parseRow, unexplainedRows } from "./rows.ts";

/** False where no value of such an object decides whether a packet passes, or where it goes. */
export function mayBearOnTraffic(type: string): boolean {
  return kindOf(type) !== "psk" && roleOf(type) !== "setup" && roleOf(type) !== "note";
}

/** Whether we cannot say what such an object does to traffic. */
export function hasUnknownBearing(type: string): boolean {
  return !isKnownType(type) && mayBearOnTraffic(type);
}

/** The rows that none of the changes explains, and that could hide a change of traffic. */
export function rowsThatMayHideTraffic(rows: string[], changes: Change[]): string[] {
  return unexplainedRows(rows, changes).filter((text) => {
    const row = parseRow(text);
    return !row || mayBearOnTraffic(lastStep(row.path).type);
  });
}
