import { createHash } from "node:crypto";
import {
  type Configuration,
  type ExportFile,
  type ExportHeader,
  ExportView,
  isExport,
  ModelError,
  parseExport,
} from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { Transaction } from "../connection/transaction.ts";
import type { StoredBackup } from "../history/backups.ts";
import { hasXml } from "../history/snapshot.ts";
import { Fault } from "../safety/fault.ts";
import { redactText } from "../safety/secrets.ts";
import { FROM_SCRIPT, fetchSnapshot, LIVE, loadStored, type Reader, toConfiguration } from "./load.ts";

/** It is made from redacted commands, so it tells nothing that they do not. */
export function digestOfExport(commands: string[]): string {
  return createHash("sha256").update(commands.join("\n")).digest("hex").slice(0, 32);
}

/** Masked as it would be on its way out. */
export function viewOf(reader: Reader, configuration: Configuration): ExportView {
  const redact = reader instanceof Transaction ? (line: string): string => reader.redact(line) : redactText;
  return new ExportView(configuration, redact, isSecretName);
}

/** A backup or a file if `from` names one, and else the firewall. */
export async function loadSource(reader: Reader, from: string | undefined): Promise<StoredBackup> {
  return from === undefined
    ? { name: LIVE, snapshot: await fetchSnapshot(reader as Transaction), hostKeys: reader.settings?.hostKeySha256 }
    : loadStored(reader, from);
}

export function readSource(reader: Reader, { name, snapshot }: StoredBackup): Configuration {
  const configuration = toConfiguration(name, snapshot, reader);
  if (configuration.source === "script") reader.warnings.push(FROM_SCRIPT);
  return configuration;
}

/** Nothing vouches for a loose file. */
export function ownerOf(reader: Reader, { isFile, isForeign, hostKeys }: StoredBackup): ExportHeader {
  return reader instanceof Transaction && hostKeys && !isFile && !isForeign ? { firewall: reader.name, hostKeys } : {};
}

/** `work` reads the file of this name, and its errors say so. */
export function inExport<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw new Fault("not sent", "bad-backup", `The configuration of ${name} cannot be read. ${error.message}`);
  }
}

/** Undefined if the file is no export. */
export function exportIn({ name, snapshot, isFile }: StoredBackup): ExportFile | undefined {
  const text = isFile && !hasXml(snapshot) ? snapshot.script?.toString() : undefined;
  return text && isExport(text) ? inExport(name, () => parseExport(text)) : undefined;
}
