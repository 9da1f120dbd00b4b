import { readlinkSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isAtOrUnder, orElse, realPath } from "./disk.ts";
import type { SecretSources } from "./secret-sources.ts";

const MOST_LINKS = 40;

/** Where a path leads, even if nothing is there yet. Each folder, link and file on the way is added to `trail`. */
function follow(path: string, trail: Set<string> = new Set(), links = { left: MOST_LINKS }): string {
  if (dirname(path) === path) return path;
  const folder = follow(dirname(path), trail, links);
  const entry = join(folder, basename(path));
  const target = orElse(undefined, () => readlinkSync(entry));
  const found = target === undefined ? (realPath(entry) ?? entry) : entry;
  trail.add(found);
  return target !== undefined && links.left-- > 0 ? follow(resolve(folder, target), trail, links) : found;
}

function inodeOf(path: string): string | undefined {
  const status = orElse(undefined, () => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return status?.isFile() && status.nlink > 1n ? `${status.dev} ${status.ino}` : undefined;
}

/**
 * What only the user may change once there are standing rules: their files, and all settings, since any settings file
 * could be made to name the same firewall without them. It remembers what it saw on the disk, so it serves one call.
 */
export class FixedFiles {
  readonly #trail = new Set<string>();
  readonly #files: string[];
  readonly #namedFolder: string;

  constructor({ rulesFiles, settingsFiles, settingsFolders: [, named] }: SecretSources) {
    this.#files = [...new Set([...rulesFiles, ...settingsFiles])].map((path) => follow(path, this.#trail));
    this.#namedFolder = follow(named, this.#trail);
  }

  /** Whether writing to this absolute path changes one, or adds a settings file. */
  isWrittenAt(path: string): boolean {
    const real = follow(path);
    const inode = inodeOf(real);
    return (
      this.#files.some((file) => file === real || (inode !== undefined && inodeOf(file) === inode)) ||
      [dirname(real), follow(dirname(path))].includes(this.#namedFolder)
    );
  }

  /** The same for removing or replacing what is at this path, which may be a folder or a link on the way to one. */
  dependsOn(path: string): boolean {
    return this.isWrittenAt(path) || this.#trail.has(follow(path)) || dirname(path) === path;
  }

  /** The files, and the folders and links on the way to them, that a search from this path comes to. */
  under(path: string): string[] {
    const root = follow(path);
    return [...this.#trail].filter((entry) => isAtOrUnder(root, entry));
  }
}
