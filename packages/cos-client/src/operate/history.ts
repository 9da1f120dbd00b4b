// Questions about the past. They use no network, and are redacted.

import type { Settings } from "@pi-clavister/config";
import type { Change, Configuration, Effects, Flip, Flow, FlowSet, Trace } from "@pi-clavister/cos-model";
import { effectsOf, FlowFollower, ModelError, Policy } from "@pi-clavister/cos-model";
import { readSnapshot } from "../history/snapshot.ts";
import type { StoredVersion, Version } from "../history/version-files.ts";
import { sideOf } from "../history/version-files.ts";
import { versionNumbered } from "../history/version-names.ts";
import { addTraffic, changesOf, configurationsOf, listVersions, newestStored } from "../history/versions.ts";
import { cancelled } from "../safety/fault.ts";
import type { CallOptions } from "./firewall.ts";
import { type Firewall, TRANSACT } from "./firewall.ts";

export type ListedVersion = Version & { backup: string; changes: Change[] };
export type FlowFlip = ListedVersion & Flip;

export interface HistoryOptions extends CallOptions {
  since?: Date | undefined;
  /** Only the versions that changed an object of this name, or put it into or took it out of a property. */
  name?: string | undefined;
  /** For how many of the newest to work out the traffic, where that is not noted yet. */
  withTraffic?: number;
}

function listed({ folder: _folder, slot: _slot, ...version }: StoredVersion, changes: Change[]): ListedVersion {
  return { ...version, changes };
}

async function versionsSince(settings: Settings, since: Date | undefined): Promise<StoredVersion[]> {
  return (await listVersions(settings)).filter(({ time }) => !since || time >= since.toISOString()).reverse();
}

function concerns({ path, properties }: Change, name: string): boolean {
  const isIt = (text: string | undefined): boolean =>
    text?.split("/").at(-1)?.toLowerCase() === name.split("/").at(-1)?.toLowerCase();
  const holds = (list: string | null): boolean => list?.split(",").some(isIt) ?? false;
  return (
    path.some((step) => isIt(step.name ?? step.type)) || properties.some(({ from, to }) => holds(from) !== holds(to))
  );
}

/** Newest first. */
export function readHistory(firewall: Firewall, options: HistoryOptions = {}): Promise<{ versions: ListedVersion[] }> {
  const { since, name, withTraffic = 0 } = options;
  return firewall[TRANSACT](options, async ({ settings }) => {
    const found = new Map<StoredVersion, Change[]>();
    for (const version of await versionsSince(settings, since)) {
      const changes = (await changesOf(settings, version)).filter(
        (change) => name === undefined || concerns(change, name),
      );
      if (name === undefined || changes.length > 0) found.set(version, changes);
    }
    await addTraffic(settings, [...found.keys()].slice(0, withTraffic));
    return { versions: [...found].map(([version, changes]) => listed(version, changes)) };
  });
}

/** One version, with its effects if both its sides are stored. */
export function readVersion(
  firewall: Firewall,
  number: number,
  options: CallOptions = {},
): Promise<{ version: ListedVersion; effects?: Effects }> {
  return firewall[TRANSACT](options, async ({ settings }) => {
    const version = versionNumbered(await listVersions(settings), number);
    const { before, after } = await configurationsOf(settings, version);
    const effects =
      before && after && effectsOf(before, after, { username: settings.username, now: new Date(version.time) });
    return { version: listed(version, await changesOf(settings, version)), effects };
  });
}

/** Each version that changed a flow's verdict, newest first. `unread` are those whose sides are not stored. */
export function findFlips(
  firewall: Firewall,
  flow: Flow | FlowSet,
  options: HistoryOptions = {},
): Promise<{ flips: FlowFlip[]; unread: number[]; verdict?: Trace["verdict"] }> {
  return firewall[TRANSACT](options, async ({ settings, signal }) => {
    const follower = new FlowFollower(flow);
    const [flips, unread]: [FlowFlip[], number[]] = [[], []];
    // One version's start is usually the end of the one before it.
    let last: { content: Buffer; configuration: Configuration } | undefined;
    const read = async (version: StoredVersion, side: "before" | "after"): Promise<Policy | undefined> => {
      const sighting = await sideOf(version, side);
      if (sighting && !last?.content.equals(sighting.content))
        last = {
          content: sighting.content,
          configuration: readSnapshot(`version ${version.number}`, sighting.snapshot, settings),
        };
      return sighting && last && new Policy(last.configuration, { now: new Date(version.time) });
    };
    const judge = async (version: StoredVersion): Promise<ModelError | undefined> => {
      if (signal.aborted) throw cancelled();
      const [after, before] = [await read(version, "after"), await read(version, "before")];
      if (!before || !after) return void unread.push(version.number);
      const changes = await changesOf(settings, version);
      const flip = follower.flipBetween([before, after], changes);
      if (flip instanceof ModelError) return flip;
      if (flip) flips.push({ ...listed(version, changes), ...flip });
      return undefined;
    };
    // A name that is gone now is found in an earlier version.
    const waiting: StoredVersion[] = [];
    for (const version of await versionsSince(settings, options.since)) if (await judge(version)) waiting.push(version);
    for (const version of waiting.toReversed()) {
      const failure = await judge(version);
      if (failure) throw failure;
    }
    const newest = await newestStored(settings);
    const policy = newest && new Policy(readSnapshot(newest.name, newest.snapshot, settings), { now: new Date() });
    const current = policy && follower.flowIn(policy);
    if (current instanceof ModelError) throw current;
    return {
      flips: flips.sort((a, b) => b.number - a.number),
      unread,
      verdict: current && policy?.trace(current).verdict,
    };
  });
}
