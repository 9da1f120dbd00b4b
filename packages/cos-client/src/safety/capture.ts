import type { Diagnostics } from "@pi-clavister/cos-cli-framing";
import { SpillFile } from "@pi-clavister/private-files";
import type { Report } from "./report.ts";

const TAIL_LINES = 80;
const TAIL_BYTES = 8000;

function tailOf(text: string): string {
  const bytes = Buffer.from(text.split("\n").slice(-TAIL_LINES).join("\n"));
  // A cut inside a character decodes to replacement characters.
  return bytes.length <= TAIL_BYTES
    ? bytes.toString()
    : bytes
        .subarray(-TAIL_BYTES)
        .toString()
        .replace(/^\ufffd+/, "");
}

function saveDiagnostics(content: string): string {
  const file = new SpillFile("clavister-", "diagnostics.txt");
  file.append(content);
  return file.path ? `Full redacted capture: ${file.path}` : `The full capture could not be saved (${file.failure}).`;
}

/**
 * Reports a reply that never ended: its tail, the counters, and a private file with all of it.
 * `capture` must be redacted already, because cutting first could part a secret from the name that marks it.
 */
export function reportCapture(
  capture: string,
  diagnostics: Diagnostics,
  sent: boolean,
  keepWhole: boolean,
): Pick<Report, "output" | "incompleteOutput" | "notes"> {
  const tail = tailOf(capture);
  const { controls, ...counters } = diagnostics;
  const facts = Object.entries({ ...counters, ...controls }).map(([name, value]) => `${name}: ${value ?? "none"}`);
  const notes = [`Diagnostics: ${facts.join(", ")}`];
  // A failed login's few lines fit the message, and a file for each attempt would only pile up.
  if (sent || tail !== capture) notes.push(saveDiagnostics(`${facts.join("\n")}\n\n${capture}\n`));
  return {
    output: tail && `Incomplete response tail:\n${tail}`,
    incompleteOutput: keepWhole && tail !== capture ? capture : undefined,
    notes,
  };
}
