import type { Transaction } from "../connection/transaction.ts";
import { readClock } from "../reading/clock.ts";
import { Fault } from "../safety/fault.ts";

const MOST_MINUTES_OFF = 10;

/** The time to plan by, for access that the firewall's clock is to end. */
export async function checkClock(transaction: Transaction): Promise<{ now: Date; questions: string[] }> {
  const clock = await readClock(transaction);
  if (!clock) {
    const question = "The firewall's clock could not be read. If it is wrong, the access ends on another day.";
    return { now: new Date(), questions: [question] };
  }
  if (clock.minutesOff <= MOST_MINUTES_OFF) return { now: clock.wallTime, questions: [] };
  throw new Fault(
    "not sent",
    "plan-refused",
    `The firewall's clock says ${clock.text}, and this computer's ${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC, so the access would end at the wrong time. Set the clock first, as with time -sync.`,
  );
}
