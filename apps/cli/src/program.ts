import { createRequire } from "node:module";
import { type Menu, parseArguments, UsageError } from "@pi-clavister/subcommands/front";
import { EXIT, EXIT_CODE_HELP, raiseExitCode } from "./exit-codes.ts";

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };

const MENU: Menu = {
  starter: "cli",
  prefix: "clavister ",
  options: {
    config: { value: "path", help: "the default firewall's settings file (else CLAVISTER_CONFIG, else Pi's)" },
    json: { help: "print one JSON object for each firewall, each on one line" },
  },
};

export async function runProgram(args: string[], signal: AbortSignal): Promise<void> {
  if (args[0] === "--version") return console.log(version);
  try {
    const parsed = parseArguments(MENU, args);
    if (!("help" in parsed)) return await (await import("./shell-host.ts")).runInShell(parsed, version, signal);
    if (args.length === 0) throw new UsageError(`Give a subcommand.\n${parsed.help}`);
    console.log(`${parsed.help}\n${EXIT_CODE_HELP}`);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`error: ${error.message}`);
    raiseExitCode(EXIT.usage);
  }
}
