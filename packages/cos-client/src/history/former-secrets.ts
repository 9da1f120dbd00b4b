// A key that has been replaced may still stand in a comment, and may still open the other end of its tunnel.

import type { Settings } from "@pi-clavister/config";
import type { ConfigObject, Configuration } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { noteSecretsAmong, propertiesOfFile } from "../safety/configured-secrets.ts";
import { Fault } from "../safety/fault.ts";
import type { Snapshot } from "./backups.ts";
import { findUnlinkedFiles } from "./gaps.ts";
import { sideOf } from "./version-files.ts";
import { changesOf, listVersions, storedConfigurations } from "./versions.ts";

/** The stored configurations that may have a secret which a later one lacks. */
async function* withFormerSecrets(settings: Settings): AsyncGenerator<Snapshot | undefined> {
  const versions = await listVersions(settings);
  if ((await findUnlinkedFiles(settings, versions)).length > 0) {
    for await (const { snapshot } of storedConfigurations(settings)) yield snapshot;
    return;
  }
  for (const version of versions) {
    const changes = await changesOf(settings, version).catch(() => []);
    if (changes.some(({ properties }) => properties.some(({ secret, from }) => secret && from !== null)))
      yield (await sideOf(version, "before").catch(() => undefined))?.snapshot;
  }
}

/** Each value, with the name of its property. A history that cannot be read gives what came before the failure. */
async function findFormerSecrets(settings: Settings): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const isSecret = new Map<string, boolean>();
  const visit = (name: string, value: string): void => {
    if (!isSecret.has(name)) isSecret.set(name, isSecretName(name));
    // A match would keep the whole file in memory.
    if (isSecret.get(name) && !found.has(value)) found.set(structuredClone(value), name);
  };
  try {
    for await (const snapshot of withFormerSecrets(settings)) {
      const file = snapshot?.package ?? snapshot?.script;
      if (file) propertiesOfFile(file, settings.encoding)(visit);
    }
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  }
  return found;
}

/** Makes the secrets in the history known values, but none that is now a name. */
export async function noteFormerSecrets(settings: Settings | undefined, { root }: Configuration): Promise<void> {
  if (!settings) return;
  const former = await findFormerSecrets(settings);
  if (former.size === 0) return;
  noteSecretsAmong((visit) => {
    const visitAll = ({ properties, children }: ConfigObject): void => {
      for (const [name, value] of Object.entries(properties)) if (typeof value === "string") visit(name, value);
      children.forEach(visitAll);
    };
    for (const [value, name] of former) visit(name, value);
    visitAll(root);
  });
}
