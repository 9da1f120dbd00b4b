import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";

/** For paths from a model or a broken file: one that cannot be used must not stop the check of the others. */
export function orElse<Value>(fallback: Value, work: () => Value): Value {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** With links resolved and in the disk's own letter case, or undefined if nothing is there. */
export function realPath(path: string): string | undefined {
  return existsSync(path) ? orElse(undefined, () => realpathSync.native(path)) : undefined;
}

/** The paths of a folder's entries, at every depth if `recursive`. */
export function listFolder(folder: string, recursive = false): string[] {
  if (!existsSync(folder)) return [];
  return orElse([], () => readdirSync(folder, { recursive, encoding: "utf8" })).map((name) => join(folder, name));
}

export function isAtOrUnder(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
