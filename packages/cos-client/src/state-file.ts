import { readFileSync } from "node:fs";

/** What we wrote for ourselves. Such a file is an aid, so one that is missing, torn or of another version counts as none. */
export function readStateFile<Content>(path: string, version: number): Content | undefined {
  try {
    const content = JSON.parse(readFileSync(path, "utf8")) as Content & { version?: number };
    return content.version === version ? content : undefined;
  } catch {
    return undefined;
  }
}

/** A firewall's address as a file name. */
export function fileNameOf({ host, port }: { host: string; port: number }): string {
  return `${encodeURIComponent(host.toLowerCase())}_${port}`;
}
