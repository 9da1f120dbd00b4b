import { visible } from "@pi-clavister/pi-kit/dialogs";

/** Lines that cannot drive a terminal. */
export function printable(text: string): string {
  return text.replaceAll("\t", "  ").split("\n").map(visible).join("\n");
}
