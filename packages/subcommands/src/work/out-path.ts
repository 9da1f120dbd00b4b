import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { resolvePath } from "@pi-clavister/config";
import { UsageError } from "../definition.ts";

const START_BYTES = 1024;

/** Where `--out` points. A file there is replaced only if it is empty, or `isOwn` knows it by how it starts. */
export async function outPathOf(out: string, what: string, isOwn: (start: string) => boolean): Promise<string> {
  const path = resolvePath(".", out);
  const existing = await stat(path).catch(() => undefined);
  if (/[/\\]$/.test(out) || existing?.isFile() === false)
    throw new UsageError("--out takes the name of a file, and not of a folder.");
  if (!existing?.size) return path;
  const start = await buffer(createReadStream(path, { end: START_BYTES })).catch(() => "");
  if (isOwn(start.toString())) return path;
  throw new UsageError(`--out names a file that is not an earlier ${what}. Give another name, or delete that file.`);
}
