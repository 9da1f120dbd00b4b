import { randomUUID } from "node:crypto";
import { link, lstat, mkdir, open, readdir, realpath, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isAbandoned, ownerTag } from "./owner.ts";
import { removeWhenFree, whenFree } from "./when-free.ts";

// The `atomically` package is no fit: it takes a short write on a full disk for a whole one, and importing it
// installs signal handlers in the host.

const PRIVATE_FOLDERS = { recursive: true, mode: 0o700 };
// Without the flush, a power cut could leave an empty file under the final name.
const NEW_PRIVATE_FILE = { mode: 0o600, flag: "wx", flush: true };

/** A hard link to a file that stands for `content`, which is written only where no link can be made. */
export interface LinkedFile {
  linkTo: string;
  content: Uint8Array;
}

type Content = string | Uint8Array | LinkedFile;

/** A link shares its target's permissions. Windows has none in the mode. */
async function isPrivateFile(path: string): Promise<boolean> {
  const status = await lstat(path);
  return status.isFile() && (process.platform === "win32" || (status.mode & 0o077) === 0);
}

async function create(path: string, content: Content): Promise<void> {
  if (typeof content === "string" || !("linkTo" in content)) return writeFile(path, content, NEW_PRIVATE_FILE);
  try {
    if (await isPrivateFile(content.linkTo)) return await link(content.linkTo, path);
  } catch {
    // The file system has no links, or the target is gone or has too many.
  }
  return create(path, content.content);
}

/** Makes a rename outlast a power cut. Some systems cannot, and the file is in place either way. */
async function flushFolder(path: string): Promise<void> {
  await open(path)
    .then((folder) => folder.sync().finally(() => folder.close()))
    .catch(() => {});
}

/** A link into someone's dotfiles stays a link. */
function targetOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

/** Removes the temporary files that `writePrivateFile(path)` left in processes that have ended. */
export async function removeAbandonedWrites(path: string): Promise<void> {
  const target = await targetOf(path);
  for (const name of await readdir(dirname(target)).catch(() => [])) {
    const file = join(dirname(target), name);
    const isTemporary = name.startsWith(`${basename(target)}.`) && name.endsWith(".tmp");
    if (isTemporary && isAbandoned(file)) await removeWhenFree(file);
  }
}

/** Writes a 0600 file, in 0700 folders, whole or not at all. If it throws, the old file is untouched. */
export async function writePrivateFile(path: string, content: Content): Promise<void> {
  const target = await targetOf(path);
  const temporary = `${target}.${randomUUID().slice(0, 8)}.${ownerTag()}.tmp`;
  await mkdir(dirname(target), PRIVATE_FOLDERS);
  try {
    await create(temporary, content);
    await whenFree(() => rename(temporary, target));
  } catch (error) {
    await removeWhenFree(temporary).catch(() => {});
    throw error;
  }
  await flushFolder(dirname(target));
}

/**
 * Writes a new 0700 folder of 0600 files, which appears whole or not at all. It never replaces a folder with files in it.
 * It is built at `partial`, which a caller can name in order to clean up after a crash.
 */
export async function writePrivateFolder(
  path: string,
  files: Record<string, Content>,
  partial: string = join(dirname(path), `.partial-${randomUUID()}`),
): Promise<void> {
  const nested = Object.keys(files).find((name) => name !== basename(name));
  if (nested !== undefined) throw new TypeError(`${JSON.stringify(nested)} is a path. Give a plain file name.`);
  const parent = dirname(path);
  await mkdir(parent, PRIVATE_FOLDERS);
  await mkdir(partial, { mode: 0o700 });
  try {
    for (const [name, content] of Object.entries(files)) await create(join(partial, name), content);
    await flushFolder(partial);
    await whenFree(() => rename(partial, path));
  } catch (error) {
    await removeWhenFree(partial, { recursive: true }).catch(() => {});
    throw error;
  }
  await flushFolder(parent);
}
