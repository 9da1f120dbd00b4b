import { splitWords } from "@pi-clavister/cos-cli-framing";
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

async function runLine(operation: Operation, command: string, timeoutMs?: number): Promise<CommandResult> {
  const context = (): string | undefined => operation.link.shell?.session.prompt?.context;
  const before = context();
  const result = await operation.runInPlace(command, timeoutMs);
  const problem = misplacement(splitWords(command), before, context() ?? before);
  if (problem) throw new FirewallError("rejected", "context-failed", problem, result);
  return result;
}

/** Whatever the firewall printed, the prompt tells whether the next line would run where the script means it to. */
function misplacement([verb = "", target = "/"]: string[], before?: string, after?: string): string | undefined {
  if (verb.toLowerCase() !== "cc" || target.startsWith("-")) {
    return after === before ? undefined : "The command ran, but it moved the prompt to another context.";
  }
  const arrived = target === "/" ? after === "/" : after !== before || (target === ".." && before === "/");
  return arrived ? undefined : 'The cc did not reach its context. Check the type and name with "show".';
}
