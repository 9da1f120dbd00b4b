// All that health reads from a firewall. It sends only reads, and saves nothing.
import { type Configuration, type Upkeep, upkeepOf } from "@pi-clavister/cos-model";
import { readStamps } from "../../commit/evidence.ts";
import type { Transaction } from "../../connection/transaction.ts";
import { hasXml } from "../../history/snapshot.ts";
import { type FirewallClock, readClock } from "../../reading/clock.ts";
import { fetchPackage } from "../../reading/fetch.ts";
import { LIVE, toConfiguration } from "../../reading/load.ts";
import { leavesOut } from "../../reading/pending/left-out.ts";
import { readPending } from "../../reading/pending/list.ts";
import {
  type Associations,
  type HaNode,
  type Licence,
  parseAssociations,
  parseFirmware,
  parseHa,
  parseLicence,
  parseStats,
  type Stats,
} from "../../reading/vitals.ts";
import type { ErrorCode } from "../../safety/errors.ts";
import { toFault } from "../../safety/explain.ts";
import type { Fault } from "../../safety/fault.ts";
import type { HealthLogins } from "./logins.ts";

/** Without a count, a firewall may list only the first few, and not say so. */
const ASSOCIATION_LISTS = ["ipsecstats -num=10000", "ipsec -show -num=10000", "ipsecstats"];
const FEWEST_LISTED_UNASKED = 10;
/** With these the firewall has answered, though not with anything that we can use. */
const REFUSALS: ErrorCode[] = ["bad-backup", "transfer-failed", "question", "too-many-bytes"];

/** What is read from each node of a pair. */
export interface NodeFacts {
  firmware?: string;
  ha?: HaNode | "standalone";
  pending?: string[];
  configuration?: Configuration;
  /** The configuration is known to hold no pending edit. */
  isCommitted?: boolean;
}

/** What could not be read is absent. */
export interface Facts extends NodeFacts {
  stats?: Stats;
  clock?: FirewallClock;
  /** The number of its last activation. */
  version?: number;
  upkeep?: Upkeep;
  licence?: Licence;
  associations?: Associations;
  peer?: NodeFacts;
  /** Why the peer that the settings name was not read. */
  peerFault?: Fault;
  /** Why reading was given up. */
  fault?: Fault;
}

/** One read that fails costs only its own checks. After a second, the rest are not tried, since each would wait as long. */
class Readings {
  readonly transaction: Transaction;
  readonly #faults: Fault[] = [];

  constructor(transaction: Transaction) {
    this.transaction = transaction;
  }

  get fault(): Fault | undefined {
    return this.#faults[1];
  }

  async attempt<Value>(read: (transaction: Transaction) => Promise<Value>): Promise<Value | undefined> {
    if (this.fault) return undefined;
    try {
      return await read(this.transaction);
    } catch (error) {
      const fault = toFault(error);
      if (this.transaction.signal.aborted) throw fault;
      if (fault.outcome !== "rejected" && !REFUSALS.includes(fault.code)) this.#faults.push(fault);
      return undefined;
    }
  }

  async of<Value>(command: string, parse: (output: string) => Value): Promise<Value | undefined> {
    const output = await this.attempt((transaction) => transaction.read({ command }));
    return output === undefined ? undefined : parse(output);
  }
}

/** Where there is no XML, other questions have the firewall write a script. This one leaves no trace. */
async function readSaved(transaction: Transaction, pending: string[] | undefined): Promise<NodeFacts> {
  const snapshot = { package: await fetchPackage(transaction) };
  if (!hasXml(snapshot)) return {};
  const configuration = toConfiguration(LIVE, snapshot, transaction);
  return { configuration, isCommitted: pending && (await leavesOut(transaction, snapshot, pending)) };
}

async function readNode(readings: Readings): Promise<NodeFacts> {
  const firmware = await readings.of("about", parseFirmware);
  const ha = await readings.of("ha", parseHa);
  const pending = await readings.attempt(readPending);
  return { firmware, ha, pending, ...(await readings.attempt((transaction) => readSaved(transaction, pending))) };
}

async function readAssociations(readings: Readings): Promise<Associations | undefined> {
  for (const command of ASSOCIATION_LISTS) {
    const listed = await readings.of(command, parseAssociations);
    if (!listed) continue;
    const mayBeCut = !command.includes("-num") && listed.names.length >= FEWEST_LISTED_UNASKED;
    return { ...listed, isWhole: listed.isWhole && !mayBeCut };
  }
  return undefined;
}

async function readPeer(transaction: Transaction, logins: HealthLogins): Promise<Pick<Facts, "peer" | "peerFault">> {
  try {
    const peer = await transaction.onPeer((node) => logins.enter(node).then(() => readNode(new Readings(node))));
    return { peer };
  } catch (error) {
    if (transaction.signal.aborted) throw error;
    return { peerFault: toFault(error) };
  }
}

export function nodeOf({ ha }: NodeFacts): HaNode {
  return typeof ha === "object" ? ha : {};
}

/** The transaction is logged in. */
export async function readFacts(transaction: Transaction, logins: HealthLogins): Promise<Facts> {
  const readings = new Readings(transaction);
  const clock = await readings.attempt(readClock);
  // Before the download, which loads the firewall, and so that a commit in between is not taken for an open activation.
  const stats = await readings.of("stats", parseStats);
  const version = (await readings.attempt(readStamps))?.version;
  const node = await readNode(readings);
  const upkeep = node.configuration && upkeepOf(node.configuration);
  const licence = await readings.of("license", parseLicence);
  const { isActive, isPeerAlive } = nodeOf(node);
  const associations = upkeep?.tunnels.length && isActive !== false ? await readAssociations(readings) : undefined;
  // A login to a dead peer would hold up this node's result.
  const peer = isPeerAlive === false ? {} : await readPeer(transaction, logins);
  return { ...node, ...peer, clock, stats, version, upkeep, licence, associations, fault: readings.fault };
}
