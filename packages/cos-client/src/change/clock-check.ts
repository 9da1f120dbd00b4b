import { type Configuration, zoneOf } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { clockError, readClock } from "../reading/clock.ts";
import { Fault } from "../safety/fault.ts";

const MOST_MS_OFF = 10 * 60_000;

/** The time to plan by, for access that the firewall's clock is to end. */
export async function checkClock(
  transaction: Transaction,
  configuration: Configuration,
): Promise<{ now: Date; questions: string[] }> {
  const clock = await readClock(transaction);
  const error = clock && clockError(clock, zoneOf(configuration));
  if (!clock || !error) {
    const question = "The firewall's clock could not be read. If it is wrong, the access ends on another day.";
    return { now: new Date(), questions: [question] };
  }
  if (Math.abs(error.aheadMs) <= MOST_MS_OFF) return { now: clock.wallTime, questions: [] };
  throw new Fault(
    "not sent",
    "plan-refused",
    `The firewall's clock says ${clock.text}, and this computer's ${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC, so the access would end at the wrong time. Set the clock first, as with time -sync.`,
  );
}
