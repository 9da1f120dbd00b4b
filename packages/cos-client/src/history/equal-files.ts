// Equal configurations are stored once, as hard links. Each folder stays whole, and deleting one harms no other.
import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import type { LinkedFile } from "@pi-clavister/private-files";
import { inspectPackage } from "./package.ts";

/** A configuration bears its save stamp, so an equal one is among the newest. */
const MOST_COMPARED = 4;
const DATED_COMMENT = /^[ \t]*#.*(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d).*$/gm;

/** A file without what may differ between two downloads of one configuration. */
function essenceOf(bytes: Buffer): Buffer {
  const content = inspectPackage(bytes);
  if (content.kind === "xml") return content.xml;
  return content.kind === "text" ? Buffer.from(bytes.toString("latin1").replace(DATED_COMMENT, ""), "latin1") : bytes;
}

export function isSameConfiguration(a: Buffer, b: Buffer): boolean {
  return essenceOf(a).equals(essenceOf(b));
}

/** `earlier` are the paths where an equal file may be, newest first. */
export async function linkedIfEqual(content: Buffer, earlier: string[]): Promise<Buffer | LinkedFile> {
  for (const path of earlier.values().filter(existsSync).take(MOST_COMPARED)) {
    const status = await stat(path).catch(() => undefined);
    if (!status?.isFile() || status.size > 2 * content.length) continue;
    const bytes = await readFile(path).catch(() => undefined);
    if (bytes && isSameConfiguration(bytes, content)) return { linkTo: path, content };
  }
  return content;
}
