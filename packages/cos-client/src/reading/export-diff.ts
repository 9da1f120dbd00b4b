import { type Configuration, compareConfigurations, type ExportFile } from "@pi-clavister/cos-model";
import type { StoredBackup } from "../history/backups.ts";
import { Fault } from "../safety/fault.ts";
import type { Compared } from "./compared.ts";
import { exportIn, inExport, loadSource, readSource, viewOf } from "./export.ts";
import { type Reader, toConfiguration } from "./load.ts";

/** One that could not be deployed, as with commands after its end, is still a script that can be compared. */
function ifDeployable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/**
 * The difference where one side is an export, whose placeholders take the other side's values. Undefined if neither is
 * one. Without `other`, the other side is the firewall.
 */
export async function compareWithExport(
  reader: Reader,
  old: StoredBackup,
  other?: StoredBackup,
): Promise<Compared | undefined> {
  const [oldFile, otherFile] = [old, other].map((side) => side && ifDeployable(() => exportIn(side)));
  if (!oldFile && !otherFile) return undefined;
  const current = other ?? (await loadSource(reader, undefined));
  const { name, snapshot } = oldFile ? current : old;
  const whole = oldFile && otherFile ? toConfiguration(name, snapshot, reader) : readSource(reader, { name, snapshot });
  const fill = (file: ExportFile): Configuration => ({
    ...viewOf(reader, whole).fill(file, { keeps: () => true }).configuration,
    stamps: {},
  });
  const filled = ifDeployable(() => inExport(old.name, () => fill((oldFile ?? otherFile) as ExportFile)));
  if (!filled) return undefined;
  const [before, after] = oldFile ? [filled, whole] : [whole, filled];
  reader.warnings.push("An export's secrets are masked, so a change of one cannot be seen.");
  return {
    from: old.name,
    to: current.name,
    source: "script",
    changes: compareConfigurations(before, after, { ofFiles: true }),
    saved: { from: before.stamps, to: after.stamps },
    warnings: reader.warnings,
  };
}
