import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import type { Actor } from "../actor.ts";
import { sendGuarded } from "../command.ts";
import { isSilentActivation } from "../commit/activate.ts";
import { Standing } from "../commit/standing.ts";
import { type FirewallError, toFirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import { planCommand } from "../plan.ts";
import type { CommandResult } from "../report.ts";
import { Place } from "./script-place.ts";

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
  actor?: Actor;
  /** Called once a second while a `commit` is held. */
  onProgress?(text: string): void;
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
 * Runs lines as one operation: one reset, and each `cc` kept for the lines after it.
 * All lines are checked before the first is sent, and the first failure stops the rest.
 */
export function runScript(firewall: Firewall, lines: ScriptLine[], options: ScriptOptions): Promise<void> {
  const { timeoutMs } = options;
  const failure = (error: unknown, line: ScriptLine, consequence: string): FirewallError => {
    const cause = toFirewallError(error);
    if (lines.length === 1) return cause;
    // The outcome of a commit comes first.
    const isCommit = lifecycleStep(line.command) === "commit";
    const reason = isCommit ? `${cause.reason} That was line ${line.number}.` : `Line ${line.number}: ${cause.reason}`;
    return cause.restated({ reason: `${reason} ${consequence}` });
  };
  return firewall.operate(async (operation) => {
    for (const line of lines) {
      try {
        planCommand({ command: line.command, timeoutMs }, operation.settings);
      } catch (error) {
        throw failure(error, line, "No line was sent.");
      }
    }
    const standing = new Standing(operation, options.actor);
    const place = new Place(operation, options.context);
    const lastCommit = lines.findLastIndex(({ command }) => lifecycleStep(command) === "commit");
    for (const [index, line] of lines.entries()) {
      const { command } = line;
      const step = lifecycleStep(command);
      const send = async (): Promise<CommandResult> => {
        if (index === 0 && step !== "commit") await standing.lookBack();
        if (step === "activate" || step === "commit") await place.leave();
        const sendPlainly = (): Promise<CommandResult> => place.run(command, timeoutMs);
        return sendGuarded(operation, { command, timeoutMs }, { onStage: options.onProgress }, sendPlainly).catch(
          (error: unknown) => {
            // The commit that follows finds out whether the activation happened.
            if (step === "activate" && index < lastCommit && isSilentActivation(error)) return unanswered(error);
            throw error;
          },
        );
      };
      const result = await standing.around(send, step === "commit").catch((error: unknown) => {
        throw failure(error, line, `${index} of ${lines.length} commands ran before it, and none after it.`);
      });
      options.onResult(result, { ...line, command: firewall.redact(line.command) });
    }
  }, options.signal);
}

function unanswered({ report }: FirewallError): CommandResult {
  const notes = ["No prompt came back, which is normal while the firewall reconfigures."];
  return {
    output: "",
    lateOutput: report.lateOutput,
    notes,
    device: "",
    context: "/",
    pagesAdvanced: 0,
    exactEcho: true,
  };
}
