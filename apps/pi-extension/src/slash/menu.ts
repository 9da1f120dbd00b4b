import type { Menu } from "@pi-clavister/subcommands/front";

export const MENU: Menu = { starter: "person", prefix: "/clavister " };
export const ENTRY_TYPE = "clavister";

export interface Shown {
  text: string;
  failed: boolean;
}

export interface ShownEntry extends Shown {
  title: string;
  /** Its long lines may be laid out anew, which a script or the firewall's own text may not. */
  folds?: boolean;
}
