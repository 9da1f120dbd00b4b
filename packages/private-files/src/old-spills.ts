import { lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const KEEP_MS = 7 * 86_400_000;
const SWEEP_INTERVAL_MS = 3_600_000;
/** What `mkdtemp` adds to a prefix. */
const RANDOM_PART = /^[A-Za-z\d]{6}$/;

const sweptAt = new Map<string, number>();

/** A folder of this user that holds the one file and nothing else. A link is never followed. */
function isOldSpill(folder: string, fileName: string): boolean {
  const status = lstatSync(folder);
  if (!status.isDirectory()) return false;
  if (process.getuid && (status.uid !== process.getuid() || (status.mode & 0o077) !== 0)) return false;
  const file = lstatSync(join(folder, fileName));
  return file.isFile() && Date.now() - file.mtimeMs > KEEP_MS && readdirSync(folder).length === 1;
}

/** Removes the spill files of one kind that were last written over a week ago. It looks at most once an hour. */
export function removeOldSpills(parent: string, folderPrefix: string, fileName: string): void {
  const kind = join(parent, folderPrefix, fileName);
  if (Date.now() - (sweptAt.get(kind) ?? 0) < SWEEP_INTERVAL_MS) return;
  sweptAt.set(kind, Date.now());
  attempt(() => {
    for (const name of readdirSync(parent)) {
      if (!name.startsWith(folderPrefix) || !RANDOM_PART.test(name.slice(folderPrefix.length))) continue;
      const folder = join(parent, name);
      attempt(() => {
        if (!isOldSpill(folder, fileName)) return;
        unlinkSync(join(folder, fileName));
        rmdirSync(folder);
      });
    }
  });
}

/** Tidying must never cost the caller its new file. */
function attempt(work: () => void): void {
  try {
    work();
  } catch {}
}
