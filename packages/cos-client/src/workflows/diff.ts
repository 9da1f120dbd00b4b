import { splitScript } from "@pi-clavister/cos-cli-framing/syntax";
import { fetchPackage, fetchScript } from "../backups/fetch.ts";
import { describeDamage, inspectPackage } from "../backups/package.ts";
import { loadBackup, loadLastBackup, type Snapshot } from "../backups/store.ts";
import { readPending } from "../commit/evidence.ts";
import { Fault } from "../fault.ts";
import type { Transaction } from "../transaction.ts";
import { redactedDiff } from "./redacted-diff.ts";

export interface DiffSides {
  /** A backup's name or path. The last backup by default. */
  from?: string;
  /** Another backup. The firewall itself by default. */
  to?: string;
}

export interface ConfigDiff {
  /** The two that were compared. */
  from: string;
  to: string;
  source: "xml" | "script";
  /** A redacted unified diff. Empty when nothing differs. */
  diff: string;
  warnings: string[];
  alert?: string;
}

const LIVE = "the firewall";
const BAD_XML = "The XML in config.bak is not valid UTF-8. Compare the config.sgs files of two backups instead.";
const BAD_SCRIPT = 'The script is not valid UTF-8. If this firewall uses Latin-1, set "encoding": "latin1".';

/** Replacement characters could make two different texts look the same. */
function decode(bytes: Buffer, encoding: string, reason: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Fault("not sent", "bad-backup", reason);
  }
}

function findXml({ package: bytes }: Snapshot): Buffer | undefined {
  const content = bytes && inspectPackage(bytes);
  return content?.kind === "xml" ? content.xml : undefined;
}

function xmlLines(snapshot: Snapshot): string[] | undefined {
  const xml = findXml(snapshot);
  // An element on each line keeps the diff readable if the firewall writes none.
  return xml && decode(xml, "utf-8", BAD_XML).split(/\r?\n|(?<=>)(?=<)/);
}

/** Comments are left out, because they can hold the time of writing. */
function scriptLines({ script }: Snapshot, encoding: string): string[] | undefined {
  return script && splitScript(decode(script, encoding, BAD_SCRIPT)).map(({ command }) => command);
}

async function fetchComparable(transaction: Transaction, backup: Snapshot): Promise<Snapshot> {
  const live = findXml(backup) ? { package: await fetchPackage(transaction) } : {};
  return findXml(live) || !backup.script ? live : { script: await fetchScript(transaction) };
}

/** Compares the XML inside `config.bak`, which holds every object, or the scripts where either side has no XML. */
export async function compare(
  transaction: Transaction,
  { from, to }: DiffSides,
  redact: (text: string) => string,
): Promise<ConfigDiff> {
  const { settings, warnings } = transaction;
  const { encoding } = settings;
  const before = await (from ? loadBackup(settings, from) : loadLastBackup(settings));
  const other = to ? await loadBackup(settings, to) : undefined;
  for (const { name, snapshot, isForeign } of other ? [before, other] : [before]) {
    const damage = snapshot.package && describeDamage(inspectPackage(snapshot.package));
    if (damage) throw new Fault("not sent", "bad-backup", `${name} ${damage}. Use another backup.`);
    if (isForeign) warnings.push(`${name} is a backup of another firewall.`);
  }
  const after = other ?? { name: LIVE, snapshot: await fetchComparable(transaction, before.snapshot) };
  if (!other && (await readPending(transaction))?.length !== 0)
    warnings.push("Changes that are still pending may not be included.");
  for (const [source, linesOf] of [
    ["xml", xmlLines],
    ["script", scriptLines],
  ] as const) {
    const oldLines = linesOf(before.snapshot, encoding);
    const newLines = oldLines && linesOf(after.snapshot, encoding);
    if (!oldLines || !newLines) continue;
    const diff = redactedDiff({ label: before.name, lines: oldLines }, { label: after.name, lines: newLines }, redact);
    if (source === "script") warnings.push("Scripts were compared, for want of XML, and they may leave out objects.");
    return { from: before.name, to: after.name, source, diff, warnings: transaction.warnings };
  }
  const reason = `${before.name} and ${after.name} cannot be compared: they need the XML of a config.bak each, or a script each.`;
  throw new Fault("not sent", "bad-backup", reason);
}
