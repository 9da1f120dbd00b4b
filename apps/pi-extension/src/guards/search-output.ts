import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { GuardedFile, GuardedFiles } from "./guarded-files.ts";

/** What follows a file's name on a line that matches, and on a line of context. */
const AFTER_NAME = /[:-]/g;
const LONGEST_PATH = 1024;

/**
 * Filters the output of a search that starts each line with its file's name, relative to one of `folders`. The lines of
 * a guarded file give way to one notice.
 */
export function createSearchFilter(
  files: GuardedFiles,
  folders: string[],
  notice: (file: GuardedFile) => string,
): (text: string) => string {
  const byName = new Map<string, GuardedFile | undefined>();
  const sourceOf = (line: string): GuardedFile | undefined => {
    const start = stripVTControlCharacters(line.slice(0, LONGEST_PATH));
    // A name can hold these characters too, so each is tried as its end.
    for (const { index } of start.matchAll(AFTER_NAME)) {
      const name = start.slice(0, index);
      if (!byName.has(name)) byName.set(name, folders.map((folder) => files.at(resolve(folder, name))).find(Boolean));
      if (byName.get(name)) return byName.get(name);
    }
    return undefined;
  };
  return (text: string): string => {
    const noticed = new Set<string>();
    const lines = text.split("\n").flatMap((line) => {
      const file = sourceOf(line);
      if (!file) return line;
      if (noticed.has(file.kind)) return [];
      noticed.add(file.kind);
      return notice(file);
    });
    return lines.join("\n");
  };
}
