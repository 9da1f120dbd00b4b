// Questions about several firewalls at once. Their configurations meet here unredacted, and only redacted answers leave.
import {
  type Finding,
  type Flow,
  type FlowSet,
  findTunnelMismatches,
  type HaPeers,
  type Outline,
  outlineOf,
  type Path,
  type PathOptions,
  Policy,
  packetAcross,
  tracePath,
} from "@pi-clavister/cos-model";
import { ActivationWatch } from "../commit/watch.ts";
import { loadConfiguration, type Reader } from "../reading/load.ts";
import { FirewallError } from "../safety/errors.ts";
import type { Exit } from "../safety/exit.ts";
import { toFault } from "../safety/explain.ts";
import { type CallOptions, TRANSACT } from "./firewall.ts";
import type { Fleet, NamedFirewall } from "./fleet.ts";
import { type Answered, findingsOf } from "./questions.ts";

/** `use` may keep what it is given. What it returns is redacted. */
export function withPolicy<Result>(
  { firewall }: NamedFirewall,
  options: CallOptions,
  use: (policy: Policy, exit: Exit, reader: Reader) => Result | Promise<Result>,
): Promise<Result & Answered> {
  return firewall[TRANSACT](options, (transaction, { exit }) =>
    new ActivationWatch(transaction).aroundWorkflow(async () => {
      const { from, configuration } = await loadConfiguration(transaction, undefined);
      return {
        ...(await use(new Policy(configuration, { now: new Date() }), exit, transaction)),
        from,
        warnings: transaction.warnings,
      };
    }),
  );
}

/** Only nodes that name each other are a pair. */
async function haPeersOf(targets: NamedFirewall[]): Promise<HaPeers> {
  const named = new Map<string, string>();
  for (const { name, firewall } of targets) {
    const settings = await firewall.settings().catch(() => undefined);
    if (settings?.haPeer) named.set(name, settings.haPeer);
  }
  return new Map([...named].filter(([name, peer]) => named.get(peer) === name));
}

/** Each firewall's exit also knows its own login. */
function throughAll<Value>(exits: Iterable<Exit>, value: Value): Value {
  return [...exits].reduce((shown, exit) => exit.value(shown), value);
}

/** In the order of the targets, and not of their answers, so that a result is the same each time. */
function inOrder<Value>(targets: NamedFirewall[], values: Map<string, Value>): Map<string, Value> {
  return new Map(targets.flatMap(({ name }) => (values.has(name) ? [[name, values.get(name) as Value]] : [])));
}

export interface FollowOptions extends CallOptions, Pick<PathOptions, "start" | "at"> {
  onProgress?(read: number): void;
}

export interface FollowedPath extends Path {
  unread: { firewall: string; code: string; reason: string }[];
  /** Of the firewalls on the path. */
  warnings: string[];
  alert?: string;
}

/**
 * Reads the firewalls side by side, and follows a packet through them. Its names are looked up in what was read.
 * It throws if the start, or every firewall, cannot be read.
 */
export async function followPath(
  fleet: Fleet,
  targets: NamedFirewall[],
  flow: Flow | FlowSet,
  { start, at, onProgress, ...options }: FollowOptions = {},
): Promise<FollowedPath> {
  const read = new Map<string, Policy>();
  const exits = new Map<string, Exit>();
  const answers = new Map<string, Answered>();
  const failures = new Map<string, FirewallError>();
  await fleet.forEach(async (target) => {
    const { name } = target;
    try {
      const answer = await withPolicy(target, options, (policy, exit) => {
        // A configuration that cannot be analysed fails here, as this firewall's own fault.
        outlineOf(policy);
        read.set(name, policy);
        exits.set(name, exit);
      });
      answers.set(name, answer);
    } catch (error) {
      if (!(error instanceof FirewallError) || name === start || options.signal?.aborted) throw error;
      read.delete(name);
      failures.set(name, error);
    }
    onProgress?.(answers.size + failures.size);
  }, targets);
  const [policies, unread] = [inOrder(targets, read), [...inOrder(targets, failures)]];
  if (policies.size === 0) throw unread[0]?.[1];

  const haPeers = await haPeersOf(targets);
  let path: Path;
  try {
    const packet = packetAcross(policies, flow, start);
    path = tracePath(policies, packet, { start, at, haPeers, unread: unread.map(([name]) => name) });
  } catch (error) {
    const exit = exits.get(start ?? "") ?? ([...exits.values()][0] as Exit);
    throw exit.failure(toFault(error));
  }
  const onPath = new Set(path.hops.map(({ firewall }) => firewall));
  const said = [...inOrder(targets, answers)];
  return {
    ...throughAll(exits.values(), path),
    unread: unread.map(([firewall, { code, reason }]) => ({ firewall, code, reason })),
    warnings: said.flatMap(([name, { warnings }]) =>
      onPath.has(name) ? warnings.map((text) => `${name}: ${text}`) : [],
    ),
    alert: said.flatMap(([name, { alert }]) => (alert ? `${name}: ${alert}` : [])).join("\n") || undefined,
  };
}

/** Audits firewalls one by one, and keeps of each only what it takes to pair their tunnels afterwards. */
export class FleetAudit {
  readonly #targets: NamedFirewall[];
  readonly #outlines = new Map<string, Outline>();
  readonly #exits = new Map<string, Exit>();

  constructor(targets: NamedFirewall[]) {
    this.#targets = targets;
  }

  /** Keeps what it takes to pair a firewall's tunnels, and says whether it has any. */
  note(name: string, policy: Policy, exit: Exit): boolean {
    const outline = outlineOf(policy);
    this.#outlines.set(name, outline);
    this.#exits.set(name, exit);
    return outline.tunnels.length > 0;
  }

  /** The findings that need no other firewall. Without a tunnel, they are all that it has. */
  audit(
    target: NamedFirewall,
    options: CallOptions & { kinds?: Finding["kind"][] } = {},
  ): Promise<Answered & { findings: Finding[]; hasTunnels: boolean }> {
    return withPolicy(target, options, async (policy, exit, reader) => {
      const hasTunnels = this.note(target.name, policy, exit);
      // A slice of the file's text would keep the whole file in memory.
      return {
        findings: structuredClone(await findingsOf(policy, reader, options)),
        hasTunnels,
      };
    });
  }

  /** By firewall, among those that have been audited. */
  async tunnelMismatches(): Promise<Map<string, Finding[]>> {
    const found = findTunnelMismatches(inOrder(this.#targets, this.#outlines), await haPeersOf(this.#targets));
    return new Map([...found].map(([name, findings]) => [name, (this.#exits.get(name) as Exit).value(findings)]));
  }
}
