import {
  carryOut,
  type DeployResult,
  FirewallError,
  formatPlan,
  type LogSource,
  labelled,
  type NamedFirewall,
  type OnBothEnds,
  type Pair,
  parsePlaces,
  parseServiceList,
  planTunnelFrom,
  prepareTunnel,
  type StoredEnd,
  stageTunnel,
  summariseChanges,
  type TunnelWish,
  tunnelKeyName,
} from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host, Job, Label, Output, Reporter, Verdict, Work } from "../host.ts";
import { type Changer, changerFor, writeResult } from "./change.ts";
import { conditionsOf } from "./conditions.ts";
import { parsed } from "./flows.ts";
import { isStaged, ROOM_FOR_EDITS, writeStaging } from "./staging.ts";

function wishOf({ options: { local, remote, service = "any" } }: Invocation): TunnelWish {
  return parsed(() => ({
    local: local === undefined ? undefined : parsePlaces(local),
    remote: remote === undefined ? undefined : parsePlaces(remote),
    services: parseServiceList(service),
  }));
}

function skip(output: Output, why: string): Verdict {
  output.setStatus("skipped");
  output.write({ headline: `Skipped: ${why}. Nothing was sent.` });
  return "declined";
}

async function reportBoth<Result>(
  ends: Pair<Label>,
  outcome: OnBothEnds<Result>,
  report: Reporter,
  write: (result: Result, output: Output) => Verdict,
): Promise<void> {
  for (const at of [0, 1] as const) {
    await report(ends[at], async (output) => {
      if ("results" in outcome) return write(outcome.results[at], output);
      if (outcome.failures[at]) throw outcome.failures[at];
      return skip(output, "a tunnel needs both ends");
    });
  }
}

/** A script that is printed names the key, so that `deploy` can take it. */
function scriptWriter(ends: Pair<Label>): (result: DeployResult, output: Output) => Verdict {
  const key = `PSKAscii={{random:${tunnelKeyName(ends.map(({ name }) => name))}}}`;
  return (result, output) => {
    const commands = result.plan.commands.map((command) => command.replace("PSKAscii=[REDACTED]", key));
    return writeResult({ ...result, plan: { ...result.plan, commands } }, output);
  };
}

/** The second end's failure, with where that leaves the tunnel. */
function withFirstEnd(error: unknown, name: string, { plan }: DeployResult): unknown {
  if (!(error instanceof FirewallError)) return error;
  const held = plan.changes.length > 0 ? `: ${summariseChanges(plan.changes)}, committed` : " already";
  const note = `${name} holds its end${held}. Run the same command again to finish the tunnel with the same key.`;
  const { outcome, code, reason, report, details } = error;
  return new FirewallError(outcome, code, reason, { ...report, notes: [...report.notes, note] }, details);
}

/** The two values of an option that speaks of one firewall. */
function forEachEnd({ options }: Invocation, option: "from" | "host"): Pair<string> | undefined {
  const values = options[option]?.split("\n");
  if (values && values.length !== 2)
    throw new UsageError(`Give --${option} twice: for the first firewall, and then for the second.`);
  return values as Pair<string> | undefined;
}

/** A log that both ends write to calls each by its own name. */
function logAt(at: 0 | 1, log: LogSource | undefined, hosts: Pair<string> | undefined): LogSource | undefined {
  return hosts ? { ...log, host: hosts[at] } : log;
}

async function build(ends: Pair<NamedFirewall>, wish: TunnelWish, changer: Changer, report: Reporter): Promise<void> {
  const { ask, attended, isDryRun, full, host, optionsFor } = changer;
  const prepared = await prepareTunnel(ends, wish, (end) => ({ ...optionsFor(end), attended: attended || isDryRun }));
  if (isDryRun || "failures" in prepared) return reportBoth(ends, prepared, report, scriptWriter(ends));

  const [first, second] = prepared.results;
  if (prepared.results.some(({ plan }) => plan.commands.length > 0)) {
    const details = [labelled(ends[0], formatPlan(first.plan, full)), labelled(ends[1], formatPlan(second.plan, full))];
    const question = `Make these changes on ${ends[0].name} and ${ends[1].name}?`;
    if (!ask) host.open({ name: "", oneOfSeveral: false }).notice(details.join("\n\n"));
    else if (!(await ask(details.join("\n\n"), question, "Deploy both, then commit", host.signal)))
      return reportBoth(ends, prepared, report, (result, output) =>
        writeResult({ ...result, status: "declined" }, output),
      );
  }
  const change = async (at: 0 | 1, output: Output): Promise<Verdict> => {
    const { plan, alert } = prepared.results[at];
    const result = await carryOut(plan, { ...optionsFor(ends[at]), onProgress: output.progress });
    return writeResult({ ...result, alert: result.alert ?? alert }, output);
  };
  const { failure } = await report(ends[0], (output) => change(0, output));
  await report(ends[1], async (output) =>
    failure
      ? skip(output, `${ends[0].name} failed`)
      : change(1, output).catch((error: unknown) => Promise.reject(withFirstEnd(error, ends[0].name, first))),
  );
}

/** With files, a name need not be that of a firewall. One that is brings its backups and standing rules. */
async function fromFiles(invocation: Invocation, files: Pair<string>, wish: TunnelWish, host: Host): Promise<Job> {
  const { operands, options } = invocation;
  const names = operands as [string, string];
  if (!("dry-run" in options)) throw new UsageError("--from changes no firewall. Add --dry-run.");
  const hosts = forEachEnd(invocation, "host");
  const { log, expect } = await conditionsOf(invocation, host);
  const known = await host.fleet().then(async (fleet) => fleet.all().catch(() => []));
  const endAt = async (at: 0 | 1): Promise<StoredEnd & Label> => {
    const { firewall } = known.find(({ name }) => name === names[at]) ?? {};
    const isSetUp = await firewall?.settings().catch((error: unknown) => (error as FirewallError).code !== "no-config");
    return {
      name: names[at],
      oneOfSeveral: true,
      from: files[at],
      log: logAt(at, log, hosts),
      firewall: isSetUp ? firewall : undefined,
    };
  };
  const ends = [await endAt(0), await endAt(1)] as const;
  const { signal, actor } = host;
  return {
    onOperands: async (report) =>
      reportBoth(
        ends,
        await planTunnelFrom(ends, wish, { signal, actor, expect, message: options.message }),
        report,
        scriptWriter(ends),
      ),
  };
}

export const tunnel: Work = async (invocation, host): Promise<Job> => {
  const { operands, options } = invocation;
  const [first = "", second = ""] = operands;
  if (first === second) throw new UsageError("A tunnel needs two different firewalls.");
  if (options.log?.split("\n").includes("-"))
    throw new UsageError("Standard input can be read only once, and a tunnel has two ends. Give --log a path.");
  const wish = wishOf(invocation);
  const files = forEachEnd(invocation, "from");
  if (files) return fromFiles(invocation, files, wish, host);

  const fleet = await host.fleet();
  const ends = [await fleet.get(first), await fleet.get(second)] as const;
  const { signal, actor } = host;
  if (!isStaged(host)) {
    const hosts = forEachEnd(invocation, "host");
    const changer = await changerFor(invocation, host);
    const optionsFor: Changer["optionsFor"] = (end) => {
      const common = changer.optionsFor(end);
      return { ...common, log: logAt(end.name === first ? 0 : 1, common.log, hosts) };
    };
    return { onOperands: (report) => build(ends, wish, { ...changer, optionsFor }, report) };
  }
  const staging = { signal, actor, isDryRun: "dry-run" in options, message: options.message };
  return {
    onOperands: async (report) =>
      reportBoth(ends, await stageTunnel(ends, wish, staging), report, (result, output) =>
        writeStaging(result, invocation, output, result.status === "staged" ? ROOM_FOR_EDITS : undefined),
      ),
  };
};
