// A key that has been replaced may still stand in a comment, and may still open the other end of its tunnel.

import type { Settings } from "@pi-clavister/config";
import type { ConfigObject, Configuration } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { noteSecretsAmong, propertiesOfFile } from "../safety/configured-secrets.ts";
import { type StoredVersion, sideOf } from "./version-files.ts";
import { changesOf, listVersions } from "./versions.ts";

type Property = [name: string, value: string];

/** Those of the configuration before a version, if it replaced or removed any. */
async function secretsBefore(settings: Settings, version: StoredVersion): Promise<Property[]> {
  const properties = (await changesOf(settings, version)).flatMap((change) => change.properties);
  const before = properties.some(({ secret, from }) => secret && from !== null) && (await sideOf(version, "before"));
  if (!before) return [];
  const eachProperty = propertiesOfFile(before.content, settings.encoding);
  const found: Property[] = [];
  const isSecret = new Map<string, boolean>();
  eachProperty((name, value) => {
    if (!isSecret.has(name)) isSecret.set(name, isSecretName(name));
    // A match would keep the whole file in memory.
    if (isSecret.get(name)) found.push([name, structuredClone(value)]);
  });
  return found;
}

/** Makes the secrets in the history known values, but none that is now a name. A damaged backup does not stop it. */
export async function noteFormerSecrets(settings: Settings | undefined, { root }: Configuration): Promise<void> {
  if (!settings) return;
  const former = new Map<string, string>();
  for (const version of await listVersions(settings).catch(() => []))
    for (const [name, value] of await secretsBefore(settings, version).catch(() => [])) former.set(value, name);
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
