import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import { FirewallError, type NamedFirewall } from "@pi-clavister/cos-client";
import type { Invocation } from "./definition.ts";
import type { Host, Label, Output, Verdict, Visit } from "./host.ts";
import { SUBCOMMANDS, type Subcommand } from "./list.ts";
import { type Failure, failureFields, toFailure } from "./result.ts";

/** How the work ended on one firewall. */
export interface Ending {
  firewall: string;
  verdict?: Verdict;
  failure?: Failure;
}

async function report(
  host: Host,
  label: Label,
  work: (output: Output) => Promise<Verdict>,
  target?: NamedFirewall,
): Promise<Ending> {
  const sink = host.open(label);
  const ending: Ending = { firewall: label.name };
  const output: Output = {
    json: {},
    write: (part) => sink.write({ output: "", lateOutput: "", notes: [], ...part }),
    notice: (text) => sink.notice(text),
    progress: (text) => sink.progress(text),
  };
  try {
    ending.verdict = await work(output);
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    ending.failure = toFailure(error, host.nextSteps, target);
    output.json.error = failureFields(ending.failure);
  }
  await sink.end({ firewall: label.name, ok: !ending.failure, ...output.json }, ending.failure);
  return ending;
}

async function visitTargets(
  invocation: Invocation,
  { targets }: Subcommand,
  visit: Visit,
  host: Host,
): Promise<Ending[]> {
  const { firewall: name, all } = invocation.options;
  const fleet = await host.fleet();
  const endings: Ending[] = [];
  const visitOne = async (target: NamedFirewall): Promise<void> =>
    void endings.push(await report(host, target, (output) => visit(target, output), target));
  if (all !== undefined) await fleet.forEach(visitOne);
  else if (targets !== "every" || name !== undefined) await visitOne(await fleet.get(name));
  else for (const target of await fleet.all()) await visitOne(target);
  return endings;
}

/** Runs a subcommand on its firewalls. One firewall's failure does not stop another. Throws only `UsageError`. */
export async function execute(invocation: Invocation, host: Host): Promise<Ending[]> {
  const subcommand = SUBCOMMANDS[invocation.name] as Subcommand;
  const label = { name: invocation.options.firewall ?? DEFAULT_FIREWALL, oneOfSeveral: false };
  try {
    const job = await (await subcommand.load())(invocation, host);
    if (typeof job === "function") return await visitTargets(invocation, subcommand, job, host);
    return job ? [await report(host, label, job.alone)] : [];
  } catch (error) {
    if (!(error instanceof FirewallError)) throw error;
    return [await report(host, label, () => Promise.reject(error))];
  }
}
