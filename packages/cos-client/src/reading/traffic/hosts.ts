// One log may hold the lines of several firewalls.

import { matchesGlob } from "node:path";
import { firewallNameOf, firewallPath, loadSettings, scanFirewalls } from "@pi-clavister/config";
import type { Policy } from "@pi-clavister/cos-model";
import type { Reader } from "../load.ts";
import { badLog, type LogSource } from "./files.ts";

const MOST_HOSTS = 10_000;
const MOST_NAMED = 10;

/** A name goes without its domain, so that `fw1.example.org` is `fw1`. So are `source@fw1` and `fw1/relay`. */
function plain(host: string): string {
  const lower = host.toLowerCase().replace(/^::ffff:|^.*@|\/.*|(?<=\.\d+):\d+$/g, "");
  return /^[\d.]+$|:/.test(lower) ? lower : (lower.split(".")[0] as string);
}

export function listHosts(hosts: string[]): string {
  const named = hosts.filter(Boolean);
  const shown = named.slice(0, MOST_NAMED).map((host) => JSON.stringify(host));
  const more = named.length > MOST_NAMED ? [`${named.length - MOST_NAMED} more`] : [];
  return [...shown, ...more, ...(hosts.includes("") ? ["lines without a host"] : [])].join(", ");
}

/** Decides, line by line, whose lines count. */
export class HostChoice {
  readonly #isGiven: boolean;
  readonly #isShared: boolean;
  readonly #own: string[];
  readonly #others: Set<string>;
  /** Each host that was seen, and whether it is this firewall by name or address. */
  readonly #seen = new Map<string, boolean>();
  /** While no line names this firewall: the first host, which is meant if it stays the only one. */
  #guess: string | undefined;

  /**
   * `others` are the user's other firewalls. Without them, the user has named the hosts, and no other is guessed. Nor is
   * one where the log `isShared`, since each of its firewalls would guess the same.
   */
  constructor(own: string[], others?: string[], isShared = false) {
    this.#isGiven = others === undefined;
    this.#isShared = isShared;
    this.#own = own.map((each) => each.trim().toLowerCase());
    this.#others = new Set(others?.map(plain));
  }

  #isOwn(host: string): boolean {
    const lower = host.toLowerCase();
    // Two full names must be equal, since each site may have its own `fw1`.
    return this.#own.some((own) => own === lower || own === plain(lower) || plain(own) === lower);
  }

  /** `restart` says that the lines so far were a wrong guess. A line without a host counts until `hosts` has a doubt. */
  take(host: string): "count" | "skip" | "restart" {
    let isOwn = this.#seen.get(host);
    if (isOwn !== undefined) return isOwn || host === this.#guess ? "count" : "skip";
    isOwn = host === "" ? !this.#isGiven : this.#isOwn(host);
    const isFirst = this.#seen.size === (this.#seen.has("") ? 1 : 0);
    if (isOwn || this.#seen.size < MOST_HOSTS) this.#seen.set(host, isOwn);
    if (isOwn && host && this.#guess !== undefined) {
      this.#guess = undefined;
      return "restart";
    }
    if (!isOwn && isFirst && !this.#isGiven && !this.#others.has(plain(host))) this.#guess = host;
    return isOwn || host === this.#guess ? "count" : "skip";
  }

  /** The hosts whose lines were left out, and which are none of the user's other firewalls. None if the user chose. */
  strangers(): string[] {
    if (this.#isGiven) return [];
    const skipped = [...this.#seen].flatMap(([host, isOwn]) => (isOwn || host === this.#guess ? [] : host));
    return skipped.filter((host) => !this.#others.has(plain(host)));
  }

  /** The hosts whose lines were counted. It fails where that may have been the wrong ones. */
  hosts(): string[] {
    const named = [...this.#seen.keys()].filter(Boolean);
    const own = named.filter((host) => this.#seen.get(host));
    const counted = own.length === 0 && this.#guess !== undefined ? [this.#guess] : own;
    const isSure = own.length > 0 && (this.#isGiven || !this.#seen.has(""));
    const isOnlyOne = counted.length === named.length && !this.#isGiven && !this.#isShared;
    if (isSure || isOnlyOne || this.#seen.size === 0) return counted;
    const list = listHosts([...this.#seen.keys()]);
    if (this.#isShared)
      throw badLog(
        `The log is given for several firewalls, and does not tell which lines are this one's. It has: ${list}. Set trafficLogHost to its name there, or trafficLog to a file of its own, or ask for it alone with --firewall and --log.`,
      );
    const problem = this.#isGiven ? "No line of the log is from that host." : "Which host in the log is this firewall?";
    throw badLog(`${problem} The log has: ${list}. Say which is meant with --host, or the setting trafficLogHost.`);
  }
}

async function firewallAt(path: string): Promise<{ hosts: string[]; logs: string[] }> {
  const settings = await loadSettings(path).catch(() => undefined);
  const hosts = [firewallNameOf(path), settings?.host ?? [], settings?.trafficLogHost?.split(",") ?? []].flat();
  return { hosts, logs: settings?.trafficLog ?? [] };
}

function namesFile(pattern: string, file: string): boolean {
  // Most patterns differ early, and matching each file with each firewall's would be slow.
  const [start = ""] = pattern.split(/[*?[{]/);
  return file === pattern || (start !== pattern && file.startsWith(start) && matchesGlob(file, pattern));
}

/** Unless its hosts are given, a firewall is known by its names and addresses, and by those of its HA peer. */
export async function chooseHosts(
  reader: Reader,
  policy: Policy,
  source: LogSource,
  files: string[],
): Promise<HostChoice> {
  const { settings, peerPath, defaultPath } = reader;
  const given = source.host ?? settings?.trafficLogHost;
  if (given !== undefined) return new HostChoice(given.split(","));
  const names = defaultPath === undefined ? [] : (await scanFirewalls(defaultPath)).names;
  const own = [settings?.path, peerPath].flatMap((path) => path || []);
  const others = names.map((name) => firewallPath(defaultPath ?? "", name)).filter((path) => !own.includes(path));
  const [ours = [], theirs = []] = await Promise.all([own, others].map((paths) => Promise.all(paths.map(firewallAt))));
  const [ourHosts = [], theirHosts = []] = [ours, theirs].map((each) => each.flatMap(({ hosts }) => hosts));
  const isShared = source.files
    ? source.isForFleet && others.length > 0
    : theirs.some(({ logs }) => logs.some((pattern) => files.some((file) => namesFile(pattern, file))));
  // Several sites may have the same device name, or the same address inside.
  const ownNames = policy.ownNames().filter((name) => !theirHosts.includes(name));
  return new HostChoice([...ourHosts, ...ownNames], theirHosts, isShared);
}
