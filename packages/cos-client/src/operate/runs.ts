import { describeRun, findStillHeld, type StillHeld, type UndoneRun } from "../change/still-held.ts";
import { type ChangeRecord, listChangeRecords, runsOf } from "../history/change-records.ts";
import { FirewallError } from "../safety/errors.ts";
import { Fault } from "../safety/fault.ts";
import { type CallOptions, type Firewall, TRANSACT } from "./firewall.ts";

/** One deploy or apply from this computer, on the firewalls that it came to. */
export interface PastRun {
  /** The name of its backup on each of them, which is the `change` to undo. */
  changes: Map<Firewall, string>;
  /** Once the run is undone: whether this firewall still holds its script's result. */
  findStillHeld(firewall: Firewall, options?: CallOptions): Promise<StillHeld | undefined>;
}

/** The runs on these firewalls, newest first. It reads only this computer's records. */
export async function listRuns(firewalls: Firewall[]): Promise<PastRun[]> {
  const histories = new Map<Firewall, ChangeRecord[]>();
  for (const firewall of firewalls) {
    try {
      histories.set(firewall, await listChangeRecords(await firewall.settings()));
    } catch (error) {
      // Its own turn will say what is wrong.
      if (!(error instanceof FirewallError || error instanceof Fault)) throw error;
    }
  }
  const runs = runsOf(histories);
  return runs.map((run, at) => {
    let undone: UndoneRun | undefined;
    return {
      changes: new Map([...run].map(([firewall, { name }]) => [firewall, name])),
      findStillHeld: (firewall, options = {}) =>
        firewall[TRANSACT](options, (transaction) => {
          undone ??= describeRun(runs.slice(at));
          return findStillHeld(transaction, undone, run.get(firewall));
        }),
    };
  });
}
