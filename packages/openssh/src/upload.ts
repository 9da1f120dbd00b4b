import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Connection } from "./connection.ts";
import { SshError } from "./error.ts";
import { assertNotExpired } from "./login.ts";
import { isA, RemoteFiles } from "./remote-files.ts";
import { Sftp } from "./sftp.ts";
import { reportSkipped, type Watch } from "./transfer.ts";
import type { Transfer } from "./transfer-plan.ts";

/** A file takes several round trips, which a directory of small files would otherwise spend one after the other. */
const FILES_AT_ONCE = 8;
/** After an abort, for the blocks that are on their way and for removing the partial files. */
const CLEAN_UP_MS = 5000;

interface Entry {
  local: string;
  remote: string;
}

function naming(remote: string): (error: Error) => never {
  return (error) => {
    throw new Error(`${remote}: ${error.message}`);
  };
}

/** As with cp, a directory that exists receives the copy. */
async function destinationOf(sftp: Sftp, { localPath, remotePath, contentOnly }: Transfer): Promise<string> {
  const isDirectory = isA("directory", await sftp.stat(remotePath));
  if (isDirectory && !contentOnly) return `${remotePath.replace(/\/$/, "")}/${basename(localPath)}`;
  if (remotePath.endsWith("/") && (await stat(localPath)).isFile()) throw new Error("There is no such directory.");
  return remotePath;
}

/** Makes the directories that are missing, and yields everything else. A directory that exists is left as it is. */
async function* walk(sftp: Sftp, { local, remote }: Entry, signal: AbortSignal): AsyncGenerator<Entry> {
  signal.throwIfAborted();
  const source = await stat(local);
  if (!source.isDirectory()) return yield { local, remote };
  const existing = await sftp.stat(remote).catch(naming(remote));
  if (!existing) await sftp.makeDirectory(remote, (source.mode & 0o777) | 0o700).catch(naming(remote));
  else if (!isA("directory", existing)) throw new Error(`${remote} is in the way of a directory of the same name.`);
  for (const name of await readdir(local)) {
    yield* walk(sftp, { local: join(local, name), remote: `${remote}/${name}` }, signal);
  }
}

function aftermath({ finished, inDoubt, partials }: RemoteFiles): string {
  const doubts = [...inDoubt].map(
    ([path, copy]) => `${path} was being replaced, so check it. If ${copy} exists, it holds the new content.`,
  );
  const leftOver = [...partials].filter((copy) => ![...inDoubt.values()].includes(copy));
  return [
    ...doubts,
    finished > 0 && `Files that arrived whole: ${finished}.`,
    `No ${finished + doubts.length > 0 ? "other " : ""}file on the host was changed.`,
    leftOver.length > 0 && `These may be left there, and can be removed: ${leftOver.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Returns the bytes copied. */
export async function upload(transfer: Transfer, connection: Connection, watch: Watch): Promise<number> {
  const { deadline } = watch;
  const sftp = new Sftp(connection.sessionArgs);
  const failed = new AbortController();
  const signal = AbortSignal.any([deadline.signal, failed.signal]);
  const giveUpSoon = (): void => void setTimeout(() => void sftp.kill(), CLEAN_UP_MS).unref();
  deadline.signal.addEventListener("abort", giveUpSoon);
  let bytes = 0;
  const files = new RemoteFiles(sftp, signal, (count) => {
    bytes += count;
    watch.onProgress(bytes);
  });
  const skipped: string[] = [];
  const send = async (entries: AsyncIterable<Entry>): Promise<void> => {
    for await (const { local, remote } of entries) {
      if ((await stat(local)).isFile()) await files.put(local, remote).catch(naming(remote));
      else skipped.push(local);
    }
  };
  const fail = (error: unknown): void => failed.abort(error);
  try {
    await sftp.start();
    const remote = await destinationOf(sftp, transfer).catch(naming(transfer.remotePath));
    const entries = walk(sftp, { local: transfer.realLocalPath, remote }, signal);
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, () => send(entries).catch(fail)));
  } catch (error) {
    fail(error);
  }
  await files.cleanUp();
  await sftp.end();
  deadline.signal.removeEventListener("abort", giveUpSoon);

  if (!failed.signal.aborted) {
    reportSkipped(skipped, watch.operator);
    return bytes;
  }
  if (deadline.signal.aborted) throw deadline.error(aftermath(files));
  const reason = (failed.signal.reason as Error).message;
  assertNotExpired(connection.target, reason);
  throw new SshError("transfer-failed", `The transfer failed. ${aftermath(files)}\n${reason}`);
}
