import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { decodeText, refuseVariableIn, resolvePath } from "@pi-clavister/config";
import { parseScript, redactText, type ScriptLine } from "@pi-clavister/cos-client/core";
import { UsageError } from "./definition.ts";
import type { Host } from "./host.ts";

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

async function readBytes(file: string, { stdin, signal }: Host): Promise<Buffer> {
  refuseVariableIn(file, "its path");
  const stream = file === "-" ? stdin : createReadStream(resolvePath(".", file));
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
export async function readInput(
  kind: string,
  file: string,
  host: Host,
  decode: (bytes: Buffer) => string = decodeText,
): Promise<string> {
  try {
    return decode(await readBytes(file, host));
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    // A command may have landed where the path belongs, and the system's message would quote it too.
    const reason = syscall ? message.split(",")[0] : message.replace(/\.$/, "");
    throw new UsageError(`cannot read the ${kind} ${redactText(file)}: ${reason}.`);
  }
}

export async function readScript(file: string, host: Host): Promise<ScriptLine[]> {
  const lines = parseScript(await readInput("script", file, host));
  if (lines.length === 0) throw new UsageError(`the script ${file} has no command. Put one on each line.`);
  return lines;
}
