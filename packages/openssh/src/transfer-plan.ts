import { existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, posix, resolve, sep } from "node:path";
import { SshError } from "./error.ts";

export interface TransferRequest {
  direction: "upload" | "download";
  source: string;
  destination: string;
  recursive?: boolean;
}

export interface Transfer {
  direction: "upload" | "download";
  /** Absolute. For a download it is the very file or directory that will be written, with links resolved. */
  localPath: string;
  /** The same with links resolved: what an upload really reads. */
  realLocalPath: string;
  /** Literal, and relative to the remote home unless it is absolute. */
  remotePath: string;
  recursive: boolean;
  /** The source of an upload ended in ".", which to cp means the directory's content. */
  contentOnly?: boolean;
  /** Known for uploads. */
  totalBytes?: number;
}

function refuse(message: string): SshError {
  return new SshError("invalid-input", message);
}

/** A link to a file is followed, so one that leaves the directory would send a file that nobody saw named. */
async function uploadSize(directory: string): Promise<number> {
  let bytes = 0;
  for (const entry of await readdir(directory, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isSymbolicLink() && !(await realpath(path).catch(() => "")).startsWith(directory + sep)) {
      throw refuse(`${path} is a link that leads out of ${directory}. Remove it, or upload an archive instead.`);
    }
    if (entry.isDirectory()) continue;
    const file = await stat(path);
    if (entry.isSymbolicLink() && !file.isFile()) {
      throw refuse(`${path} is a link to something other than a file. Remove it, or upload an archive instead.`);
    }
    bytes += file.size;
  }
  return bytes;
}

type LocalSide = Pick<Transfer, "localPath" | "realLocalPath" | "totalBytes">;

async function planUpload(localPath: string, recursive: boolean): Promise<LocalSide> {
  if (!existsSync(localPath)) throw refuse(`There is no local file ${localPath}.`);
  const realLocalPath = await realpath(localPath);
  const source = await stat(realLocalPath);
  if (source.isFile()) return { localPath, realLocalPath, totalBytes: source.size };
  if (!source.isDirectory()) throw refuse(`${localPath} is neither a file nor a directory.`);
  if (!recursive) throw refuse(`${localPath} is a directory. Set recursive to copy it.`);
  return { localPath, realLocalPath, totalBytes: await uploadSize(realLocalPath) };
}

async function planDownload(destination: string, meantAsDirectory: boolean, remotePath: string): Promise<LocalSide> {
  const isDirectory = existsSync(destination) && (await stat(destination)).isDirectory();
  const name = basename(posix.basename(remotePath));
  // As with cp: a copy goes into a directory that exists, and the content of "." is merged with it.
  const path = (isDirectory || meantAsDirectory) && name !== ".." ? join(destination, name) : destination;
  if (!existsSync(dirname(path))) throw refuse(`There is no local directory ${dirname(path)}. Create it first.`);
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile() && !existing.isDirectory()) {
    throw refuse(`${path} is neither a file nor a directory.`);
  }
  const localPath = existing ? await realpath(path) : join(await realpath(dirname(path)), basename(path));
  return { localPath, realLocalPath: localPath };
}

/** Works out what a transfer would touch on this machine, so that it can be shown first. Uses no network. */
export async function planTransfer(request: TransferRequest, workingDirectory: string): Promise<Transfer> {
  const { direction, source, destination, recursive = false } = request;
  if ([source, destination].some((path) => path === "" || path.includes("\0"))) {
    throw refuse("The source and the destination must be paths: not empty, and without a NUL character.");
  }
  const [local, remote] = direction === "upload" ? [source, destination] : [destination, source];
  if (/^(?:%[a-z_][\w()]{2,}%|\$env:\w)/i.test(local))
    throw refuse(
      "The local path starts with a variable such as %USERPROFILE%, which is not expanded. Write ~ or the full path.",
    );
  const absolute = resolve(workingDirectory, local.replace(/^~(?=$|[\\/])/, homedir));
  const remotePath = remote.replace(/^~(?=$|\/)/, ".");
  const localSide = await (direction === "upload"
    ? planUpload(absolute, recursive)
    : planDownload(absolute, local.endsWith("/") || local.endsWith(sep), remotePath));
  return {
    direction,
    ...localSide,
    remotePath,
    recursive,
    contentOnly: direction === "upload" && basename(local) === ".",
  };
}
