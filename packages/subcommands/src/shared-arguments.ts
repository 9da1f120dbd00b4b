// The groups of options, and the operands, that several subcommands share.
import type { OptionUses } from "./definition.ts";

export const SOURCE: OptionUses = { from: true, full: true };
export const LOG: OptionUses = { log: true, host: true };
export const COMMITTING: OptionUses = {
  yes: true,
  message: true,
  expect: true,
  check: true,
  "without-peer": true,
  ...LOG,
  full: true,
};

export const BACKUP: RegExp = /^@|^\d{4}-\d\d-\d\dT|[/\\]|\.(?:bak|sgs|xml)$/i;
export const TRAFFIC = ["places", "places", "services"] as const;
