import type { Transaction } from "../connection/transaction.ts";

const MINUTE = 60_000;
const TIME = /(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d) \(UTC([+-]\d\d:\d\d)\)/;

export interface FirewallClock {
  /** As the firewall prints it. */
  text: string;
  /** A date whose local fields are the firewall's. */
  wallTime: Date;
  /** How far it is from this computer's clock. */
  minutesOff: number;
}

/** Undefined if its answer is not understood. */
export async function readClock(transaction: Transaction): Promise<FirewallClock | undefined> {
  return clockIn((await transaction.read({ command: "time" })) ?? "");
}

export function clockIn(output: string): FirewallClock | undefined {
  const [text = "", day, time, zone] = TIME.exec(output) ?? [];
  const ahead = (Date.parse(`${day}T${time}${zone}`) - Date.now()) / MINUTE;
  if (Number.isNaN(ahead)) return undefined;
  // Whether the offset that it prints includes summer time is not documented.
  const minutesOff = Math.min(Math.abs(ahead), /\bDST\b/.test(output) ? Math.abs(ahead - 60) : Infinity);
  return { text, wallTime: new Date(`${day}T${time}`), minutesOff };
}
