import { existsSync, readFileSync } from "node:fs";
import type { Settings } from "@pi-clavister/config";

/** What we wrote for ourselves. Such a file is an aid, so one that is missing, torn or of another version counts as none. */
export function readStateFile<Content>(path: string, version: number): Content | undefined {
  // Most commands find none, and a failed read is slow to throw.
  if (!existsSync(path)) return undefined;
  try {
    const content = JSON.parse(readFileSync(path, "utf8")) as Content & { version?: number };
    return content.version === version ? content : undefined;
  } catch {
    return undefined;
  }
}

/** A firewall's address as a file name. The same address behind another bastion is another firewall. */
export function fileNameOf({ host, port, jump = [] }: Pick<Settings, "host" | "port" | "jump">): string {
  return [{ host, port }, ...jump.slice(-1)]
    .map((address) => `${encodeURIComponent(address.host.toLowerCase())}_${address.port}`)
    .join("@");
}
