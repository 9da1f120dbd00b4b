// Questions about a configuration, as callers see them. Each reads the firewall, a backup or a file, and is redacted.

import {
  type Configuration,
  describeChange,
  type ExpectedFlow,
  type ExportHeader,
  type Finding,
  type Flow,
  type FlowSet,
  frameExport,
  isAddressOrPort,
  ModelError,
  Policy,
  type Reachable,
  type Trace,
  type TraceOptions,
  type Use,
} from "@pi-clavister/cos-model";
import { ActivationWatch } from "../commit/watch.ts";
import { noteFormerSecrets } from "../history/former-secrets.ts";
import type { Compared } from "../reading/compared.ts";
import { compare, type DiffSides } from "../reading/diff.ts";
import { digestOfExport, loadSource, ownerOf, readSource, viewOf } from "../reading/export.ts";
import { fetchCurrent, loadConfiguration, type Reader } from "../reading/load.ts";
import { loadPending } from "../reading/pending/load.ts";
import { readStandingRules } from "../reading/standing-rules.ts";
import type { LogSource } from "../reading/traffic/files.ts";
import { countUsage, type Usage } from "../reading/traffic/usage.ts";
import { Exit } from "../safety/exit.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { Secrets } from "../safety/secrets.ts";
import { type CallOptions, type Firewall, TRANSACT } from "./firewall.ts";

export interface QuestionOptions extends CallOptions {
  /** A backup's name, or the path of a backup or file. The firewall itself by default. */
  from?: string;
  /** Answer as if the firewall's pending edits were committed. */
  pending?: boolean;
}

export interface Answered {
  /** What was read. */
  from: string;
  warnings: string[];
  alert?: string;
}

export type DiffOptions = DiffSides & CallOptions;

export interface ConfigDiff extends Compared, Answered {
  /** The changes as text. Empty when nothing differs. */
  diff: string;
}

/** Without a firewall, only files can be read. */
export async function withReader<Result>(
  firewall: Firewall | undefined,
  options: CallOptions,
  onlyFiles: boolean,
  work: (reader: Reader) => Promise<Result>,
): Promise<Result & { alert?: string }> {
  if (firewall)
    return firewall[TRANSACT](options, (transaction) =>
      new ActivationWatch(transaction).aroundWorkflow(() => work(transaction)),
    );
  const exit = new Exit(new Secrets());
  try {
    if (!onlyFiles) throw new Fault("not sent", "no-config", "Give a firewall, or the path of a file.");
    return exit.result({ ...(await work({ warnings: [], signal: options.signal })), alert: undefined });
  } catch (error) {
    throw exit.failure(toFault(error));
  }
}

export function ask<Result>(
  firewall: Firewall | undefined,
  options: QuestionOptions,
  question: (configuration: Configuration, reader: Reader) => Result | Promise<Result>,
): Promise<Result & Answered> {
  return withReader(firewall, options, options.from !== undefined, async (reader) => {
    const { from, configuration } = await (options.pending
      ? loadPending(reader, options.from)
      : loadConfiguration(reader, options.from));
    return { ...(await question(configuration, reader)), from, warnings: reader.warnings };
  });
}

/** Compares the firewall with a backup, or two backups, object by object. */
export async function diffConfiguration(
  firewall: Firewall | undefined,
  options: DiffOptions = {},
): Promise<ConfigDiff> {
  const compared = await withReader(firewall, options, Boolean(options.from && options.to), (reader) =>
    compare(reader, options),
  );
  return { ...compared, diff: compared.changes.map(describeChange).join("\n") };
}

/** What the rules do with each flow. */
export function traceFlows(
  firewall: Firewall | undefined,
  flows: (Flow | FlowSet | ExpectedFlow)[],
  options: QuestionOptions & Pick<TraceOptions, "nearMisses" | "at"> = {},
): Promise<Answered & { traces: (Trace & { miss?: string })[] }> {
  return ask(firewall, options, (configuration) => {
    const policy = new Policy(configuration, { now: new Date() });
    const traces = flows.map((asked) => {
      if (!("flow" in asked)) return policy.trace(asked, options);
      try {
        return policy.check(asked, options);
      } catch (error) {
        throw error instanceof ModelError ? new ModelError(error.message, asked.line) : error;
      }
    });
    return { traces };
  });
}

/** What is allowed of a set of packets, by rule. */
export function findReach(
  firewall: Firewall | undefined,
  flow: FlowSet,
  options: QuestionOptions = {},
): Promise<Answered & Reachable> {
  return ask(firewall, options, (configuration) => new Policy(configuration, { now: new Date() }).reach(flow));
}

/** With those of the firewall's standing rules, if it has any. */
export async function findingsOf(
  policy: Policy,
  { settings, peerPath }: Reader,
  { kinds }: { kinds?: Finding["kind"][] },
): Promise<Finding[]> {
  const standing = kinds?.includes("violated") === false ? undefined : await readStandingRules(settings, peerPath);
  return policy.audit({ kinds, standing });
}

/** Rules that no packet reaches, and other faults of the policy. */
export function auditConfiguration(
  firewall: Firewall | undefined,
  options: QuestionOptions & { kinds?: Finding["kind"][] } = {},
): Promise<Answered & { findings: Finding[] }> {
  return ask(firewall, options, async (configuration, reader) => ({
    findings: await findingsOf(new Policy(configuration, { now: new Date() }), reader, options),
  }));
}

/** What refers to a name, or contains an address or a port. */
export async function findUses(
  firewall: Firewall | undefined,
  query: string,
  options: QuestionOptions = {},
): Promise<Answered & { uses: Use[] }> {
  const answer = await ask(firewall, options, (configuration) => ({ uses: new Policy(configuration).uses(query) }));
  if (isAddressOrPort(query)) answer.warnings.push("What holds everything, such as all-nets, is left out.");
  return answer;
}

/** What a syslog says about the rules, and whether the model says the same. */
export function readUsage(
  firewall: Firewall | undefined,
  options: Omit<QuestionOptions, "pending"> & { log?: LogSource } = {},
): Promise<Answered & Usage> {
  const { from, log = {} } = options;
  return ask(firewall, options, (configuration, reader) => countUsage(reader, configuration, log, from));
}

/** What a log may call a firewall: its device name and its addresses. */
export function readOwnNames(firewall: Firewall, options: CallOptions): Promise<{ names: string[] }> {
  // It leaves an alert to the call that follows.
  return firewall[TRANSACT](options, async (transaction) => {
    await transaction.enter();
    return { names: new Policy((await fetchCurrent(transaction)).configuration).ownNames() };
  });
}

/** The configuration as a stable script, with placeholders for its secrets. */
export async function exportConfiguration(
  firewall: Firewall | undefined,
  options: QuestionOptions = {},
): Promise<Answered & { script: string }> {
  let header: ExportHeader = {};
  const { commands, ...answer } = await withReader(firewall, options, options.from !== undefined, async (reader) => {
    const source = options.pending ? undefined : await loadSource(reader, options.from);
    const { from, configuration } = source
      ? { from: source.name, configuration: readSource(reader, source) }
      : await loadPending(reader, options.from);
    // The header is ours, and a password that equals the firewall's name must not alter it.
    header = source ? ownerOf(reader, source) : {};
    await noteFormerSecrets(reader.settings, configuration);
    return { commands: viewOf(reader, configuration).commands, from, warnings: reader.warnings };
  });
  return { ...answer, script: frameExport(commands, { ...header, digest: digestOfExport(commands) }) };
}
