// One log may hold the lines of several firewalls.

import { type Policy, upkeepOf } from "@pi-clavister/cos-model";
import type { Reader } from "../load.ts";
import { badLog, type LogSource } from "./files.ts";
import { bare, isAmong, listHosts, plain } from "./host-names.ts";
import { findSenders, type Sender } from "./senders.ts";

const MOST_HOSTS = 10_000;
const SAY_WHICH = "Say which is meant with --host, or the setting trafficLogHost.";
const TELL_APART =
  "Set trafficLogHost to a name that is its alone, or trafficLog to a file of its own, or ask for it alone with --firewall and --log.";

/** What is known before the log is read. */
interface Known {
  /** What the user or the settings call this firewall and its HA peer. */
  named: string[];
  /** Their device names and addresses, which another site may have too. */
  configured: string[];
  /** The user has named the hosts, so no other counts. */
  isGiven: boolean;
  /** The user has named the log. */
  isLogGiven: boolean;
  others: Sender[];
  /** It has an HA peer whose device name is not known. */
  hasUnknownPeer(): boolean;
}

/** Decides, line by line, whose lines count. */
export class HostChoice {
  readonly #known: Known;
  readonly #own: string[];
  readonly #others: Set<string>;
  /** Each host that was seen, and whether it is this firewall by name or address. */
  readonly #seen = new Map<string, boolean>();
  /** While no line names this firewall: the first host, which is meant if it stays the only one. */
  #guess: string | undefined;

  constructor(known: Known) {
    this.#known = known;
    this.#others = new Set(known.others.flatMap(({ name, hosts }) => [name, ...hosts]).map(plain));
    this.#own = [...known.named, ...known.configured.filter((name) => !this.#others.has(name.toLowerCase()))];
  }

  /** `restart` says that the lines so far were a wrong guess. A line without a host counts until `settle` has a doubt. */
  take(host: string): "count" | "skip" | "restart" {
    let isOwn = this.#seen.get(host);
    if (isOwn !== undefined) return isOwn || host === this.#guess ? "count" : "skip";
    const { isGiven } = this.#known;
    isOwn = host === "" ? !isGiven : isAmong(this.#own, host);
    const isFirst = this.#seen.size === (this.#seen.has("") ? 1 : 0);
    if (isOwn || this.#seen.size < MOST_HOSTS) this.#seen.set(host, isOwn);
    if (isOwn && host && this.#guess !== undefined) {
      this.#guess = undefined;
      return "restart";
    }
    if (!isOwn && isFirst && !isGiven && !this.#others.has(plain(host))) this.#guess = host;
    return isOwn || host === this.#guess ? "count" : "skip";
  }

  /**
   * The hosts whose lines were counted, and those that were left out and are none of the user's other firewalls. It fails
   * where the wrong ones may have been counted.
   */
  async settle(): Promise<{ hosts: string[]; strangers: string[] }> {
    if (this.#seen.size === 0) return { hosts: [], strangers: [] };
    const hosts = this.#counted();
    for (const host of hosts) await this.#refuseIfOthers(host);
    const strangers = await this.#strangers();
    if (strangers.length > 0 && new Set(hosts.map(plain)).size < 2 && this.#known.hasUnknownPeer())
      throw badLog(
        `Is one of these this firewall's HA peer: ${listHosts(strangers)}? Give the names of both nodes with --host or the setting trafficLogHost, parted by a comma, or take a backup of the peer.`,
      );
    return { hosts, strangers };
  }

  #refuse(problem: string, fix: string): never {
    throw badLog(`${problem} The log has: ${listHosts([...this.#seen.keys()])}. ${fix}`);
  }

  #counted(): string[] {
    const { isGiven, others } = this.#known;
    const named = [...this.#seen.keys()].filter(Boolean);
    const own = named.filter((host) => this.#seen.get(host));
    const inDomains = own.filter((host) => bare(host) !== plain(host));
    const inFull = new Set(this.#own.map(bare));
    const isNamesake = (host: string): boolean =>
      !inFull.has(bare(host)) && inDomains.some((other) => plain(other) === plain(host) && bare(other) !== bare(host));
    if (inDomains.some(isNamesake)) this.#refuse("Hosts in several domains have this firewall's name.", SAY_WHICH);
    if (own.length > 0 && (isGiven || !this.#seen.has(""))) return own;
    // Each of them would make the same guess.
    if (others.some(({ shares }) => shares))
      this.#refuse("The log is given for several firewalls, and does not tell which lines are this one's.", TELL_APART);
    if (isGiven) this.#refuse("No line of the log is from that host.", SAY_WHICH);
    const counted = own.length === 0 && this.#guess !== undefined ? [this.#guess] : own;
    return counted.length === named.length
      ? counted
      : this.#refuse("Which host in the log is this firewall?", SAY_WHICH);
  }

  /** Sites that were set up alike have the same device name, or the same address inside. */
  async #refuseIfOthers(host: string): Promise<void> {
    const { named, others, isLogGiven } = this.#known;
    const isGuess = host === this.#guess;
    for (const other of others.filter(({ shares }) => shares || (isGuess && isLogGiven))) {
      const names = other.isNamed ? [] : isAmong(named, host) ? (other.liveNames ?? []) : await other.ownNames();
      const which = `${JSON.stringify(host)} in the log`;
      if (isAmong([...other.hosts, ...(names ?? [])], host))
        throw badLog(`${which} may be the firewall ${other.name}. ${isGuess ? SAY_WHICH : TELL_APART}`);
      if (!names && !isLogGiven)
        throw badLog(
          `${which} may also be the name of ${other.name}, which has the same trafficLog. Take a backup of that, which shows its names, or set trafficLogHost.`,
        );
    }
  }

  async #strangers(): Promise<string[]> {
    const skipped = [...this.#seen].flatMap(([host, isOwn]) => (isOwn || host === this.#guess ? [] : host));
    let left = this.#known.isGiven ? [] : skipped.filter((host) => !this.#others.has(plain(host)));
    for (const other of this.#known.others) {
      const names = new Set(left.length > 0 ? (await other.ownNames())?.map(plain) : []);
      left = left.filter((host) => !names.has(plain(host)));
    }
    return left;
  }
}

/** Unless its hosts are given, a firewall is known by its names and addresses, and by those of its HA peer. */
export async function chooseHosts(
  reader: Reader,
  policy: Policy,
  source: LogSource,
  files: string[],
): Promise<HostChoice> {
  const known = { configured: [], isLogGiven: source.files !== undefined, hasUnknownPeer: (): boolean => false };
  if (source.host !== undefined)
    return new HostChoice({ ...known, named: source.host.split(","), isGiven: true, others: [] });
  const { own, others } = await findSenders(reader, source, files);
  const [self, peer] = own;
  const named = own.flatMap(({ hosts }) => hosts);
  const peerNames = peer?.isNamed ? [] : await peer?.ownNames();
  if (self?.isNamed) return new HostChoice({ ...known, named, configured: peerNames ?? [], isGiven: true, others });
  return new HostChoice({
    ...known,
    named,
    configured: [...policy.ownNames(), ...(peerNames ?? [])],
    isGiven: false,
    others,
    hasUnknownPeer: () => !peerNames && Boolean(peer ?? upkeepOf(policy.configuration).cluster),
  });
}
