import type { Menu } from "@pi-clavister/subcommands/front";

export const MENU: Menu = { starter: "person", prefix: "/clavister " };
export const ENTRY_TYPE = "clavister";

export interface ShownEntry {
  title: string;
  text: string;
  failed: boolean;
}
