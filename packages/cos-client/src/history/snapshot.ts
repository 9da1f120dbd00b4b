import type { Settings } from "@pi-clavister/config";
import type { Configuration } from "@pi-clavister/cos-model";
import { ModelError, readConfiguration } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { noteSecretsOfFile } from "../safety/configured-secrets.ts";
import { Fault } from "../safety/fault.ts";
import type { Snapshot } from "./backups.ts";
import { inspectPackage } from "./package.ts";

export function hasXml({ package: bytes }: Snapshot): boolean {
  return bytes !== undefined && inspectPackage(bytes).kind === "xml";
}

/** The XML holds every object, so the script is read only where there is none, or where `prefer` says so. */
export function readSnapshot(
  name: string,
  snapshot: Snapshot,
  settings: Settings | undefined,
  prefer?: "script",
): Configuration {
  const bytes = hasXml(snapshot) && !(prefer && snapshot.script) ? snapshot.package : snapshot.script;
  try {
    if (!bytes) throw new ModelError("It holds no XML and no script.");
    noteSecretsOfFile(bytes, settings?.encoding);
    return readConfiguration(bytes, { encoding: settings?.encoding, alsoSecret: isSecretName });
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw new Fault("not sent", "bad-backup", `The configuration of ${name} cannot be read. ${error.message}`);
  }
}

/** Whether both come from one save, going by their stamps. */
export function isSameSave(a: Configuration, b: Configuration): boolean {
  return Boolean(a.stamps.ConfigDate) && JSON.stringify(a.stamps) === JSON.stringify(b.stamps);
}
