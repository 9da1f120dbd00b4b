import { type Configuration, type Intent, type IntentContext, planIntent, Refusal } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import type { Reader } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import { checkClock } from "./clock-check.ts";
import { findOwnAddress } from "./own-address.ts";
import { readStanding } from "./standing.ts";
import type { Wanted } from "./wanted.ts";

/** A job in terms of traffic. */
export interface IntentSource {
  kind: "intent";
  intent: Intent;
  message?: string | undefined;
}

/** `live` is absent for a backup or a file. */
export async function wantIntent(
  reader: Reader,
  current: Configuration,
  source: IntentSource,
  live?: Transaction,
): Promise<Wanted> {
  const { intent, message } = source;
  const endsByClock = "until" in intent && intent.until !== undefined;
  const clock = endsByClock && live ? await checkClock(live, current) : { now: new Date(), questions: [] };
  const context: IntentContext = { now: clock.now, message, standing: (await readStanding(reader)).rules };
  if (intent.kind === "block" && !intent.remove) context.ownAddress = await findOwnAddress(reader, current.stamps);
  try {
    const { configuration, notes, shortfalls, questions = [] } = planIntent(current, intent, context);
    const blockers = [...(configuration === current ? [] : clock.questions), ...questions].map((text) => ({
      kind: "question" as const,
      text,
    }));
    return {
      configuration,
      notes,
      shortfalls,
      blockers,
      mayAddDeadRules: intent.kind === "block",
      entry: { purpose: "deploy" },
    };
  } catch (error) {
    throw error instanceof Refusal ? new Fault("not sent", "plan-refused", error.message) : error;
  }
}
