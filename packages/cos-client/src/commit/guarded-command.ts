import { lifecycleStep } from "@pi-clavister/cos-cli-framing";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Transaction } from "../connection/transaction.ts";
import { Fault } from "../safety/fault.ts";
import type { Answer, CommandResult } from "../safety/report.ts";
import { activate } from "./activate.ts";
import { commit, type OnStage } from "./commit.ts";
import { noteTyped } from "./first-edit.ts";
import { endActivation } from "./pair-activation.ts";
import { guardSideDoor } from "./side-doors.ts";
import type { ConfirmNames } from "./standing-check.ts";
import { dropRecord } from "./typed-record.ts";
import { ActivationWatch } from "./watch.ts";

const PROGRESS_INTERVAL_MS = 1000;
/** Text is redacted whole, never in part, and doing that to a huge reply each second would slow it down. */
const MAX_PROGRESS_LENGTH = 262_144;
/** One command on its own is what the model's tool sends. Only a script may have longer lines. */
const TOOL_LINE_LENGTH = 2048;

export interface Progress {
  elapsedMs: number;
  /** The finished lines so far, while they are under 256 KiB. */
  output: string;
  /** What a held commit is waiting for, and the time left. */
  stage?: string;
}

/** Reports on `work` once a second, and at once when it enters a stage. */
export async function withProgress<Result>(
  transaction: Transaction,
  onProgress: ((progress: Progress) => void) | undefined,
  work: (onStage?: OnStage) => Promise<Result>,
): Promise<Result> {
  if (!onProgress) return work();
  const startedAt = performance.now();
  let describeStage: (() => string) | undefined;
  const report = (): void => {
    const stage = describeStage?.();
    const soFar = stage ? "" : transaction.outputSoFar;
    onProgress({
      elapsedMs: Math.round(performance.now() - startedAt),
      output: soFar.length > MAX_PROGRESS_LENGTH ? "" : soFar,
      stage,
    });
  };
  const ticker = setInterval(report, PROGRESS_INTERVAL_MS);
  try {
    return await work((describe) => {
      describeStage = describe;
      report();
    });
  } finally {
    clearInterval(ticker);
  }
}

interface Guarding {
  onStage?: OnStage;
  confirmNames?: ConfirmNames;
  /** Called before a check leaves the context that the last command was in. */
  beforeMoving?(): Promise<void>;
}

/** Every command that a caller words passes here, so that no `activate`, `commit` or `cancel` goes out unguarded. */
export async function sendGuarded(
  transaction: Transaction,
  request: CommandRequest,
  { onStage, confirmNames, beforeMoving }: Guarding,
  sendPlainly: () => Promise<Answer>,
): Promise<Answer> {
  const { activations, settings } = transaction;
  const step = lifecycleStep(request.command);
  if (step === "activate") return activate(transaction, request, { review: { confirmNames }, isTyped: true });
  if (step === "commit") return commit(transaction, request, { onStage });
  await guardSideDoor(transaction, request, beforeMoving);
  await noteTyped(transaction, request, beforeMoving);
  const activation = step === "cancel" && activations.find(settings);
  const answer = await sendPlainly();
  if (activation) {
    await endActivation(transaction, activation);
    await dropRecord(activation.recorded, "withdrawn");
  }
  return answer;
}

/** One command on its own, from the root. */
export async function runCommand(
  transaction: Transaction,
  request: CommandRequest,
  { onStage, afterFailedChange }: { onStage?: OnStage; afterFailedChange?: boolean },
): Promise<CommandResult> {
  const watch = new ActivationWatch(transaction);
  const step = lifecycleStep(request.command);
  const answer = await watch.around(async () => {
    transaction.check(request, TOOL_LINE_LENGTH);
    if (afterFailedChange && (step === "activate" || step === "commit")) {
      const reason = `An earlier change failed, so ${step} could apply half of it. Read that failure and the pending changes, complete or reject them, then send activate and commit again.`;
      throw transaction.recordRefusal(request, new Fault("not sent", "earlier-failure", reason));
    }
    if (step !== "commit") await watch.lookBack();
    return sendGuarded(transaction, request, { onStage }, async () =>
      transaction.rejectIfRefused(request.command, await transaction.send(request)),
    );
  });
  return transaction.toResult(answer);
}
