import { endedInPlace } from "@pi-clavister/cos-cli-framing";
import { FirewallError, toFirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import { planCommand } from "../plan.ts";
import type { CommandResult } from "../report.ts";

export interface ScriptLine {
  /** From 1, as an editor counts. */
  number: number;
  command: string;
}

export interface ScriptOptions {
  /** Where the script starts. */
  context?: string;
  /** For each line. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Called as each line ends. `line.command` is redacted. */
  onResult(result: CommandResult, line: ScriptLine): void;
}

/** One command for each line. Blank lines and lines that start with `#` are left out. */
export function parseScript(text: string): ScriptLine[] {
  return text
    .split(/\r\n|\r|\n/)
    .map((line, index) => ({ number: index + 1, command: line.trim() }))
    .filter(({ command }) => command !== "" && !command.startsWith("#"));
}

/**
 * Runs lines as one operation: one reset, no reconnection, and each `cc` kept for the lines after it.
 * All lines are checked before the first is sent, and the first failure stops the rest.
 */
export function runScript(firewall: Firewall, lines: ScriptLine[], options: ScriptOptions): Promise<void> {
  const { context, timeoutMs } = options;
  const failure = (error: unknown, line: ScriptLine, consequence: string): FirewallError => {
    const cause = toFirewallError(error);
    return lines.length === 1
      ? cause
      : cause.restated({ reason: `Line ${line.number}: ${cause.reason} ${consequence}` });
  };
  return firewall.operate(async (operation) => {
    for (const line of lines) {
      try {
        planCommand({ command: line.command, timeoutMs }, operation.settings);
      } catch (error) {
        throw failure(error, line, "No line was sent.");
      }
    }
    await operation.enter(context);
    for (const [index, line] of lines.entries()) {
      const result = await runLine(operation, line.command, timeoutMs).catch((error: unknown) => {
        throw failure(error, line, `${index} of ${lines.length} commands ran before it, and none after it.`);
      });
      options.onResult(result, { ...line, command: firewall.redact(line.command) });
    }
  }, options.signal);
}

/** Whatever the firewall printed, the prompt tells whether the next line would run where the script means it to. */
async function runLine(operation: Operation, command: string, timeoutMs?: number): Promise<CommandResult> {
  const { shell } = operation.link;
  const context = (): string => shell?.session.prompt?.context ?? "/";
  const before = context();
  const result = await operation.runInPlace(command, timeoutMs);
  if (endedInPlace(command, before, context())) return result;
  const reason = `It left the prompt at ${result.context}, which is not where the script goes on. Check a cc's type and name with "show".`;
  throw new FirewallError("rejected", "context-failed", reason, result);
}
