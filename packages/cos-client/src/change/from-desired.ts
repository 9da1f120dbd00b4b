import type { Change } from "@pi-clavister/cos-model";
import {
  type Configuration,
  compareConfigurations,
  describeObstacle,
  Equality,
  type ExportFile,
  type ExportHeader,
  type ExportView,
  fitsMasked,
  parseExport,
  undoneWork,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";
import type { StoredBackup } from "../history/backups.ts";
import { noteFormerSecrets } from "../history/former-secrets.ts";
import { digestOfExport, exportIn, ownerOf, viewOf } from "../reading/export.ts";
import { loadStored, type Reader, toConfiguration } from "../reading/load.ts";
import { Fault } from "../safety/fault.ts";
import { noteSecretsIn } from "../safety/secrets.ts";
import { counted } from "../shorten.ts";
import type { Blocker } from "./blockers.ts";
import { type Base, baseOfExport, findBase, identityOfFile } from "./desired-base.ts";
import { secretsChangedBy } from "./recording.ts";
import { keysOfScript, resolveSecrets } from "./script-keys.ts";
import type { Wanted } from "./wanted.ts";

/** An export that the firewall is to equal. */
export interface DesiredFile {
  text: string;
  /** Its real path, by which an earlier deploy of it is known. */
  path?: string;
  /** A backup, a version or a file that it was taken from. */
  base?: string;
}

/** The configuration that a file is planned on, and whose it is. */
interface Target {
  view: ExportView;
  owner: ExportHeader;
}

function refuse(reason: string): never {
  throw new Fault("not sent", "plan-refused", reason);
}

function deviceNameOf({ root }: Configuration): string {
  return root.children.flatMap(({ type, properties }) => (type === "Device" && properties.Name) || []).join();
}

/** A fleet may share a host key or a device name, so the settings' name counts too, where both sides have one. */
function refuseAnothers(what: string, header: ExportHeader, content: Configuration, { view, owner }: Target): void {
  const { firewall, hostKeys, digest } = header;
  if (firewall && owner.firewall && firewall !== owner.firewall)
    refuse(
      `${what} is an export of ${firewall}, not of ${owner.firewall}. Only if the firewall was renamed, change the line "# Firewall: ${firewall}" to "# Firewall: ${owner.firewall}".`,
    );
  if (hostKeys && owner.hostKeys) {
    if (hostKeys.some((key) => owner.hostKeys?.includes(key))) return;
    refuse(
      `${what} is of another device: its fingerprints are not this firewall's. Only if the key or the hardware was replaced, change the line "# Fingerprints:" to give ${owner.hostKeys.join(" ")}.`,
    );
  }
  const [given, own] = [deviceNameOf(content), deviceNameOf(view.configuration)];
  if (!fitsMasked(given, own) && digest !== digestOfExport(view.commands))
    refuse(`${what} is of the device "${given}", not of "${own}". Start from an export of this firewall.`);
}

async function loadBase(reader: Reader, reference: string, target: Target): Promise<Base> {
  const stored = await loadStored({ settings: reader.settings, warnings: [] }, reference);
  const { name, snapshot, isForeign } = stored;
  if (isForeign) refuse(`The base ${name} is a backup of another firewall. Name one of this firewall's.`);
  const file = exportIn(stored);
  const base = file
    ? baseOfExport(target.view, name, file)
    : { name, configuration: toConfiguration(name, snapshot, reader) };
  if (file || stored.isFile) refuseAnothers(`The base ${name}`, file ?? {}, base.configuration, target);
  return base;
}

function findLaterWork(base: Base | undefined, current: Configuration, wanted: Configuration): Blocker[] {
  if (compareConfigurations(current, wanted).length === 0) return [];
  if (!base) return [{ kind: "no-base" }];
  const undone = undoneWork(base.configuration, current, wanted);
  return undone.length > 0 ? [{ kind: "later-work", since: base.name, undone }] : [];
}

/** A firewall always has its settings, so a `set` line can go only if we know the values that it would go back to. */
function findLostSettings(current: Configuration, changes: Change[]): Blocker[] {
  const equality = new Equality(current);
  const obstacles = changes.flatMap(({ kind, type, name, index, path, properties }) =>
    kind !== "changed" || name !== null || index
      ? []
      : properties.flatMap(({ name: property, to }) =>
          to === null && equality.defaultOf(type, property) === undefined
            ? { path, property, lacksDefault: true as const, minor: false }
            : [],
        ),
  );
  return obstacles.length > 0
    ? [
        {
          kind: "failure",
          code: "plan-refused",
          reason: "A setting cannot be removed. Put it back, with the value that you want.",
          output: obstacles.map(describeObstacle).join("\n"),
          details: {},
        },
      ]
    : [];
}

function mentions(file: ExportFile | undefined, reference: string): boolean {
  return file?.lines.some(({ command }) => command.includes(reference)) ?? false;
}

/** The firewall as the file has it. `source` is what `current` was read from, if not from the firewall itself. */
export async function wantDesired(
  reader: Reader,
  current: Configuration,
  desired: DesiredFile,
  source?: StoredBackup,
): Promise<Wanted> {
  const file = parseExport(desired.text);
  await noteFormerSecrets(reader.settings, current);
  const view = viewOf(reader, current);
  const edited = view.editedLines(file);
  for (const { command } of edited) noteSecretsIn(command);
  const earlier = source && exportIn(source);
  const live = reader as Transaction;
  const owner = source
    ? (earlier ?? ownerOf(reader, source))
    : { firewall: live.name, hostKeys: [live.lastLogin.ssh?.hostKey.fingerprint ?? ""] };
  const target = { view, owner };

  const path = source ? undefined : desired.path;
  const named = desired.base === undefined ? undefined : await loadBase(reader, desired.base, target);

  // A pull request is planned without the secrets that earlier ones brought.
  const earlierLines = new Set(earlier?.lines.map(({ command }) => command));
  const secrets = await resolveSecrets(
    reader,
    edited.filter(({ command }) => !earlierLines.has(command)),
  );
  // A computer that lacks a key which was deployed before must not replace it with a new one.
  const keeps = (reference: string): boolean =>
    mentions(earlier, reference) ||
    (secrets.offers.get(reference)?.offer.use === "new" && mentions(named?.file, reference));
  const filled = view.fill(file, { resolve: (reference) => secrets.values.get(reference), keeps });
  const { configuration, hidden, kept } = filled;
  refuseAnothers("The file", file, configuration, target);

  const notes: string[] = [];
  const changes = compareConfigurations(current, configuration);
  const blockers = [...secrets.blockers, ...findLostSettings(current, changes)];
  if (earlier && !named) {
    // Nothing shows which of two exports is the newer. The deploy will judge by the firewall.
    if (file.digest !== earlier.digest && file.digest !== digestOfExport(view.commands))
      notes.push("The two files come from different exports, so this includes what happened between those.");
  } else {
    const replacesSecret = secretsChangedBy(changes).length > 0;
    const base = await findBase(reader, view, file, { path, named, replacesSecret });
    blockers.unshift(...findLaterWork(base, current, configuration));
  }
  if (hidden.length > 0) blockers.push({ kind: "hidden-values", values: hidden });
  if (kept.length > 0 && !source)
    notes.push(`Kept ${counted(kept.length, "existing key")} that this computer lacks. To replace one, add --new-key.`);
  return {
    configuration,
    entry: { purpose: "deploy", desiredFile: path && identityOfFile(file, path) },
    notes,
    blockers,
    keys: keysOfScript(secrets, filled),
  };
}
