import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { posix } from "node:path";
import { AttributeCopier } from "./attribute-copier.ts";
import { assertRoom, overwrite, type Staged } from "./overwrite.ts";
import { ifRefused, Refusal, type Sftp, STATUS } from "./sftp.ts";
import type { Attributes } from "./sftp-packets.ts";

/** The size that every server accepts. */
const BLOCK_BYTES = 32 * 1024;
/** Enough to fill ssh's window of 2 MiB. */
const BLOCKS_IN_FLIGHT = 64;
const MAX_LINK_DEPTH = 40;
const FILE_TYPES = { file: 0o100000, directory: 0o040000, link: 0o120000 };

export function isA(type: keyof typeof FILE_TYPES, attributes: Attributes | undefined): boolean {
  return ((attributes?.mode ?? 0) & 0o170000) === FILE_TYPES[type];
}

async function isGranted(request: Promise<unknown>): Promise<boolean> {
  return (await request.then(() => true, ifRefused())) ?? false;
}

function partialName(directory: string): string {
  return `${directory}/.pi-ssh-partial-${randomBytes(6).toString("hex")}`;
}

/** Replaces files on the host so that each is either old or new, whenever the transfer ends. */
export class RemoteFiles {
  /** The files of ours that are on the host now. */
  readonly partials = new Set<string>();
  /** Files that were being replaced when the session ended or failed, each with its complete new content. */
  readonly inDoubt = new Map<string, string>();
  finished = 0;
  readonly #sftp: Sftp;
  readonly #attributes: AttributeCopier;
  readonly #signal: AbortSignal;
  readonly #onBytes: (count: number) => void;
  readonly #listings = new Map<string, Promise<Map<string, number> | undefined>>();

  constructor(sftp: Sftp, signal: AbortSignal, onBytes: (count: number) => void) {
    this.#sftp = sftp;
    this.#attributes = new AttributeCopier(sftp);
    this.#signal = signal;
    this.#onBytes = onBytes;
  }

  async put(localPath: string, remotePath: string): Promise<void> {
    const { path, old } = await this.#followLinks(remotePath);
    if (old && !isA("file", old)) throw new Error("Something other than a file has that name.");
    if (old) await this.#assertWritable(path);
    // The copy is private until it has the old file's owner and mode.
    const mode = old ? 0o600 : (await stat(localPath)).mode & 0o777;
    const beside = posix.dirname(path);
    const { copy, handle, directory } = await this.#create(old ? [beside, ".", "/tmp"] : [beside], mode);
    let isAlike = !!old && directory === beside && (await this.#imitate(path, old, copy, handle));
    const size = await this.#write(localPath, handle);
    // The mode comes last, because writing and changing the owner clear the setuid bit.
    const oldMode = { mode: (old?.mode ?? 0) & 0o7777 };
    isAlike &&= await isGranted(this.#sftp.change(handle, oldMode));
    await this.#sftp.request("close", handle);
    this.#signal.throwIfAborted();
    this.inDoubt.set(path, copy);
    let renamed: boolean;
    try {
      if (!old) await this.#sftp.request("rename", copy, path);
      renamed = !old || (await this.#replace({ copy, path, size, oldSize: old.size ?? 0 }, isAlike));
    } catch (error) {
      if (error instanceof Refusal) this.inDoubt.delete(path);
      throw error;
    }
    this.inDoubt.delete(path);
    this.finished++;
    if (renamed) this.partials.delete(copy);
    else await this.#remove(copy);
  }

  /** True if it was done by renaming the copy. */
  async #replace(staged: Staged, isAlike: boolean): Promise<boolean> {
    // A file that is mounted by itself, as in a container, cannot be renamed over.
    if (isAlike && (await isGranted(this.#renameOver(staged.copy, staged.path)))) return true;
    await assertRoom(this.#sftp, staged);
    await overwrite(this.#sftp, staged);
    return false;
  }

  /** Leaves the copies that may be needed to repair a file. */
  async cleanUp(): Promise<void> {
    await this.#attributes.end();
    const needed = [...this.inDoubt.values()];
    await Promise.allSettled(
      [...this.partials].filter((copy) => !needed.includes(copy)).map((copy) => this.#remove(copy)),
    );
  }

  async #remove(copy: string): Promise<void> {
    await this.#sftp.request("remove", copy).catch(ifRefused(STATUS.noSuchFile));
    this.partials.delete(copy);
  }

  async #followLinks(start: string): Promise<{ path: string; old: Attributes | undefined }> {
    for (let path = start, depth = 0; depth < MAX_LINK_DEPTH; depth++) {
      const old = await this.#sftp.stat(path, "lstat");
      if (!isA("link", old)) return { path, old };
      const link = await this.#sftp.lookUp("readlink", path);
      // Not `join`, which would resolve ".." wrongly after a link to a directory.
      path = link.startsWith("/") ? link : `${posix.dirname(path)}/${link}`;
    }
    throw new Error("Its links form a loop.");
  }

  /** A rename would get past a read-only file. Other refusals do not matter: a running program can be renamed over. */
  async #assertWritable(path: string): Promise<void> {
    const handle = await this.#sftp.open(path, "write").catch((error) => {
      if (error.status === STATUS.permissionDenied) throw error;
    });
    if (handle) await this.#sftp.request("close", handle);
  }

  /** Creates a hidden file in the first of `directories` that allows it. */
  async #create(directories: string[], mode: number): Promise<{ copy: string; handle: Buffer; directory: string }> {
    const [directory = "", ...others] = directories;
    const copy = partialName(directory);
    try {
      const handle = await this.#sftp.open(copy, "create", mode);
      this.partials.add(copy);
      return { copy, handle, directory };
    } catch (error) {
      if (others.length === 0) throw error;
      return this.#create(others, mode);
    }
  }

  async #write(localPath: string, handle: Buffer): Promise<number> {
    const inFlight: Promise<void>[] = [];
    let size = 0;
    for await (const block of createReadStream(localPath, { highWaterMark: BLOCK_BYTES, signal: this.#signal })) {
      const written = this.#sftp.request("write", handle, BigInt(size), block).then(() => this.#onBytes(block.length));
      // A failure is thrown below, when this block's turn comes.
      written.catch(() => {});
      size += block.length;
      if (inFlight.push(written) === BLOCKS_IN_FLIGHT) await inFlight.shift();
    }
    await Promise.all(inFlight);
    // Otherwise a crash of the host could keep the rename and lose the content.
    if (this.#sftp.offers("fsync@openssh.com")) {
      await this.#sftp.request("extended", "fsync@openssh.com", handle).catch(ifRefused(STATUS.unsupported));
    }
    return size;
  }

  /** Gives the empty copy the old file's owner and attributes. True if it can then take the old file's place with nothing lost. */
  async #imitate(path: string, { owner }: Attributes, copy: string, handle: Buffer): Promise<boolean> {
    const directory = posix.dirname(path);
    if (!this.#listings.has(directory))
      this.#listings.set(directory, this.#sftp.linkCounts(directory).catch(ifRefused()));
    if ((await this.#listings.get(directory))?.get(posix.basename(path)) !== 1) return false;
    await this.#sftp.change(handle, { owner }).catch(ifRefused());
    const now = (await this.#sftp.request("fstat", handle)).attributes().owner;
    if (now?.uid !== owner?.uid || now?.gid !== owner?.gid) return false;
    const copied = await this.#attributes.copy(path, copy, this.#signal);
    await this.#sftp.change(handle, { mode: 0o600 }).catch(ifRefused());
    return copied === true;
  }

  async #renameOver(copy: string, path: string): Promise<unknown> {
    const sftp = this.#sftp;
    if (sftp.offers("posix-rename@openssh.com"))
      return sftp.request("extended", "posix-rename@openssh.com", copy, path);
    // SFTP's own rename replaces nothing.
    const old = partialName(posix.dirname(path));
    await sftp.request("rename", path, old);
    await sftp.request("rename", copy, path).catch(async (error: unknown) => {
      if (!(await isGranted(sftp.request("rename", old, path)))) throw new Error(`Its old content is in ${old}.`);
      throw error;
    });
    this.partials.add(old);
    return isGranted(this.#remove(old));
  }
}
