import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import { FirewallError, type NamedFirewall, withoutControls } from "@pi-clavister/cos-client/core";
import pLimit from "p-limit";
import { type Invocation, UsageError } from "./definition.ts";
import type { Ending, FleetTools, Host, Label, OnOperands, Output, Together, Verdict, Visit } from "./host.ts";
import { chosenOf, runOnFleet } from "./host.ts";
import { SUBCOMMANDS } from "./list.ts";
import { runsSideBySide } from "./menu.ts";
import { failureFields, toFailure } from "./result.ts";
import type { Subcommand } from "./subcommand.ts";
import { summarise } from "./summary.ts";

async function report(
  host: Host,
  label: Label,
  work: (output: Output) => Promise<Verdict>,
  target?: NamedFirewall,
): Promise<Ending> {
  const sink = host.open(label);
  const ending: Ending = { firewall: label.name, wasVisited: target !== undefined };
  const output: Output = {
    json: {},
    setStatus(status): void {
      [ending.status, output.json.status] = [status, status];
    },
    callAttention(why): void {
      ending.attention = why;
    },
    write(part): void {
      ending.headline ||= part.headline ?? part.output?.split("\n", 1)[0];
      // Names and comments from a file have not been through a terminal's renderer, as the firewall's replies have.
      sink.write({ lateOutput: "", notes: [], ...part, output: withoutControls(part.output ?? "") });
    },
    notice: (text) => sink.notice(withoutControls(text)),
    progress: (text) => sink.progress(text),
  };
  try {
    ending.verdict = await work(output);
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    ending.failure = toFailure(error, host.nextSteps, target);
    ending.failure.report.output = withoutControls(ending.failure.report.output);
    output.json.error = failureFields(ending.failure);
  }
  await sink.end({ firewall: label.name, ok: !ending.failure, ...output.json }, ending.failure);
  return ending;
}

/** `--all` or `--tag`: progress while it runs, and a summary at the end. */
async function onFleet(tag: string | undefined, job: Visit | Together, host: Host): Promise<Ending[]> {
  const fleet = await host.fleet();
  const targets = await fleet.all(tag);
  const endings: Ending[] = [];
  const busy = new Set<string>();
  const done = new Set<NamedFirewall>();
  const showProgress = (): void =>
    host.fleetView?.progress(`${done.size} of ${targets.length} done. Working on ${[...busy].join(", ")}`);
  const tools: FleetTools = {
    async report(target, work): Promise<Ending> {
      const ending = await report(host, target, work, target);
      endings.push(ending);
      done.add(target);
      return ending;
    },
    countAsDone: (target) => void done.add(target),
    visitAll: (chosen, visit) =>
      fleet.forEach(async (target) => {
        busy.add(target.name);
        showProgress();
        await visit(target);
        busy.delete(target.name);
        if (busy.size > 0) showProgress();
      }, chosen),
  };
  await runOnFleet(job, targets, tools);
  host.fleetView?.summary(withoutControls(summarise(endings)));
  return endings;
}

async function onTargets(
  invocation: Invocation,
  { targets, printsFile }: Subcommand,
  job: Visit | Together,
  host: Host,
): Promise<Ending[]> {
  const { options } = invocation;
  if (typeof job !== "function" || runsSideBySide(invocation)) return onFleet(options.tag, job, host);
  const fleet = await host.fleet();
  const chosen = targets === "every" ? await chosenOf(fleet, options) : [await fleet.get(options.firewall)];
  const endings: Ending[] = [];
  for (const target of chosen) {
    const label = printsFile ? { name: target.name, oneOfSeveral: false } : target;
    endings.push(await report(host, label, (output) => job(target, output), target));
  }
  return endings;
}

async function onOperands(job: OnOperands, host: Host): Promise<Ending[]> {
  const endings: Ending[] = [];
  await job.onOperands(async (target, work) => {
    const ending = await report(host, target, work, "firewall" in target ? target : undefined);
    endings.push(ending);
    return ending;
  });
  return endings;
}

/** Runs a subcommand on its firewalls. One firewall's failure does not stop another. Throws only `UsageError`. */
export async function execute(invocation: Invocation, given: Host): Promise<Ending[]> {
  const subcommand = SUBCOMMANDS[invocation.name] as Subcommand;
  if (!subcommand.load) throw new UsageError(`${invocation.name} is a dialog of Pi's. Run it there.`);
  const label = { name: invocation.options.firewall ?? DEFAULT_FIREWALL, oneOfSeveral: false };
  const host = withOneQuestionAtATime("share" in invocation.options ? withoutNames(given) : given);
  try {
    const job = await (await subcommand.load(invocation))(invocation, host);
    if (!job) return [];
    if ("onOperands" in job) return await onOperands(job, host);
    return "alone" in job ? [await report(host, label, job.alone)] : await onTargets(invocation, subcommand, job, host);
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    return [await report(host, label, () => Promise.reject(error))];
  }
}

/** For results that are sent to others. A failure's reason may quote names, so the result has only its code. */
function withoutNames(host: Host): Host {
  const open: Host["open"] = ({ name }) => {
    const sink = host.open({ name, oneOfSeveral: false });
    return {
      write: (part) => sink.write(part),
      notice: (text) => sink.notice(text),
      progress: (text) => sink.progress(text),
      end: ({ firewall: _, ...json }, failure) =>
        sink.end(failure ? { ok: false, error: { outcome: failure.outcome, code: failure.code } } : json, failure),
    };
  };
  return Object.create(host, { open: { value: open } });
}

/** Firewalls run side by side, and there is one keyboard. */
function withOneQuestionAtATime(host: Host): Host {
  const inTurn = pLimit(1);
  const confirm: Host["confirm"] = (details, ...rest) =>
    inTurn(() => host.confirm?.(withoutControls(details), ...rest) ?? false);
  return Object.create(host, { confirm: { get: () => host.confirm && confirm } });
}
