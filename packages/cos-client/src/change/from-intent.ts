import { type Configuration, type Intent, type IntentContext, planIntent, Refusal } from "@pi-clavister/cos-model";
import type { Reader } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import { readStanding } from "./standing.ts";
import type { Wanted } from "./wanted.ts";

/** A job in terms of traffic. */
export interface IntentSource {
  kind: "intent";
  intent: Intent;
  message?: string | undefined;
}

export async function wantIntent(reader: Reader, current: Configuration, source: IntentSource): Promise<Wanted> {
  const { intent, message } = source;
  const context: IntentContext = { now: new Date(), message, standing: (await readStanding(reader)).rules };
  try {
    const { configuration, notes, shortfalls, questions = [] } = planIntent(current, intent, context);
    const blockers = questions.map((text) => ({ kind: "question" as const, text }));
    return { configuration, notes, shortfalls, blockers, entry: { purpose: "deploy" } };
  } catch (error) {
    throw error instanceof Refusal ? new Fault("not sent", "plan-refused", error.message) : error;
  }
}
