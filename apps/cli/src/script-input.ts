import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { parseScript, type ScriptLine } from "@pi-clavister/cos-client";

const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;
/** Without its quotes, `run help activate` would print the help and then activate. */
const TAKES_OPERANDS =
  /^(?:help|show|cc|add|set|delete|undelete|reject|pskgen|ping|traceroute|ifstat|echo|script|shutdown|lockdown|killsa)$/i;

async function readText(file: string, signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, file === "-" ? process.stdin : createReadStream(file))) {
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
export async function readScript(
  commands: string[],
  file: string | undefined,
  signal: AbortSignal,
): Promise<ScriptLine[]> {
  if (commands.length > 0 === (file !== undefined)) throw new Error("give either commands or --file.");
  const bareVerb = commands.slice(0, -1).find((command) => TAKES_OPERANDS.test(command));
  if (bareVerb)
    throw new Error(
      `each argument is a whole command, and "${bareVerb}" looks like the start of one. Put each command in quotes.`,
    );
  if (file === undefined) return commands.map((command, index) => ({ number: index + 1, command }));
  const text = await readText(file, signal).catch((error: Error) => {
    throw new Error(`cannot read the script ${file}: ${error.message}.`);
  });
  const lines = parseScript(text);
  if (lines.length === 0) throw new Error(`the script ${file} has no command. Put one on each line.`);
  return lines;
}
