import { createRequire } from "node:module";
import {
  type Invocation,
  type Menu,
  offered,
  optionsOf,
  PLUGIN_CODES,
  parseArguments,
  UsageError,
} from "@pi-clavister/subcommands/front";
import { EXIT, EXIT_CODE_HELP, raiseExitCode } from "./exit-codes.ts";
import { fit } from "./fit.ts";
import { failAsPlugin, isPlugin } from "./plugin.ts";

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };

const MENU: Menu = {
  starter: "cli",
  prefix: "clavister ",
  options: {
    config: { value: "path", help: "the default firewall's settings file (else CLAVISTER_CONFIG, else Pi's)" },
    json: { help: "print one JSON object for each firewall, each on one line" },
  },
};

/** These go through the most garbage. Collecting it sooner would cost the others up to a third of their speed. */
const SPARING_MEMORY = new Set(["apply", "run", "usage"]);

/** Some npm shims drop the `--`. npm then keeps our options as its own settings, and the command would run without them. */
function refuseSwallowedOptions({ name, options }: Invocation): void {
  const subcommand = offered(MENU).get(name);
  if (!subcommand) return;
  for (const option of optionsOf(subcommand, MENU).keys()) {
    const isSet = process.env[`npm_config_${option.replaceAll("-", "_")}`] !== undefined;
    // Under npx and other scripts, --yes and --json may really be npm's own.
    const mayBeNpms = ["yes", "json"].includes(option) && process.env.npm_lifecycle_event !== "clavister";
    if (!isSet || mayBeNpms || option in options) continue;
    throw new UsageError(
      `npm took --${option} for itself, so nothing was run. Put the -- in quotes: npm run -s clavister '--' ${name} …`,
    );
  }
}

export async function runProgram(args: string[], signal: AbortSignal): Promise<void> {
  // To a monitor, 0 would say that the firewalls are well.
  const inform = (text: string): void => {
    console.log(fit(text, process.stdout));
    if (isPlugin(args)) raiseExitCode(PLUGIN_CODES.unknown);
  };
  if (args.includes("--version")) return inform(version);
  try {
    const parsed = parseArguments(MENU, args);
    if (!("help" in parsed)) {
      refuseSwallowedOptions(parsed);
      if (SPARING_MEMORY.has(parsed.name)) (await import("./heap.ts")).keepLargeHeapTight();
      return await (await import("./shell-host.ts")).runInShell(parsed, version, signal, isPlugin(args));
    }
    if (args.length === 0) throw new UsageError(`Give a subcommand.\n${parsed.help}`);
    inform(`${parsed.help}\n${EXIT_CODE_HELP}`);
  } catch (error) {
    if (isPlugin(args)) return failAsPlugin(error);
    if (!(error instanceof UsageError)) throw error;
    console.error(fit(`error: ${error.message}`, process.stderr));
    raiseExitCode(EXIT.usage);
  }
}
