// What a model's earlier calls mean for its `activate` and `commit`. A front end keeps the records, and says how many of
// them the model had received when it wrote a call. Those that came later are the call's own batch.
import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import { isKnownRead, lifecycleStep } from "@pi-clavister/cos-client/core";
import { isStaging, isSubcommand } from "./model-subcommand.ts";

/** A call's arguments as the model wrote them. They may be of any shape. */
export interface WrittenCall {
  command?: unknown;
  firewall?: unknown;
}

export type CallRecord =
  ({ kind: "failed" } & WrittenCall) | { kind: "showed-changes" | "activate-refused" | "activated"; firewall: string };

/** Where one call stands among the model's others. */
export interface CallPlace {
  /** One list for the whole conversation. The front end adds only the failures that never reach `runModelCall`. */
  records: CallRecord[];
  /** How many of the records the model had received when it asked for this call. */
  received: number;
  /** When it asked, by `performance.now()`. */
  requestedAt: number;
  /** The other calls that it has asked for, and that have not ended. */
  unfinished(): WrittenCall[];
}

function stepOf({ command }: WrittenCall): ReturnType<typeof lifecycleStep> {
  return typeof command === "string" ? lifecycleStep(command) : undefined;
}

function mayChange({ command }: WrittenCall): boolean {
  return typeof command !== "string" || !(isKnownRead(command) || (isSubcommand(command) && !isStaging(command)));
}

/** Whether this step could apply half of a change. `others` are the names of the other firewalls. */
export function followsFailedChange(
  step: "activate" | "commit",
  firewall: string,
  others: string[],
  { records, received }: CallPlace,
): boolean {
  // A call that names no known firewall may have been meant for this one.
  const isFailure = (record: CallRecord): boolean =>
    record.kind === "failed" &&
    mayChange(record) &&
    !others.some((name) => name === (record.firewall || DEFAULT_FIREWALL));
  const last = (kind: CallRecord["kind"], among: CallRecord[] = records): number =>
    among.findLastIndex((record) => record.kind === kind && record.firewall === firewall);

  if (records.slice(received).some(isFailure)) return true;
  if (step === "commit") return last("activate-refused") > last("activated");
  const lastFailedEdit = records.findLastIndex((record) => isFailure(record) && !stepOf(record));
  return lastFailedEdit > last("showed-changes", records.slice(0, received));
}

/** Whether the model has already asked for the `commit` or `cancel` that ends this firewall's activation. */
export function isEndingQueued(firewall: string, place: CallPlace): boolean {
  return place.unfinished().some((call) => {
    const step = stepOf(call);
    return (step === "commit" || step === "cancel") && (call.firewall || DEFAULT_FIREWALL) === firewall;
  });
}
