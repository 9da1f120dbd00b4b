import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { parseScript, redactText, type ScriptLine } from "@pi-clavister/cos-client";
import { UsageError } from "./definition.ts";
import type { Host } from "./host.ts";

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

async function readBytes(file: string, { stdin, signal }: Host): Promise<Buffer> {
  const stream = file === "-" ? stdin : createReadStream(file);
  if (!stream) throw new Error("there is no standard input here. Give a path");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, stream)) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new Error("it is larger than the limit of 16 MiB. Split it");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A text file that an argument names, or standard input for `-`. `kind` is what messages call it. */
export async function readInput(kind: string, file: string, host: Host): Promise<string> {
  const bytes = await readBytes(file, host).catch((error: NodeJS.ErrnoException) => {
    // A command may have landed where the path belongs, and the system's message would quote it too.
    throw new UsageError(
      `cannot read the ${kind} ${redactText(file)}: ${error.code ? error.message.split(",")[0] : error.message}.`,
    );
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`cannot read the ${kind} ${file}: it is not UTF-8. Save it as UTF-8.`);
  }
}

export async function readScript(file: string, host: Host): Promise<ScriptLine[]> {
  const lines = parseScript(await readInput("script", file, host));
  if (lines.length === 0) throw new UsageError(`the script ${file} has no command. Put one on each line.`);
  return lines;
}
