import {
  type CommandRequest,
  describeOwedCommit,
  FirewallError,
  type Fleet,
  isKnownRead,
  keepMatching,
  labelled,
  lifecycleStep,
  type NamedFirewall,
  type Report,
} from "@pi-clavister/cos-client/core";
import { UsageError } from "./definition.ts";
import { type Answers, isSubcommand, MODEL_MENU, type ModelHost, runSubcommand } from "./model-subcommand.ts";
import { type Parsed, parseArguments, parseLine } from "./parse.ts";
import { describeProgress, type Presented, present } from "./present.ts";
import { reportFields, toFailure } from "./result.ts";

/** The parameters of `clavister_command`. */
export interface ModelCall extends CommandRequest {
  firewall?: string;
  match?: string;
}

/** The calls that have failed earlier in the same batch, as the model wrote them. */
export type FailedCalls = { command?: unknown; firewall?: unknown }[];

export interface CallResult extends Presented {
  firewall: string;
  device?: string;
  /** The whole result, for a script. Absent after a failure. */
  data?: Record<string, unknown>;
  failed: boolean;
  /** The failure is no reason to stop a `commit` in the same batch. */
  excused?: boolean;
}

const NO_LABEL = { name: "", oneOfSeveral: false };

/** A call that names no known firewall may have been meant for this one. */
async function followsFailedChange(failedBefore: FailedCalls, fleet: Fleet, target: NamedFirewall): Promise<boolean> {
  const changes = failedBefore.filter(
    ({ command }) => typeof command !== "string" || !(isKnownRead(command) || isSubcommand(command)),
  );
  if (changes.length === 0) return false;
  const others = (await fleet.all()).filter(({ name }) => name !== target.name);
  return changes.some(({ firewall }) => !others.some(({ name }) => name === (firewall || "default")));
}

function commitsOwed(fleet: Fleet, except: unknown[]): string[] {
  return [...fleet.used].flatMap(([name, firewall]) => {
    const dueAt = except.includes(name) ? 0 : (firewall.commitDueAt ?? 0);
    return dueAt > Date.now() ? `On firewall ${name}: ${describeOwedCommit(dueAt)}` : [];
  });
}

async function joinResults({ parts, told }: Answers, fleet: Fleet, firewall: string | undefined): Promise<CallResult> {
  const results = parts.flatMap(({ json }) => json ?? []);
  const notes = commitsOwed(fleet, told);
  const output = parts.map(({ whole }) => whole).join("\n\n");
  const [only] = parts;
  const shown =
    only && parts.length === 1 && notes.length === 0
      ? only
      : await present(NO_LABEL, { output, lateOutput: "", notes });
  const { text, fullOutputPath } = shown;
  return {
    text,
    fullOutputPath,
    firewall: firewall || "default",
    data: { output, results, notes },
    failed: parts.some(({ failed }) => failed),
  };
}

/** A read-only subcommand whose arguments come one by one, as from a tool of its own. */
export async function runModelArguments(args: string[], host: ModelHost): Promise<CallResult> {
  return joinResults(await runSubcommand(() => parseArguments(MODEL_MENU, args), {}, host), host.fleet, undefined);
}

/** One call of the model's tool, with its result capped for the model. */
export async function runModelCall(call: ModelCall, host: ModelHost, failedBefore: FailedCalls): Promise<CallResult> {
  const { firewall: name, match, ...request } = call;
  const { fleet, signal, actor } = host;
  if (isSubcommand(request.command)) {
    const parse = (firewalls: string[]): Parsed => {
      if (request.context) throw new UsageError("A command that starts with / takes no context.");
      return parseLine(MODEL_MENU, request.command.trim().replace(/^\/(?:clavister )?/, ""), firewalls);
    };
    return joinResults(await runSubcommand(parse, call, host), fleet, name);
  }
  let target: NamedFirewall | undefined;
  const shown = (report: Report): Promise<Presented> =>
    present(target ?? NO_LABEL, { ...report, notes: [...report.notes, ...commitsOwed(fleet, [target?.name])] });
  try {
    const found = await fleet.get(name || undefined);
    target = found;
    const whole = await found.firewall.run(request, {
      signal,
      actor,
      withRows: host.wantsRows,
      afterFailedChange: await followsFailedChange(failedBefore, fleet, found),
      onProgress: (progress) => host.onProgress(labelled(found, describeProgress(progress))),
    });
    const result = keepMatching(whole, match);
    const data = { ...reportFields(result), headline: result.headline, rows: result.rows };
    return { ...(await shown(result)), firewall: found.name, device: result.device, data, failed: false };
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    // A firewall may hang up as it reconfigures. The commit finds out whether the activation happened.
    const excused = lifecycleStep(request.command) === "activate" && error.outcome === "outcome unknown";
    const { report } = toFailure(error, host.nextSteps, target);
    return { ...(await shown(report)), firewall: target?.name ?? "", failed: true, excused };
  }
}
