import { createReadStream } from "node:fs";
import { glob, open, stat } from "node:fs/promises";
import { addAbortSignal, pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { resolvePath } from "@pi-clavister/config";
import { firstTimeIn, LARGEST_PIECE } from "@pi-clavister/cos-log";
import { cancelled, Fault } from "../../safety/fault.ts";
import { redactText } from "../../safety/secrets.ts";

type Pieces = AsyncIterable<Buffer>;

/** Which log to read. Without `files`, it is that of the setting `trafficLog`. */
export interface LogSource {
  /** The hosts whose lines are meant, parted by commas. */
  host?: string | undefined;
  /** Paths or patterns. `-` is `stdin`. */
  files?: string[] | undefined;
  stdin?: Readable | undefined;
  /** The firewalls for which the same `files` are read, each with its device name and addresses if it gave them. */
  fleet?: Map<string, string[] | undefined> | undefined;
}

export function badLog(reason: string): Fault {
  return new Fault("not sent", "bad-log", reason);
}

function unreadable(path: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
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

async function startOf(path: string): Promise<number | undefined> {
  for await (const piece of piecesOf(path, undefined)) return firstTimeIn(piece, new Date());
  return undefined;
}

/** The oldest come first, so that openings come before their closings. A copy has a new date, so its first line decides. */
export async function inOrderOfTime(paths: string[]): Promise<string[]> {
  const times = new Map<string, number>();
  for (const path of paths.length > 1 ? paths : []) {
    // A pipe can be read only once.
    const found = path === "-" ? undefined : await stat(path).catch(() => undefined);
    times.set(path, found?.isFile() ? ((await startOf(path)) ?? found.mtimeMs) : Date.now());
  }
  return paths.toSorted((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0));
}

/** Each file once, however often it is named. */
export async function findLogFiles(patterns: string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of (await Promise.all(patterns.map(expand))).flat()) {
    const found = path === "-" ? undefined : await stat(path).catch((error) => Promise.reject(unreadable(path, error)));
    files.set(found?.ino ? `${found.dev} ${found.ino}` : path, path);
  }
  return [...files.values()];
}

/** The next piece is read while the last is worked on. Two buffers take turns, since new ones cost time and memory. */
async function* plainPieces(path: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const buffers = [0, 1].map(() => Buffer.allocUnsafe(LARGEST_PIECE));
    for (let turn = 0, next = file.read(buffers[0] as Buffer); ; turn ^= 1) {
      const { buffer, bytesRead } = await next;
      if (bytesRead === 0) return;
      next = file.read(buffers[turn ^ 1] as Buffer);
      next.catch(() => {});
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

function storedPieces(path: string, stdin: Readable | undefined, signal: AbortSignal | undefined): Pieces {
  // A failure of either stream comes out of the last one.
  if (/\.gz$/i.test(path))
    return pipeline(createReadStream(path), createGunzip({ chunkSize: LARGEST_PIECE / 4 }), () => {});
  if (path !== "-") return plainPieces(path);
  if (!stdin) throw badLog("There is no standard input here. Give the log's path.");
  return signal ? addAbortSignal(signal, stdin) : stdin;
}

/** A file's bytes, or those of `stdin` for `-`. A piece is valid until the next is asked for. */
export async function* piecesOf(
  path: string,
  stdin: Readable | undefined,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  try {
    for await (const piece of storedPieces(path, stdin, signal)) {
      signal?.throwIfAborted();
      for (let at = 0; at < piece.length; at += LARGEST_PIECE) yield piece.subarray(at, at + LARGEST_PIECE);
    }
  } catch (error) {
    throw signal?.aborted ? cancelled() : unreadable(path, error);
  }
}
