// `health --format nagios` is a monitoring plug-in, to which our usual exit codes would mean something else.
import type { Ending } from "@pi-clavister/subcommands";
import { PLUGIN_CODES, pluginLine, UsageError } from "@pi-clavister/subcommands/front";
import { raiseExitCode } from "./exit-codes.ts";

/** It goes by the bare arguments, since wrong ones must end as a plug-in's too. */
export function isPlugin(args: string[]): boolean {
  const asksForNagios = (arg: string, at: number): boolean =>
    /^--format= *nagios *$/i.test(arg === "--format" ? `${arg}=${args[at + 1]}` : arg);
  return args.includes("health") && args.some(asksForNagios);
}

export function pluginExitCodeFor({ status }: Ending): number {
  return PLUGIN_CODES[status as keyof typeof PLUGIN_CODES] ?? PLUGIN_CODES.unknown;
}

export function failAsPlugin(error: unknown): void {
  const [problem = ""] = (error instanceof Error ? error.message : String(error)).split("\n");
  console.log(pluginLine("unknown", problem));
  console.error(error instanceof UsageError ? `error: ${error.message}` : error);
  raiseExitCode(PLUGIN_CODES.unknown);
}
