import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { apply, backup, changes, diff, doctor, run } from "./actions.ts";
import { EXIT_CODE_HELP } from "./exit-codes.ts";
import { readScript } from "./script-input.ts";
import { onTargets, type TargetOptions } from "./targets.ts";

interface RunFlags extends TargetOptions {
  file?: string;
  context?: string;
  timeoutMs?: number;
}

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };

function parseMilliseconds(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of milliseconds, such as 60000.");
}

/** An unset shell variable or a repeated option must not send a command somewhere else. */
function parseChoice(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give this option once.");
  if (!text.trim()) throw new InvalidArgumentError("It is empty.");
  return text;
}

/** There are no short options, so that a firewall's own `-force` or `-changes` is never taken for one. */
export function createProgram(signal: AbortSignal): Command {
  const program = new Command("clavister")
    .description("Run commands and workflows on Clavister cOS Core firewalls. It shares its settings with Pi.")
    .version(version, "--version")
    .addHelpText("afterAll", EXIT_CODE_HELP)
    .exitOverride();

  const subcommand = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option("--config <path>", "the default firewall's settings file (else CLAVISTER_CONFIG, else Pi's)", parseChoice)
      .option("--firewall <name>", "a firewall in clavister.d", parseChoice)
      .option("--json", "print one JSON object for each firewall, each on one line");
  const fleetWide = (name: string, description: string): Command =>
    subcommand(name, description).addOption(new Option("--all", "every firewall, 32 at a time").conflicts("firewall"));

  fleetWide("run", "run commands in order, and stop at the first failure")
    .argument("[command...]", 'each in quotes, such as "show -changes"')
    .option("--file <path>", "a script with one command on each line; - reads standard input", parseChoice)
    .option("--context <context>", 'where to start, such as "IPRuleSet main"', parseChoice)
    .option("--timeout-ms <ms>", "for each command", parseMilliseconds)
    .showHelpAfterError('Put each command in quotes: clavister run "show -changes"')
    .action(async (commands: string[], flags: RunFlags, self: Command) => {
      const lines = await readScript(commands, flags.file, signal).catch((error: Error) =>
        self.showHelpAfterError(false).error(`error: ${error.message}`),
      );
      await onTargets(flags, run(lines, { context: flags.context, timeoutMs: flags.timeoutMs, signal }));
    });

  fleetWide("changes", "show pending changes and configuration errors").action((flags: TargetOptions) =>
    onTargets(flags, changes(signal)),
  );

  subcommand("apply", "activate, and commit only if a new login works")
    .option("--yes", "do not ask")
    .option("--new-settings <file>", "prove access with these settings: a new port, address or password", parseChoice)
    .action((flags: TargetOptions & { yes?: boolean; newSettings?: string }, self: Command) => {
      if (!flags.yes && !process.stdin.isTTY)
        self.error("error: apply asks first, and there is no terminal. Add --yes.");
      return onTargets(flags, apply(flags.yes === true, flags.newSettings, signal));
    });

  fleetWide("backup", "save config.bak and a readable script").action((flags: TargetOptions) =>
    onTargets(flags, backup(signal)),
  );

  fleetWide("diff", "compare the firewall with its last backup, or two backups")
    .argument("[from]", "a backup's name or path (default: the last backup)")
    .argument("[to]", "another backup (default: the firewall)")
    .action((from: string | undefined, to: string | undefined, flags: TargetOptions, self: Command) => {
      if (flags.all && from) self.error("error: a backup belongs to one firewall. Use --firewall instead of --all.");
      return onTargets(flags, diff({ from, to, signal }));
    });

  fleetWide("doctor", "check the device with read-only commands").action((flags: TargetOptions) =>
    onTargets(flags, doctor(version, signal)),
  );

  return program;
}
