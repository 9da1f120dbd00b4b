import { join } from "node:path";
import { firewallPath, loadSettings, type Settings, settingsFolders } from "@pi-clavister/config";
import type { KeyFirewall } from "@pi-clavister/config/keys";
import type { KeyRun, RunFirewall } from "../safety/key-run.ts";

const IDENTIFIED = new WeakMap<KeyRun, Promise<KeyFirewall[]>>();

export function isSame(one: KeyFirewall, other: KeyFirewall): boolean {
  return one.hostKeys.some((hostKey) => other.hostKeys.includes(hostKey));
}

export function isAmong(firewalls: KeyFirewall[], firewall: KeyFirewall): boolean {
  return firewalls.some((each) => isSame(each, firewall));
}

/** The nodes of a pair share their configuration, so they are one firewall with the host keys of both. */
export function identify({ name, settings }: RunFirewall, peer: Settings | undefined): KeyFirewall {
  return { name, hostKeys: [...settings.hostKeySha256, ...(peer?.hostKeySha256 ?? [])] };
}

async function findPeer({ name, settings }: RunFirewall, run: KeyRun): Promise<Settings | undefined> {
  const { haPeer, path } = settings;
  if (!haPeer) return undefined;
  const peer =
    run.firewalls.find((each) => each.name === haPeer)?.settings ??
    (await loadSettings(firewallPath(join(settingsFolders(path)[0], "clavister.json"), haPeer)).catch(() => undefined));
  return peer?.haPeer === name ? peer : undefined;
}

export function firewallsOf(run: KeyRun): Promise<KeyFirewall[]> {
  const firewalls =
    IDENTIFIED.get(run) ?? Promise.all(run.firewalls.map(async (each) => identify(each, await findPeer(each, run))));
  IDENTIFIED.set(run, firewalls);
  return firewalls;
}
