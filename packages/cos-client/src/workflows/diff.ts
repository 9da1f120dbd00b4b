import { splitScript } from "@pi-clavister/cos-cli-framing/syntax";
import { Fault } from "../fault.ts";
import type { Transaction } from "../transaction.ts";
import { loadBackup, type Snapshot } from "./backup-store.ts";
import { fetchPackage, fetchScript } from "./fetch.ts";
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

export const LIVE = "the firewall";
const XML_START = "<SecurityGateway";
const XML_END = "</SecurityGateway>";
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
  const start = bytes?.indexOf(XML_START) ?? -1;
  const end = bytes?.lastIndexOf(XML_END) ?? -1;
  return start < 0 || end < start ? undefined : bytes?.subarray(start, end + XML_END.length);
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
  const { backupDirectory, encoding } = transaction.settings;
  const before = await loadBackup(backupDirectory, from);
  const after = to
    ? await loadBackup(backupDirectory, to)
    : { label: LIVE, snapshot: await fetchComparable(transaction, before.snapshot) };
  for (const [source, linesOf] of [
    ["xml", xmlLines],
    ["script", scriptLines],
  ] as const) {
    const oldLines = linesOf(before.snapshot, encoding);
    const newLines = oldLines && linesOf(after.snapshot, encoding);
    if (!oldLines || !newLines) continue;
    const diff = redactedDiff(
      { label: before.label, lines: oldLines },
      { label: after.label, lines: newLines },
      redact,
    );
    return { from: before.label, to: after.label, source, diff, warnings: transaction.warnings };
  }
  const reason = `${before.label} and ${after.label} cannot be compared: they need the XML of a config.bak each, or a script each.`;
  throw new Fault("not sent", "bad-backup", reason);
}
