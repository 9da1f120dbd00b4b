import { type Step, scriptOf, wireOf } from "@pi-clavister/cos-model";
import { slowTimeout, withScript } from "../backups/fetch.ts";
import type { OnStage } from "../commit/commit.ts";
import { toFault } from "../explain.ts";
import type { Transaction } from "../transaction.ts";
import { Place } from "../workflows/script-place.ts";

/** An upload, its run and its removal cost about as many round trips as this. */
const WORTH_UPLOADING = 15;

/** No file on the firewall may ever hold a secret. Nobody knows in which encoding a Latin-1 firewall reads a script. */
function mayBeUploaded({ command }: Step, { settings }: Transaction): boolean {
  return typeof command === "string" && (settings.encoding === "utf-8" || /^\p{ASCII}*$/u.test(command));
}

function splitIntoRuns(steps: Step[], transaction: Transaction): { run: Step[]; isUploadable: boolean }[] {
  const runs: { run: Step[]; isUploadable: boolean }[] = [];
  for (const step of steps) {
    const [last, isUploadable] = [runs.at(-1), mayBeUploaded(step, transaction)];
    if (last?.isUploadable === isUploadable) last.run.push(step);
    else runs.push({ run: [step], isUploadable });
  }
  return runs;
}

/** False if the firewall takes no upload. Then nothing has run. */
async function upload(transaction: Transaction, lines: string[]): Promise<boolean> {
  const timeoutMs = slowTimeout(transaction);
  const bytes = Buffer.from(`${lines.join("\r\n")}\r\n`, transaction.settings.encoding);
  let isUploaded = false;
  try {
    await withScript(
      transaction,
      (name) => transaction.upload(`script/${name}`, bytes, timeoutMs),
      (name) => {
        isUploaded = true;
        return transaction.recordingLines(lines, () =>
          transaction.send({ command: `script -execute -name=${name}`, timeoutMs }),
        );
      },
    );
    return true;
  } catch (error) {
    if (isUploaded || toFault(error).code !== "transfer-failed") throw error;
    return false;
  }
}

/** Makes the steps pending, in order. It stops at the first error, and only reading back shows that all of them ran. */
export async function stage(transaction: Transaction, steps: Step[], onStage: OnStage | undefined): Promise<void> {
  let done = 0;
  onStage?.(() => `Staging: ${done} of ${steps.length} commands.`);
  await transaction.learnErrorWording();
  let takesUploads = true;
  for (const { run, isUploadable } of splitIntoRuns(steps, transaction)) {
    const lines = scriptOf(run, wireOf);
    const isBulk: boolean = takesUploads && run.length >= WORTH_UPLOADING && isUploadable;
    if (isBulk && (await upload(transaction, lines))) {
      done += run.length;
      continue;
    }
    takesUploads &&= !isBulk;
    const place = new Place(transaction, undefined);
    for (const line of lines) {
      await place.send(line).catch((error: unknown) => {
        const fault = toFault(error);
        throw fault.restated({ reason: `At "${steps[done]?.shown}": ${fault.reason}` });
      });
      if (!line.startsWith("cc ")) done++;
    }
  }
}
