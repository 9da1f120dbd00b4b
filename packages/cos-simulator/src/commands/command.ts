import type { Cli } from "../cli.ts";
import { type Arguments, Refusal } from "../command-line.ts";

export const OBJECT = "[<Category>] <Type> [<Identifier>]";

export interface Reply {
  lines: string[];
  failed?: boolean;
  /** Paged on every firmware. */
  help?: boolean;
  /** Some firmware prints this after the prompt. */
  asynchronous?: boolean;
  /** Holds back the prompt. */
  busyUntil?: Promise<void>;
  /** What closes in place of a prompt. */
  ends?: "session" | "connections";
}

export interface Command {
  summary: string;
  /** The syntax after the command's name. Only the options in it are accepted, and words only if it starts with one. */
  usage?: string;
  /** More text for `help`. */
  details?: string;
  /** Denied to auditors: always, or with some options. */
  writes?: true | ((options: Arguments["options"]) => boolean);
  run(cli: Cli, args: Arguments): string[] | Reply;
}

export function refusalReply({ firewall }: Cli, message: string): Reply {
  const prefixed = firewall.quirks.errors === "prefixed";
  return { lines: [prefixed ? `Error: ${message}.` : `Nothing came of that (${message}).`], failed: true };
}

export function numberOption(options: Arguments["options"], name: string, fallback: number, most: number): number {
  const value = Number(options.get(name) ?? fallback);
  if (!Number.isInteger(value) || value < 1 || value > most) throw new Refusal(`Invalid -${name}: use 1 to ${most}`);
  return value;
}

/** A header, a dashed rule and aligned rows. */
export function table(header: string[], rows: string[][]): string[] {
  const widths = header.map((title, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), title.length),
  );
  const format = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map((row) => format(row).trimEnd());
}
