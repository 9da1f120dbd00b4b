import { compareConfigurations, hasWithheldSecret } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import { loadLastBackup } from "../history/backups.ts";
import { noteFormerSecrets } from "../history/former-secrets.ts";
import { hasXml } from "../history/snapshot.ts";
import type { Compared } from "./compared.ts";
import { compareWithExport } from "./export-diff.ts";
import { fetchSnapshot, LIVE, loadStored, type Reader, toConfiguration } from "./load.ts";
import { changesByOthers } from "./outside.ts";

export interface DiffSides {
  /** A backup's name or path. The last backup by default. */
  from?: string;
  /** Another backup. The firewall itself by default. */
  to?: string;
  /** Leave out what this computer committed. */
  outside?: boolean;
}

/** Compares the XML inside `config.bak`, which holds every object, or the scripts where either side has no XML. */
export async function compare(reader: Reader | Transaction, { from, to, outside }: DiffSides): Promise<Compared> {
  const { warnings } = reader;
  const live = reader as Transaction;
  const old = await (from ? loadStored(reader, from) : loadLastBackup(live.settings));
  const pins = reader.settings?.hostKeySha256;
  if (pins && !old.isForeign && old.hostKeys?.every((key) => !pins.includes(key)))
    warnings.push(`${old.name} was taken under another host key, so it may be another device's.`);
  const other = to ? await loadStored(reader, to) : undefined;
  const viaExport = outside ? undefined : await compareWithExport(reader, old, other);
  if (viaExport) return viaExport;
  const current = other ?? {
    name: LIVE,
    snapshot: await fetchSnapshot(live, hasXml(old.snapshot) ? undefined : "script"),
  };
  const prefer = hasXml(old.snapshot) && hasXml(current.snapshot) ? undefined : "script";
  const before = toConfiguration(old.name, old.snapshot, reader, prefer);
  const after = toConfiguration(current.name, current.snapshot, reader, prefer);
  if (before.source !== after.source) {
    warnings.push(
      "A script was compared with XML. What scripts leave out, such as predefined objects, shows as a change.",
    );
  } else if (prefer) warnings.push("Scripts were compared, for want of XML, and they may leave out objects.");
  if ([before, after].some(({ root }) => hasWithheldSecret(root)))
    warnings.push("Some secrets are masked, so a change of one cannot be seen.");
  if (before.schemaVersion && after.schemaVersion && before.schemaVersion !== after.schemaVersion) {
    const versions = `${before.schemaVersion} and ${after.schemaVersion}`;
    warnings.push(`The two are of versions ${versions}. A default may differ between them, which is not shown.`);
  }
  await noteFormerSecrets(reader.settings, after);
  const saved = { from: before.stamps, to: after.stamps };
  return {
    from: old.name,
    to: current.name,
    source: prefer ?? "xml",
    changes: outside
      ? await changesByOthers(reader, [before, after], old, other)
      : compareConfigurations(before, after, { ofFiles: true }),
    saved,
    warnings,
  };
}
