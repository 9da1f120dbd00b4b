import { fold } from "@pi-clavister/subcommands/front";

/** Folded for a terminal. A pipe or a file gets each line whole. */
export function fit(text: string, { isTTY, columns }: NodeJS.WriteStream): string {
  return isTTY && columns > 0 ? fold(text, columns) : text;
}
