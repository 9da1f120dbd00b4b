import type { Settings } from "@pi-clavister/config";
import type { Configuration } from "@pi-clavister/cos-model";
import { mergeChange } from "@pi-clavister/cos-model";
import type { StoredBackup } from "../history/backups.ts";
import type { StoredState } from "../history/version-names.ts";
import { versionIn } from "../history/version-names.ts";
import { configurationsOf, listVersions } from "../history/versions.ts";
import { Fault } from "../safety/fault.ts";
import type { Reader } from "./load.ts";

type Stored = Pick<StoredBackup, "name" | "isFile"> & Partial<StoredState>;

/** `configuration`, which is that of `from`, with what this computer has committed since, or until `to`. */
export async function withOurChanges(
  { settings, warnings }: Reader,
  configuration: Configuration,
  from: Stored,
  to?: Stored,
): Promise<Configuration> {
  const versions = settings ? await listVersions(settings) : [];
  const numberOf = async ({ name, version, isFile }: Stored): Promise<number> => {
    const number = version ?? (settings && !isFile ? await versionIn(settings, versions, name) : undefined);
    if (number !== undefined) return number;
    throw new Fault(
      "not sent",
      "no-backup",
      `--outside goes by this firewall's history, and ${name} is no part of it. Name a backup or a version.`,
    );
  };
  const [first, last] = [await numberOf(from), to ? await numberOf(to) : Number.POSITIVE_INFINITY];
  if (first > last) throw new Fault("not sent", "no-backup", "With --outside, name the older one first.");
  let expected = configuration;
  for (const version of versions.filter(({ number, slot }) => slot === "made" && first < number && number <= last)) {
    const { before, after } = version.uncertain ? {} : await configurationsOf(settings as Settings, version);
    if (before?.source === expected.source && after)
      expected = mergeChange(before, after, expected, { force: true }).configuration;
    else
      warnings.push(
        `Version ${version.number} is this computer's, but is not known for certain, so its changes are listed too.`,
      );
  }
  return expected;
}
