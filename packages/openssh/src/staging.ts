import { chmod, lstat, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SshError } from "./error.ts";

interface Move {
  from: string;
  to: string;
  /** Of the file that is replaced. */
  mode?: number;
}

/** scp copies a directory's mode, and a read-only directory can be neither moved nor emptied. */
async function makeWritable(directory: string): Promise<void> {
  await chmod(directory, (await lstat(directory)).mode | 0o700);
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(directory, entry.name));
  }
}

/** Directories are merged, and each file is replaced in one step. */
async function* planMoves(from: string, to: string): AsyncGenerator<Move> {
  const existing = await lstat(to).catch(() => undefined);
  const isDirectory = (await lstat(from)).isDirectory();
  if (existing && existing.isDirectory() !== isDirectory) {
    throw new Error(`${to} is in the way of a ${isDirectory ? "directory" : "file"} of the same name.`);
  }
  if (existing && isDirectory) {
    for (const name of await readdir(from)) yield* planMoves(join(from, name), join(to, name));
  } else {
    yield { from, to, mode: existing?.isFile() ? existing.mode & 0o777 : undefined };
  }
}

/** Has `write` make a file or directory at a hidden path, and moves it to `destination` only once it is complete. */
export async function writeStaged<Result>(
  destination: string,
  write: (path: string) => Promise<Result>,
): Promise<Result> {
  let staging: string | undefined;
  let moved = 0;
  try {
    // On the destination's file system, so that a rename can finish the job.
    const isDirectory = (await lstat(destination).catch(() => undefined))?.isDirectory();
    const directory = await mkdtemp(join(isDirectory ? destination : dirname(destination), ".pi-ssh-partial-"));
    staging = directory;
    const staged = join(directory, "download");
    const result = await write(staged).finally(() => makeWritable(directory));
    // All are planned first, so that a clash of names changes nothing.
    const moves: Move[] = [];
    for await (const move of planMoves(staged, destination)) moves.push(move);
    for (const { from, to, mode } of moves) {
      if (mode !== undefined) await chmod(from, mode);
      await rename(from, to);
      moved++;
    }
    return result;
  } catch (error) {
    if (error instanceof SshError) throw error;
    const state = moved === 0 ? "It is unchanged." : "It is partly updated.";
    throw new SshError("transfer-failed", `Could not write ${destination}. ${state}\n${(error as Error).message}`);
  } finally {
    if (staging) await rm(staging, { recursive: true, force: true });
  }
}
