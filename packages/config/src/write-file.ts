import { randomUUID } from "node:crypto";
import { mkdir, open, realpath, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "./errors.ts";

// The `atomically` package is no fit: it takes a short write on a full disk for a whole one, and importing it
// installs signal handlers in the host.

const RENAME_RETRY_DELAYS_MS = [25, 50, 100, 200, 400, 800];
/** What Windows answers while an editor or a virus scanner has the file open. */
const IN_USE = new Set<unknown>(["EPERM", "EBUSY", "EACCES"]);

async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const delay of RENAME_RETRY_DELAYS_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!IN_USE.has(systemCode(error))) throw error;
      await sleep(delay);
    }
  }
  await rename(from, to);
}

/** Makes a rename outlast a power cut. Some systems cannot, and the file is in place either way. */
async function flushFolder(path: string): Promise<void> {
  await open(path)
    .then((folder) => folder.sync().finally(() => folder.close()))
    .catch(() => {});
}

/** Writes a 0600 file, in 0700 folders, whole or not at all. If it throws, the old file is untouched. */
export async function writePrivateFile(path: string, content: string | Uint8Array): Promise<void> {
  // A link into someone's dotfiles stays a link.
  const target = await realpath(path).catch(() => path);
  const temporary = `${target}.${randomUUID().slice(0, 8)}.tmp`;
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  try {
    await writeFile(temporary, content, { mode: 0o600, flag: "wx", flush: true });
    await renameWhenFree(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await flushFolder(dirname(target));
}
