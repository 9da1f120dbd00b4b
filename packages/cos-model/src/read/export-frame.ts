// What stands around an export's commands: a header that says whose it is, and a mark by which a cut one is known.
import { type ScriptLine, splitScript } from "@pi-clavister/cos-cli-framing/syntax";
import { ModelError } from "../tree/tree.ts";

const FORMAT = 2;
const START = "# cOS Core configuration without its secrets, export format ";
const STARTS = new RegExp(`^\\s*?${START}(\\d+)`, "gm");
const END = "# End of the export";
/** A label with the word "key" would have its value masked. */
const LABELS = { firewall: "# Firewall: ", hostKeys: "# Fingerprints: ", digest: "# Taken from: " };
const CONFLICT_MARKER = /^([<=>|])\1{6}(?: |$)/;

/** Format 1 has none of these, and the export of a loose file has only the digest. */
export interface ExportHeader {
  firewall?: string;
  hostKeys?: string[];
  /** Of the commands as they were exported. */
  digest?: string;
}

export interface ExportFile extends ExportHeader {
  format: number;
  lines: ScriptLine[];
}

export function frameExport(commands: string[], { firewall, hostKeys, digest }: ExportHeader = {}): string {
  const header = [
    firewall && LABELS.firewall + firewall,
    hostKeys && LABELS.hostKeys + hostKeys.join(" "),
    digest && LABELS.digest + digest,
  ];
  return [START + FORMAT, ...header.filter(Boolean), ...commands, END].join("\n");
}

export function isExport(text: string): boolean {
  return text.search(STARTS) >= 0;
}

/** Undefined for another script. Throws `ModelError` for an export that is cut, or too new. */
export function formatOfExport(text: string): number | undefined {
  const start = [...text.matchAll(STARTS)].at(-1);
  if (!start) return undefined;
  const format = Number(start[1]);
  if (format > FORMAT) throw new ModelError(`The export has format ${format}. Upgrade pi-clavister to read it.`);
  if (start.index > text.lastIndexOf(END))
    throw new ModelError("The export is cut off here. Use a whole one.", splitScript(text).at(-1)?.number);
  return format;
}

/** An export that is to be deployed. A line that is lost deletes its object, so the file must be whole, and one. */
export function parseExport(text: string): ExportFile {
  const rows = text.split(/\r\n|\r|\n/).map((row) => row.trim());
  const marker = rows.findIndex((row) => CONFLICT_MARKER.test(row));
  if (marker >= 0) throw new ModelError("This is a conflict marker of git. Finish the merge first.", marker + 1);
  const format = formatOfExport(text);
  if (!format)
    throw new ModelError(
      "The file is no export: it lacks the first line. Start from export, or give a script with --file.",
    );
  const lines = splitScript(text);
  const [start, end] = [rows.findIndex((row) => row.startsWith(START)), rows.indexOf(END)];
  if (end < 0) throw new ModelError(`The export lacks its last line, "${END}". Use a whole one.`);
  const outside = lines.find(({ number }) => number <= start || number > end);
  if (outside)
    throw new ModelError(`This command is outside the export. Put it between the header and "${END}".`, outside.number);
  const field = (label: string): string | undefined => {
    const [first, second] = rows.flatMap((row, at) => (row.startsWith(label) ? at : []));
    if (second !== undefined) throw new ModelError("The header has this line twice. Keep one.", second + 1);
    return first === undefined ? undefined : rows[first]?.slice(label.length);
  };
  const [firewall, hostKeys, digest] = [LABELS.firewall, LABELS.hostKeys, LABELS.digest].map(field);
  return { format, lines, firewall, hostKeys: hostKeys?.split(/\s+/), digest };
}
