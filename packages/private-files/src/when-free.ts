import { rm } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const RETRY_DELAYS_MS = [25, 50, 100, 200, 400, 800];
/** What Windows answers while an editor or a virus scanner has the file open. */
const IN_USE = new Set<unknown>(["EPERM", "EBUSY", "EACCES"]);

function throwUnlessInUse(error: unknown): void {
  if (!IN_USE.has((error as NodeJS.ErrnoException).code)) throw error;
}

/** Makes one change to the disk, and tries again for a while if another program holds the file. */
export async function whenFree(change: () => Promise<void>): Promise<void> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await change();
    } catch (error) {
      throwUnlessInUse(error);
      await sleep(delay);
    }
  }
  await change();
}

/** As `whenFree`, but it blocks the thread while it waits. */
export function whenFreeSync(change: () => void): void {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      change();
      return;
    } catch (error) {
      throwUnlessInUse(error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  change();
}

/** A path that does not exist is no error. A folder needs `recursive`. */
export function removeWhenFree(path: string, { recursive = false }: { recursive?: boolean } = {}): Promise<void> {
  return whenFree(() => rm(path, { force: true, recursive }));
}
