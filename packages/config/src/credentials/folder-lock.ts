import { randomInt, randomUUID } from "node:crypto";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAbandoned, ownerTag, removeWhenFree } from "@pi-clavister/private-files";

/** The holder may be waiting for someone to unlock the keychain. */
const LONGEST_WAIT_MS = 90_000;

/** This process's callers queue here, so that they do not get in each other's way on the disk. */
let last: Promise<unknown> = Promise.resolve();

/** The lock of another living process. Those of dead ones are removed. */
async function findRival(folder: string, own: string): Promise<string | undefined> {
  const locks = (await readdir(folder)).filter((name) => name.endsWith(".lock")).map((name) => join(folder, name));
  for (const lock of locks.filter((each) => each !== own)) {
    if (!isAbandoned(lock)) return lock;
    await removeWhenFree(lock);
  }
  return undefined;
}

/** Each process makes its own file and then looks for others, so of two that come at once, at least one steps back. */
async function acquire(folder: string, own: string, signal: AbortSignal | undefined): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (;;) {
    await writeFile(own, "", { mode: 0o600 });
    const rival = await findRival(folder, own);
    if (!rival) return;
    await removeWhenFree(own);
    if (Date.now() > deadline) throw new Error(`another process holds ${rival}. If none is running, delete that file`);
    await sleep(randomInt(10, 100), undefined, { signal });
  }
}

/** Runs `work` while no other process does so for this folder. One that is killed leaves nothing locked. */
export function withFolderLock<Result>(
  folder: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const own = join(folder, `${randomUUID()}.${ownerTag()}.lock`);
  const turn = last
    .then(() => acquire(folder, own, signal))
    .then(work)
    .finally(() => removeWhenFree(own).catch(() => {}));
  last = turn.catch(() => {});
  return turn;
}
