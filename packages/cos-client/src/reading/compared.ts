import type { Change, SaveStamps } from "@pi-clavister/cos-model";

export interface Compared {
  /** The two that were compared. */
  from: string;
  to: string;
  source: "xml" | "script";
  changes: Change[];
  /** Who saved each side, and when, where the file says so. */
  saved: { from: SaveStamps; to: SaveStamps };
  warnings: string[];
}
