import { createHash } from "node:crypto";
import { type Configuration, compareConfigurations, type Proposal } from "@pi-clavister/cos-model";
import type { KeyOffer } from "../connection/keys.ts";
import { Fault } from "../safety/fault.ts";
import type { Wanted } from "./wanted.ts";

/** One end of a tunnel that was planned on both. It holds secrets. */
export interface PlannedEnd {
  base: Configuration;
  proposal: Proposal;
  /** Absent if this end has its key already, or is only a file. */
  offer?: KeyOffer | undefined;
  replay?: Wanted["replay"];
}

/** The same for both orders. The digest keeps `a-b` with `c` apart from `a` with `b-c`, and long names from each other. */
export function tunnelKeyName(firewalls: readonly string[]): string {
  const sorted = firewalls.toSorted();
  const digest = createHash("sha256").update(JSON.stringify(sorted)).digest("hex").slice(0, 12);
  return ["tunnel", ...sorted.map((name) => name.replace(/[^\w-]/g, "_").slice(0, 20)), digest].join("-");
}

export async function wantTunnelEnd(
  current: Configuration,
  { base, proposal, offer, replay }: PlannedEnd,
): Promise<Wanted> {
  if (compareConfigurations(base, current).length > 0) {
    const reason = "The configuration has changed since both ends were planned, so nothing was sent. Run it again.";
    throw new Fault("not sent", "changes-moved", reason);
  }
  return {
    configuration: proposal.configuration,
    entry: { purpose: "deploy" },
    notes: proposal.notes,
    replay,
    keys: offer ? [{ reference: `{{random:${offer.name}}}`, offer, others: [], isUnused: false }] : [],
  };
}
