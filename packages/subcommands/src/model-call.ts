import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import {
  asQueued,
  type CommandRequest,
  describeOwedCommit,
  FirewallError,
  type Fleet,
  keepMatching,
  labelled,
  lifecycleStep,
  type NamedFirewall,
  type Report,
} from "@pi-clavister/cos-client/core";
import { type CallPlace, type CallRecord, followsFailedChange, isEndingQueued } from "./call-history.ts";
import {
  HOW_TO_NARROW,
  isStaging,
  isSubcommand,
  type ModelHost,
  namesIn,
  runSubcommand,
  type SubcommandCall,
} from "./model-subcommand.ts";
import { describeProgress, joinReports, type Presented, present } from "./present.ts";
import { reportFields, toFailure } from "./result.ts";

/** The parameters of `clavister_command`. */
export interface ModelCall extends CommandRequest {
  firewall?: string;
  match?: string;
}

export interface CallResult extends Presented {
  firewall: string;
  device?: string;
  /** The whole result, for a script. Absent after a command's failure. */
  data?: { output?: string; rows?: object[]; results?: object[] };
  failed: boolean;
}

/** A result, and what later calls must know of it. */
type Ended = [result: CallResult, records: CallRecord[]];

const NO_LABEL = { name: "", oneOfSeveral: false };
const SHOW_CHANGES = /^\s*show\s+-changes\s*$/i;

function commitsOwed(fleet: Fleet, except: unknown[], place: CallPlace): string[] {
  return [...fleet.used].flatMap(([name, firewall]) => {
    const dueAt = except.includes(name) ? 0 : (firewall.commitDueAt ?? 0);
    return dueAt > Date.now() && !isEndingQueued(name, place)
      ? `On firewall ${name}: ${describeOwedCommit(dueAt)}`
      : [];
  });
}

async function answerSubcommand(call: SubcommandCall, host: ModelHost, place: CallPlace): Promise<Ended> {
  const { parts, told, showsChangesOf, failedOn } = await runSubcommand(call, host);
  const notes = commitsOwed(host.fleet, told, place);
  const output = parts.map(({ whole }) => whole).join("\n\n");
  const only = parts.length === 1 ? parts[0] : undefined;
  const { text, fullOutputPath, isCut } =
    only && notes.length === 0 ? only : await present(NO_LABEL, { output, lateOutput: "", notes }, HOW_TO_NARROW);
  const data = { output, results: parts.flatMap(({ json }) => (json ? [json] : [])), notes };
  const failed = parts.some((part) => part.failed);
  const command = "args" in call ? `/${call.args[0]}` : call.command;
  const unstaged = !failed || !isStaging(command) ? [] : failedOn.length > 0 ? failedOn : [call.firewall];
  // The cap may have left out whole firewalls.
  const shown = call.match || host.isForScript || (isCut && !only) ? [] : showsChangesOf;
  return [
    { text, fullOutputPath, isCut, firewall: call.firewall || DEFAULT_FIREWALL, data, failed },
    [
      ...shown.map((firewall) => ({ kind: "showed-changes" as const, firewall })),
      ...unstaged.map((firewall) => ({ kind: "failed" as const, command, firewall })),
    ],
  ];
}

/** Adds the pending changes to the refusal of an `activate`, so that the next one can go. */
async function withPendingChanges(refusal: Report, firewall: string, host: ModelHost): Promise<[Report, CallRecord[]]> {
  const { parts, showsChangesOf } = await runSubcommand({ args: ["changes"], firewall }, host);
  const report = joinReports([...parts.flatMap((part) => part.report ?? []), refusal]);
  const records: CallRecord[] = [{ kind: "activate-refused", firewall }];
  if (showsChangesOf.includes(firewall)) records.push({ kind: "showed-changes", firewall });
  return [report, records];
}

async function answerCommand(call: ModelCall, host: ModelHost, place: CallPlace): Promise<Ended> {
  const { firewall: name, match, ...request } = call;
  const { fleet, signal, actor } = host;
  const step = lifecycleStep(request.command);
  let target: NamedFirewall | undefined;
  const withNotices = (report: Report): Report => ({
    ...report,
    notes: [...report.notes, ...commitsOwed(fleet, [target?.name], place)],
  });
  const shown = (report: Report): Promise<Presented> => present(target ?? NO_LABEL, withNotices(report), HOW_TO_NARROW);
  try {
    const found = await fleet.get(name || undefined);
    target = found;
    const firewall = found.name;
    const isGuarded = step === "activate" || step === "commit";
    const others = isGuarded ? (await namesIn(fleet)).filter((other) => other !== firewall) : [];
    const whole = await found.firewall.run(request, {
      signal,
      actor,
      withRows: host.wantsRows,
      afterFailedChange: isGuarded && followsFailedChange(step, firewall, others, place),
      onProgress: (progress) => host.onProgress(labelled(found, describeProgress(progress))),
    });
    const result = keepMatching(whole, match);
    const data = { firewall, ...reportFields(withNotices(result)), headline: result.headline, rows: result.rows };
    const records: CallRecord[] = step === "activate" ? [{ kind: "activated", firewall }] : [];
    if (SHOW_CHANGES.test(request.command) && !request.context && !match && !host.isForScript) {
      records.push({ kind: "showed-changes", firewall });
    }
    return [{ ...(await shown(result)), firewall, device: result.device, data, failed: false }, records];
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    const firewall = target?.name ?? "";
    const failure = toFailure(error, host.nextSteps, target).report;
    const isRefusedActivate = step === "activate" && error.code === "earlier-failure";
    const [report, more] = isRefusedActivate ? await withPendingChanges(failure, firewall, host) : [failure, []];
    // A firewall may hang up as it reconfigures. The commit finds out whether the activation happened.
    const record: CallRecord =
      step === "activate" && error.outcome === "outcome unknown"
        ? { kind: "activated", firewall }
        : { kind: "failed", command: request.command, firewall: name };
    return [{ ...(await shown(report)), firewall, failed: true }, [record, ...more]];
  }
}

/** One call of the model's tool, or of a subcommand's own tool, with its result capped for the model. */
export async function runModelCall(
  call: ModelCall | SubcommandCall,
  host: ModelHost,
  place: CallPlace,
): Promise<CallResult> {
  // A commit tries its logins for as long as time remains, whatever became of the calls before it.
  const isCommit = "command" in call && lifecycleStep(call.command) === "commit";
  const [result, records] = await asQueued(
    { since: isCommit ? undefined : place.requestedAt, isEndingQueued: (name) => isEndingQueued(name, place) },
    () =>
      "args" in call || isSubcommand(call.command)
        ? answerSubcommand(call, host, place)
        : answerCommand(call, host, place),
  );
  // The result of a cancelled call reaches nobody.
  place.records.push(...records.filter(({ kind }) => kind !== "showed-changes" || !host.signal?.aborted));
  return result;
}
