import type { Settings } from "@pi-clavister/config";
import { isForgedProbe, isKnownRead, lifecycleStep, MAX_SCRIPT_LINE_LENGTH } from "@pi-clavister/cos-cli-framing";
import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { answerIfSilent } from "../commit/activate.ts";
import { type Progress, sendGuarded, withProgress } from "../commit/guarded-command.ts";
import type { ConfirmNames } from "../commit/standing-check.ts";
import { ActivationWatch } from "../commit/watch.ts";
import { ScriptContext } from "../connection/script-context.ts";
import type { Transaction } from "../connection/transaction.ts";
import { toFault } from "../safety/explain.ts";
import type { Fault } from "../safety/fault.ts";
import type { Answer, CommandResult } from "../safety/report.ts";
import { checkRequest } from "../safety/request.ts";

export interface ScriptSteps {
  /** Where the script starts. */
  context?: string;
  /** For each line. */
  timeoutMs?: number;
  /** Called once a second while a line runs or a `commit` is held. */
  onProgress?(progress: Progress): void;
  /** Asked before an `activate` that narrows a name in the standing rules. Without it, that is refused. */
  confirmNames?: ConfirmNames;
  /** Called as each line ends. */
  onResult(result: CommandResult, line: ScriptLine): void;
}

function atLine(error: unknown, { number, command }: ScriptLine, commandsRun: number | "none", total: number): Fault {
  const fault = toFault(error).restated({ details: { line: number, commandsRun: Number(commandsRun) || 0 } });
  if (total === 1) return fault;
  // The outcome of a commit comes first.
  const isCommit = lifecycleStep(command) === "commit" && commandsRun !== "none";
  const cause = isCommit ? `${fault.reason} That was line ${number}.` : `Line ${number}: ${fault.reason}`;
  const rest =
    commandsRun === "none"
      ? "No line was sent."
      : `${commandsRun} of ${total} commands ran before it, and none after it.`;
  return fault.restated({ reason: `${cause} ${rest}` });
}

/** For a script that is planned, not typed: the same mistakes are refused, and nothing is resolved or recorded. */
export function checkScript(lines: ScriptLine[], { encoding = "utf-8" }: Partial<Settings> = {}): void {
  for (const line of lines) {
    try {
      checkRequest(line, { encoding, commandTimeoutMs: 1 }, MAX_SCRIPT_LINE_LENGTH);
    } catch (error) {
      throw atLine(error, line, "none", lines.length);
    }
  }
}

/** Runs lines in order, each `cc` kept for the lines after it. All are checked first, and a failure stops the rest. */
export async function play(transaction: Transaction, lines: ScriptLine[], steps: ScriptSteps): Promise<void> {
  const { timeoutMs, confirmNames } = steps;
  for (const line of lines) {
    try {
      transaction.check({ command: line.command, timeoutMs });
    } catch (error) {
      throw atLine(error, line, "none", lines.length);
    }
  }
  for (const line of lines) {
    await transaction
      .takeKeys(line)
      .catch((error: unknown) => Promise.reject(atLine(error, line, "none", lines.length)));
  }
  // A commit has its own evidence, and must not lose time on a firewall that is reconfiguring.
  const changesThings = lines.some(
    ({ command }) =>
      !isKnownRead(command) && !isForgedProbe(command) && !/^cc\b/i.test(command) && !lifecycleStep(command),
  );
  const watch = new ActivationWatch(transaction);
  const place = new ScriptContext(transaction, steps.context);

  const send = async (command: string, index: number): Promise<Answer> => {
    const step = lifecycleStep(command);
    if (index === 0 && step !== "commit") await watch.lookBack();
    if (index === 0 && changesThings) await transaction.learnErrorWording();
    if (step === "activate" || step === "commit") await place.leave();
    const sending = withProgress(transaction, steps.onProgress, (onStage) =>
      sendGuarded(
        transaction,
        { command, timeoutMs },
        { onStage, confirmNames, beforeMoving: () => place.leave() },
        () => place.send(command, timeoutMs),
      ),
    );
    // The commit, in this script or a later one, finds out whether the activation happened.
    return step === "activate" ? sending.catch(answerIfSilent) : sending;
  };
  for (const [index, line] of lines.entries()) {
    const answer = await watch
      .around(() => send(line.command, index))
      .catch((error: unknown) => Promise.reject(atLine(error, line, index, lines.length)));
    steps.onResult(transaction.toResult(answer), line);
  }
}
