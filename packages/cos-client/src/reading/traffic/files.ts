import { createReadStream } from "node:fs";
import { glob, stat } from "node:fs/promises";
import { addAbortSignal, pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { resolvePath } from "@pi-clavister/config";
import { LARGEST_PIECE } from "@pi-clavister/cos-log";
import { cancelled, Fault } from "../../safety/fault.ts";
import { redactText } from "../../safety/secrets.ts";

export function badLog(reason: string): Fault {
  return new Fault("not sent", "bad-log", reason);
}

function unreadable(path: string, error: unknown): Fault {
  const { syscall, message } = error as NodeJS.ErrnoException;
  const cause = syscall ? message.split(",")[0] : `${message}. A .gz file must be whole`;
  return badLog(`The log ${redactText(path)} cannot be read: ${cause}.`);
}

async function expand(pattern: string): Promise<string[]> {
  if (pattern === "-") return [pattern];
  const path = resolvePath(".", pattern);
  if (!/[*?]/.test(path)) return [path];
  const found: string[] = [];
  for await (const each of glob(path)) found.push(each);
  if (found.length === 0) throw badLog(`No file matches the log ${redactText(pattern)}.`);
  return found;
}

/** Each file once, however often it is named. The oldest come first, so that openings come before their closings. */
export async function findLogFiles(patterns: string[]): Promise<string[]> {
  const files = new Map<string, { path: string; time: number }>();
  for (const path of (await Promise.all(patterns.map(expand))).flat()) {
    const found = path === "-" ? undefined : await stat(path).catch((error) => Promise.reject(unreadable(path, error)));
    files.set(found?.ino ? `${found.dev} ${found.ino}` : path, { path, time: found?.mtimeMs ?? Date.now() });
  }
  return [...files.values()].sort((a, b) => a.time - b.time).map(({ path }) => path);
}

/** A file's bytes, or those of `stdin` for `-`. */
export async function* piecesOf(
  path: string,
  stdin: Readable | undefined,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  const raw = path === "-" ? stdin : createReadStream(path, { highWaterMark: LARGEST_PIECE });
  if (!raw) throw badLog("There is no standard input here. Give the log's path.");
  // A failure of either stream comes out of the last one.
  const stream = /\.gz$/i.test(path) ? pipeline(raw, createGunzip({ chunkSize: LARGEST_PIECE }), () => {}) : raw;
  try {
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (error) {
    throw signal?.aborted ? cancelled() : unreadable(path, error);
  }
}
