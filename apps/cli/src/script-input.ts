import { createReadStream } from "node:fs";
import { parseScript, type ScriptLine } from "@pi-clavister/cos-client";

const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;

async function readText(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > MAX_SCRIPT_BYTES) throw new Error("it is larger than the limit of 16 MiB. Split it");
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Error("it is not UTF-8. Save it as UTF-8");
  }
}

/** Commands given as arguments are numbered like the lines of a file, and run the same way. */
export async function readScript(commands: string[], file: string | undefined): Promise<ScriptLine[]> {
  if (commands.length > 0 === (file !== undefined)) throw new Error("give either commands or --file.");
  if (file === undefined) return commands.map((command, index) => ({ number: index + 1, command }));
  const text = await readText(file).catch((error: Error) => {
    throw new Error(`cannot read the script ${file}: ${error.message}.`);
  });
  const lines = parseScript(text);
  if (lines.length === 0) throw new Error(`the script ${file} has no command. Put one on each line.`);
  return lines;
}
