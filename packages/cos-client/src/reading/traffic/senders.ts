// The user's firewalls, as a log may name them.

import { realpath, stat } from "node:fs/promises";
import { matchesGlob } from "node:path";
import { firewallNameOf, firewallPath, loadSettings, type Settings, scanFirewalls } from "@pi-clavister/config";
import { Policy } from "@pi-clavister/cos-model";
import { readSnapshot } from "../../history/snapshot.ts";
import { newestStored } from "../../history/versions.ts";
import type { Reader } from "../load.ts";
import type { LogSource } from "./files.ts";

export interface Sender {
  name: string;
  /** What its settings call it. */
  hosts: string[];
  /** They give `trafficLogHost`, so the log calls it nothing else. */
  isNamed: boolean;
  /** The same log is read for it. */
  shares: boolean;
  /** Its device name and addresses, if they were read just now. */
  liveNames: string[] | undefined;
  /** Those, or else the ones in its newest backup. Undefined if it has none. */
  ownNames(): Promise<string[] | undefined>;
}

/** For each settings file. Each of a fleet asks for the names of all the others. */
const backedUp = new Map<string, { backup: string; names: Promise<string[] | undefined> }>();

async function readNames(settings: Settings): Promise<string[] | undefined> {
  const stored = await newestStored(settings);
  return stored && new Policy(readSnapshot(stored.name, stored.snapshot, settings)).ownNames();
}

async function namesInBackup(settings: Settings): Promise<string[] | undefined> {
  const { path, backupDirectory } = settings;
  const backup = `${backupDirectory} ${(await stat(backupDirectory).catch(() => undefined))?.mtimeMs}`;
  if (backedUp.get(path)?.backup !== backup)
    backedUp.set(path, { backup, names: readNames(settings).catch(() => undefined) });
  return backedUp.get(path)?.names;
}

const resolved = (path: string): Promise<string> => realpath(path).catch(() => path);

function namesFile(pattern: string, file: string): boolean {
  // Most patterns differ early, and matching each file with each firewall's would be slow.
  const [start = ""] = pattern.split(/[*?[{]/);
  return file === pattern || (start !== pattern && file.startsWith(start) && matchesGlob(file, pattern));
}

async function senderAt(
  path: string,
  { files: given, fleet = new Map() }: LogSource,
  files: string[],
): Promise<Sender> {
  const settings = await loadSettings(path).catch(() => undefined);
  const name = firewallNameOf(path);
  const named = settings?.trafficLogHost?.split(",");
  const patterns = await Promise.all((given ? [] : (settings?.trafficLog ?? [])).map(resolved));
  const liveNames = fleet.get(name);
  return {
    name,
    hosts: named ?? [name, settings?.host ?? []].flat(),
    isNamed: named !== undefined,
    shares: fleet.has(name) || patterns.some((pattern) => files.some((file) => namesFile(pattern, file))),
    liveNames,
    ownNames: async () => liveNames ?? (settings && namesInBackup(settings)),
  };
}

/** This firewall and its HA peer, as far as they have settings, and the user's other firewalls. */
export async function findSenders(
  { settings, peerPath, defaultPath = "" }: Reader,
  source: LogSource,
  files: string[],
): Promise<{ own: Sender[]; others: Sender[] }> {
  const names = defaultPath ? (await scanFirewalls(defaultPath)).names : [];
  const own = [settings?.path, peerPath].flatMap((path) => path || []);
  const others = names.map((name) => firewallPath(defaultPath, name)).filter((path) => !own.includes(path));
  const paths = [...new Set([...files, ...(await Promise.all(files.map(resolved)))])];
  const sendersAt = (each: string[]): Promise<Sender[]> =>
    Promise.all(each.map((path) => senderAt(path, source, paths)));
  return { own: await sendersAt(own), others: await sendersAt(others) };
}
