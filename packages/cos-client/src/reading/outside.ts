import type { Settings } from "@pi-clavister/config";
import type { Change, Configuration } from "@pi-clavister/cos-model";
import { compareConfigurations, formatPath } from "@pi-clavister/cos-model";
import type { StoredBackup } from "../history/backups.ts";
import type { StoredState } from "../history/version-names.ts";
import { versionIn } from "../history/version-names.ts";
import { changesOf, configurationsOf, listVersions } from "../history/versions.ts";
import { Fault } from "../safety/fault.ts";
import type { Reader } from "./load.ts";

type Stored = Pick<StoredBackup, "name" | "isFile"> & Partial<StoredState>;

/** What others changed from one side to the other: all that lies between this computer's versions, or came along in one. */
export async function changesByOthers(
  { settings, warnings }: Reader,
  sides: [Configuration, Configuration],
  from: Stored,
  to?: Stored,
): Promise<Change[]> {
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
  const changes: Change[][] = [];
  let [reached] = sides;
  for (const version of versions.filter(({ number, slot }) => slot === "made" && first < number && number <= last)) {
    const { before, after } = version.uncertain ? {} : await configurationsOf(settings as Settings, version);
    if (before?.source !== reached.source || !after) {
      warnings.push(
        `Version ${version.number} is this computer's, but is not known for certain, so its changes are listed too.`,
      );
      continue;
    }
    const others = new Set(version.others);
    const along =
      others.size > 0
        ? (await changesOf(settings as Settings, version)).filter(({ path }) => others.has(formatPath(path)))
        : [];
    changes.push(compareConfigurations(reached, before, { ofFiles: true }), along);
    reached = after;
  }
  return [...changes.flat(), ...compareConfigurations(reached, sides[1], { ofFiles: true })];
}
