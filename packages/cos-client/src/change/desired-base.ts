// What an edited export was taken from. All that has happened to the firewall since then is later work.
import type { Settings } from "@pi-clavister/config";
import type { Configuration, ExportFile, ExportView } from "@pi-clavister/cos-model";
import type { Snapshot } from "../history/backups.ts";
import { listChangeRecords, readSides } from "../history/change-records.ts";
import { storedConfigurations } from "../history/versions.ts";
import { digestOfExport, inExport, viewOf } from "../reading/export.ts";
import { type Reader, toConfiguration } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";

export interface Base {
  name: string;
  configuration: Configuration;
  /** If it is an export. */
  file?: ExportFile;
}

/** How a record names the file that was deployed. */
export function identityOfFile({ digest = "-" }: ExportFile, path: string): string {
  return `${digest} ${path}`;
}

/** Its references were deployed already, or are no change. */
export function baseOfExport(view: ExportView, name: string, file: ExportFile): Base {
  return { name, file, configuration: inExport(name, () => view.fill(file, { keeps: () => true })).configuration };
}

function readIfWhole(settings: Settings, name: string, snapshot: Snapshot): Base | undefined {
  try {
    return { name, configuration: toConfiguration(name, snapshot, { settings, warnings: [] }) };
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

/** The result of the last deploy from this path, unless the file has been exported again since. */
async function findOwnDeploy(settings: Settings, file: ExportFile, path: string): Promise<Base | undefined> {
  const record = (await listChangeRecords(settings)).find(
    ({ state, isUndone, desiredFile }) =>
      state === "committed" && !isUndone && desiredFile?.replace(/^\S+ /, "") === path,
  );
  const { after } = record?.desiredFile === identityOfFile(file, path) ? await readSides(record) : {};
  return record && after && readIfWhole(settings, `its deploy of ${record.name}`, after);
}

/** An export does not show which of its keys it was taken under. The `earliest` counts every rotation as later work. */
async function findStored(
  reader: Reader,
  settings: Settings,
  digest: string,
  earliest = false,
): Promise<Base | undefined> {
  let found: Base | undefined;
  for await (const { name, snapshot } of storedConfigurations(settings)) {
    const base = readIfWhole(settings, name, snapshot);
    const fits = base && digestOfExport(viewOf(reader, base.configuration).commands) === digest;
    if (fits) found = base;
    if (found && !(fits && earliest)) break;
  }
  return found;
}

/** `path` is the file's, where it is planned on the firewall itself. `named` is a base that the caller gives. */
export async function findBase(
  reader: Reader,
  view: ExportView,
  file: ExportFile,
  { path, named: given, replacesSecret }: { path?: string; named?: Base; replacesSecret: boolean },
): Promise<Base | undefined> {
  const { settings } = reader;
  if (given && (!given.file || !file.digest)) return given;
  // Another export may be newer than the file, and would pass off later work as the base.
  const bodyOf = ({ lines }: ExportFile): string => digestOfExport(lines.map(({ command }) => command));
  const named = given?.file && [given.file.digest, bodyOf(given.file)].includes(file.digest) ? given : undefined;
  // An earlier state of the same file says less than the record of what was deployed.
  const known = (settings && path && (await findOwnDeploy(settings, file, path))) || named;
  if (known || !file.digest) return known;
  const stored = settings && replacesSecret ? await findStored(reader, settings, file.digest, true) : undefined;
  if (stored) return stored;
  if (digestOfExport(view.commands) === file.digest) return { name: "the export", configuration: view.configuration };
  if (bodyOf(file) === file.digest) return baseOfExport(view, "the export", file);
  return settings && findStored(reader, settings, file.digest);
}
