import { type Change, formatPath, identityOf, type Step, scriptOf, wireOf } from "@pi-clavister/cos-model";
import type { OnStage } from "../commit/commit.ts";
import { ScriptContext } from "../connection/script-context.ts";
import type { Transaction } from "../connection/transaction.ts";
import { readPending } from "../reading/pending/list.ts";
import { identitiesOf, parseRow } from "../reading/pending/rows.ts";
import { toFault } from "../safety/explain.ts";
import { cancelled, type Fault } from "../safety/fault.ts";
import { fitsInScript, patiently, uploadAndRun, WORTH_UPLOADING } from "./upload.ts";

function splitIntoRuns(steps: Step[], transaction: Transaction): { run: Step[]; isUploadable: boolean }[] {
  const runs: { run: Step[]; isUploadable: boolean }[] = [];
  for (const step of steps) {
    // No file on the firewall may ever hold a secret.
    const isUploadable =
      typeof step.command === "string" && fitsInScript(step.context.join() + step.command, transaction);
    const last = runs.at(-1);
    if (last?.isUploadable === isUploadable) last.run.push(step);
    else runs.push({ run: [step], isUploadable });
  }
  return runs;
}

/** The firewall may not say which line of a script it refused, but the pending list shows how far it came. */
async function withPlaceOfFailure(transaction: Transaction, fault: Fault, planned: Change[]): Promise<Fault> {
  const rows = fault.code === "device-error" && (await readPending(transaction).catch(() => undefined));
  if (!rows) return fault;
  const staged = new Set(rows.flatMap((text) => parseRow(text) ?? []).map(({ path }) => identityOf(path)));
  const missing = planned
    .filter((change) => !identitiesOf(change).some((identity) => staged.has(identity)))
    .sort((a, b) => Number(a.kind === "removed") - Number(b.kind === "removed"));
  if (missing.length === 0) return fault;
  const first = missing
    .slice(0, 3)
    .map(({ path }) => formatPath(path))
    .join(", ");
  return fault.restated({ notes: [`The first objects that the uploaded script did not stage: ${first}`] });
}

/** Makes the steps pending, in order. It stops at the first error, and only reading back shows that all of them ran. */
export async function stage(
  transaction: Transaction,
  steps: Step[],
  planned: Change[],
  onStage: OnStage | undefined,
): Promise<void> {
  const { signal } = transaction;
  let done = 0;
  onStage?.(() =>
    signal.aborted ? "Cancelled. Waiting for the last command." : `Staging: ${done} of ${steps.length} commands.`,
  );
  await transaction.learnErrorWording();
  const explain = async (error: unknown): Promise<never> => {
    throw await withPlaceOfFailure(transaction, toFault(error), planned);
  };
  let takesUploads = true;
  for (const { run, isUploadable } of splitIntoRuns(steps, transaction)) {
    const lines = scriptOf(run, wireOf);
    const isBulk: boolean = takesUploads && run.length >= WORTH_UPLOADING && isUploadable;
    if (isBulk && (await uploadAndRun(transaction, lines).catch(explain))) {
      done += run.length;
      continue;
    }
    takesUploads &&= !isBulk;
    const context = new ScriptContext(patiently(transaction), undefined);
    for (const line of lines) {
      if (signal.aborted) throw cancelled();
      await context.send(line).catch((error: unknown) => {
        const fault = toFault(error);
        throw fault.restated({ reason: `At "${steps[done]?.shown}": ${fault.reason}` });
      });
      if (!line.startsWith("cc ")) done++;
    }
  }
}
