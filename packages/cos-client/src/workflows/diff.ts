import { FirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import { loadBackup, type Snapshot } from "./backup-store.ts";
import { fetchPackage, fetchScript, withWarnings } from "./fetch.ts";
import { redactedDiff } from "./redacted-diff.ts";
import { parseScript } from "./script.ts";

export interface DiffOptions {
  /** A backup's name or path. The last backup by default. */
  from?: string;
  /** Another backup. The firewall itself by default. */
  to?: string;
  signal?: AbortSignal;
}

export interface ConfigDiff {
  /** The two that were compared. */
  from: string;
  to: string;
  source: "xml" | "script";
  /** A redacted unified diff. Empty when nothing differs. */
  diff: string;
  warnings: string[];
}

const LIVE = "the firewall";
const XML_START = "<SecurityGateway";
const XML_END = "</SecurityGateway>";
const BAD_XML = "The XML in config.bak is not valid UTF-8. Compare the config.sgs files of two backups instead.";
const BAD_SCRIPT = 'The script is not valid UTF-8. If this firewall uses Latin-1, set "encoding": "latin1".';

/** Replacement characters could make two different texts look the same. */
function decode(bytes: Buffer, encoding: string, reason: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new FirewallError("not sent", "bad-backup", reason);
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
  return script && parseScript(decode(script, encoding, BAD_SCRIPT)).map(({ command }) => command);
}

async function fetchComparable(
  operation: Operation,
  backup: Snapshot,
  warn: (text: string) => void,
): Promise<Snapshot> {
  const live = findXml(backup) ? { package: await fetchPackage(operation) } : {};
  return findXml(live) || !backup.script ? live : { script: await fetchScript(operation, warn) };
}

/** Compares the XML inside `config.bak`, which holds every object, or the scripts where either side has no XML. */
export function diffConfiguration(firewall: Firewall, { from, to, signal }: DiffOptions = {}): Promise<ConfigDiff> {
  return withWarnings((warn) =>
    firewall.operate(async (operation) => {
      const { backupDirectory, encoding } = operation.settings;
      const before = await loadBackup(backupDirectory, from);
      const after = to
        ? await loadBackup(backupDirectory, to)
        : { label: LIVE, snapshot: await fetchComparable(operation, before.snapshot, warn) };
      for (const [source, linesOf] of [
        ["xml", xmlLines],
        ["script", scriptLines],
      ] as const) {
        const oldLines = linesOf(before.snapshot, encoding);
        const newLines = oldLines && linesOf(after.snapshot, encoding);
        if (!oldLines || !newLines) continue;
        const { redact } = operation.link.secrets;
        const diff = redactedDiff(
          { label: before.label, lines: oldLines },
          { label: after.label, lines: newLines },
          redact,
        );
        return { from: before.label, to: after.label, source, diff };
      }
      const reason = `${before.label} and ${after.label} cannot be compared: they need the XML of a config.bak each, or a script each.`;
      throw new FirewallError("not sent", "bad-backup", reason);
    }, signal),
  );
}

export function formatDiff({ from, to, source, diff, warnings }: ConfigDiff): string {
  const caveat = source === "script" ? ["Scripts were compared, for want of XML, and they may leave out objects."] : [];
  const pending = to === LIVE ? " Changes that are still pending may not be included." : "";
  return [diff || `No difference between ${from} and ${to}.${pending}`, ...caveat, ...warnings].join("\n");
}
