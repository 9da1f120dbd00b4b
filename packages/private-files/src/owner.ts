import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { hostname } from "node:os";

/** After this long, a process with the same id is taken for another one. */
const LONGEST_WORK_MS = 86_400_000;
/** File systems round their times down, by up to this much. */
const FILE_TIME_STEP_MS = 2000;
const TAGGED_NAME = /\.(\d+)@([\da-f]{8})\.\w+$/;

function thisComputer(): string {
  return createHash("sha256").update(hostname()).digest("hex").slice(0, 8);
}

/** Names this process. A file called `<anything>.<tag>.<extension>` can be given to `isAbandoned`. */
export function ownerTag(): string {
  return `${process.pid}@${thisComputer()}`;
}

/** Whether the process in this file's name has ended. On another computer, it is given a day. */
export function isAbandoned(path: string): boolean {
  const [, pid, computer] = TAGGED_NAME.exec(path) ?? [];
  const status = lstatSync(path, { throwIfNoEntry: false });
  if (!pid || !status) return false;
  const age = Date.now() - status.mtimeMs;
  if (age > LONGEST_WORK_MS) return true;
  if (computer !== thisComputer()) return false;
  // In a container, every run can get the same id.
  if (Number(pid) === process.pid) return age > process.uptime() * 1000 + FILE_TIME_STEP_MS;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
