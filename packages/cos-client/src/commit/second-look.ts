import type { Transaction } from "../connection/transaction.ts";
import { toFault } from "../safety/explain.ts";
import type { Conflict } from "./evidence.ts";

/** A slower look would not fit between the hold and the deadline, so it is taken during the hold. */
const QUICK_LOOK_MS = 1500;

type Check = (transaction: Transaction) => Promise<Conflict | undefined>;

/** A look at the whole configuration after `activate`, which must find it as it was before. */
export interface SecondLook {
  /** How long one look takes. */
  takesMs: number;
  check: Check;
}

/** The time that the look needs after the hold. */
export function timeAfterHold(look: Pick<SecondLook, "takesMs"> | undefined): number {
  return look && look.takesMs <= QUICK_LOOK_MS ? look.takesMs : 0;
}

/** Takes a slow look now, and resolves with the check for the new login. */
export async function beginLook(transaction: Transaction, { takesMs, check }: SecondLook): Promise<Check> {
  if (takesMs <= QUICK_LOOK_MS) return check;
  // A firewall need not answer while it reconfigures, and the look may take half of the time that is left at most.
  const { activations, settings, clock, signal } = transaction;
  const leftMs = Math.max(0, (activations.find(settings)?.rollbackAt ?? 0) - clock.now());
  const hurried = transaction.under(AbortSignal.any([signal, clock.timeout(Math.ceil(leftMs / 2))]));
  const seen = await check(hurried).catch((error: unknown) => void toFault(error));
  return async () => seen;
}
