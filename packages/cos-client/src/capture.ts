import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Diagnostics } from "@pi-clavister/cos-cli-framing";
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

async function saveDiagnostics(content: string): Promise<string> {
  try {
    const path = join(await mkdtemp(resolve(tmpdir(), "clavister-")), "diagnostics.txt");
    await writeFile(path, content, { mode: 0o600 });
    return `Full redacted capture: ${path}`;
  } catch (error) {
    return `The full capture could not be saved (${(error as NodeJS.ErrnoException).code}).`;
  }
}

/**
 * Reports a reply that never ended: its tail, the counters, and a private file with all of it.
 * `capture` must be redacted already, because cutting first could part a secret from the name that marks it.
 */
export async function reportCapture(
  capture: string,
  diagnostics: Diagnostics,
  sent: boolean,
): Promise<Partial<Report>> {
  const tail = tailOf(capture);
  const { controls, ...counters } = diagnostics;
  const facts = Object.entries({ ...counters, ...controls }).map(([name, value]) => `${name}: ${value ?? "none"}`);
  const notes = [`Diagnostics: ${facts.join(", ")}`];
  // A failed login's few lines fit the message, and a file for each attempt would only pile up.
  if (sent || tail !== capture) notes.push(await saveDiagnostics(`${facts.join("\n")}\n\n${capture}\n`));
  return { output: tail && `Incomplete response tail:\n${tail}`, notes };
}
