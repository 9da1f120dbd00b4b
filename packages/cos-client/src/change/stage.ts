import { type Change, identityOf, labelOf, type Step, scriptOf, wireOf } from "@pi-clavister/cos-model";
import type { OnStage } from "../commit/commit.ts";
import { ScriptContext } from "../connection/script-context.ts";
import type { Transaction } from "../connection/transaction.ts";
import { slowTimeout, withScript } from "../reading/fetch.ts";
import { readPending } from "../reading/pending/list.ts";
import { identitiesOf, parseRow } from "../reading/pending/rows.ts";
import { toFault } from "../safety/explain.ts";
import type { Fault } from "../safety/fault.ts";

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

/** The firewall may not say which line of a script it refused, but the pending list shows how far it came. */
async function withPlaceOfFailure(transaction: Transaction, fault: Fault, planned: Change[]): Promise<Fault> {
  const rows = await readPending(transaction).catch(() => undefined);
  if (!rows) return fault;
  const staged = new Set(rows.flatMap((text) => parseRow(text) ?? []).map(({ path }) => identityOf(path)));
  const missing = planned
    .filter((change) => !identitiesOf(change).some((key) => staged.has(key)))
    .sort((a, b) => Number(a.kind === "removed") - Number(b.kind === "removed"));
  if (missing.length === 0) return fault;
  const first = missing.slice(0, 3).map(labelOf).join(", ");
  return fault.restated({ notes: [`The first objects that the uploaded script did not stage: ${first}`] });
}

/** False if the firewall takes no upload. Then nothing has run. */
async function upload(transaction: Transaction, lines: string[], planned: Change[]): Promise<boolean> {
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
    const fault = toFault(error);
    if (!isUploaded && fault.code === "transfer-failed") return false;
    throw fault.code === "device-error" ? await withPlaceOfFailure(transaction, fault, planned) : fault;
  }
}

/** Makes the steps pending, in order. It stops at the first error, and only reading back shows that all of them ran. */
export async function stage(
  transaction: Transaction,
  steps: Step[],
  planned: Change[],
  onStage: OnStage | undefined,
): Promise<void> {
  let done = 0;
  onStage?.(() => `Staging: ${done} of ${steps.length} commands.`);
  await transaction.learnErrorWording();
  let takesUploads = true;
  for (const { run, isUploadable } of splitIntoRuns(steps, transaction)) {
    const lines = scriptOf(run, wireOf);
    const isBulk: boolean = takesUploads && run.length >= WORTH_UPLOADING && isUploadable;
    if (isBulk && (await upload(transaction, lines, planned))) {
      done += run.length;
      continue;
    }
    takesUploads &&= !isBulk;
    const place = new ScriptContext(transaction, undefined);
    for (const line of lines) {
      await place.send(line).catch((error: unknown) => {
        const fault = toFault(error);
        throw fault.restated({ reason: `At "${steps[done]?.shown}": ${fault.reason}` });
      });
      if (!line.startsWith("cc ")) done++;
    }
  }
}
