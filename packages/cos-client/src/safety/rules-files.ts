import { loadExpectSetting, type Settings } from "@pi-clavister/config";
import { toFault } from "./explain.ts";
import { Fault } from "./fault.ts";

export function unchecked(why: string, output?: string): Fault {
  return new Fault("not sent", "rules-unchecked", `The standing rules cannot be checked. ${why}`, { output });
}

/**
 * The files of standing rules that bind a firewall: its own and its HA peer's. The settings are read again, so that a
 * process that has run since before `expect` was added obeys it too.
 */
export async function findRulesFiles(settings: Settings, peerPath?: string): Promise<string[]> {
  try {
    const own = (await loadExpectSetting(settings.path)) || settings.expect;
    const peers = peerPath && (await loadExpectSetting(peerPath));
    return [...new Set([own, peers].flatMap((file) => file || []))];
  } catch (error) {
    throw unchecked(toFault(error).reason);
  }
}
