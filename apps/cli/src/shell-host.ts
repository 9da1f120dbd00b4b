import { execute, Fleet, type Host, locateConfig, type NextSteps } from "@pi-clavister/subcommands";
import { type Invocation, mayFold, runsSideBySide } from "@pi-clavister/subcommands/front";
import { exitCodeFor, raiseExitCode } from "./exit-codes.ts";
import { drain, remark, ShellOutput, showProgress } from "./output.ts";
import { pluginExitCodeFor } from "./plugin.ts";

const NEXT_STEPS: NextSteps = {
  "no-config": () => "Copy clavister.config.example.json there and fill it in, or name another file with --config.",
  "no-secret": () => "In a shell, put it in a variable and write {{env:NAME}}.",
  "unknown-firewall": () => "Choose one with --firewall.",
};

/** Ctrl-C and the end of input mean no. */
async function confirm(details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean> {
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  remark(`${details}\n${question}`);
  const answer = await terminal.question(`${yes}? [y/N] `, { signal }).catch(() => "");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

export async function runInShell(
  invocation: Invocation,
  version: string,
  signal: AbortSignal,
  asPlugin: boolean,
): Promise<void> {
  const { options } = invocation;
  const settingsPath = locateConfig({ explicitPath: options.config, cwd: process.cwd(), env: process.env });
  const fleet = new Fleet(settingsPath);
  const host: Host = {
    actor: "cli",
    version,
    signal,
    nextSteps: NEXT_STEPS,
    fleet: async () => fleet,
    open: (label) =>
      new ShellOutput(label, {
        json: "json" in options,
        sideBySide: runsSideBySide(invocation),
        folds: mayFold(invocation),
      }),
    drain,
    fleetView: {
      progress: (text) => process.stderr.isTTY && showProgress(text),
      summary: (text) => remark(`\n${text}`),
    },
    serveMcp: async (allowChanges) =>
      (await import("@pi-clavister/mcp")).serve({ settingsPath, allowChanges, version, signal }),
    // Touching process.stdin opens it, so that waits until it is needed.
    get confirm(): Host["confirm"] {
      return process.stdin.isTTY ? confirm : undefined;
    },
    get stdin(): Host["stdin"] {
      return process.stdin;
    },
  };
  try {
    for (const ending of await execute(invocation, host))
      raiseExitCode((asPlugin ? pluginExitCodeFor : exitCodeFor)(ending));
  } finally {
    await fleet.close();
  }
}
