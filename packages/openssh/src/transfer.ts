import { chmod, lstat, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Operator } from "./call.ts";
import { type Deadline, unlessAborted } from "./deadline.ts";
import { SshError } from "./error.ts";
import { reportAddedKeys } from "./login.ts";
import { Subprocess } from "./subprocess.ts";
import type { Transfer } from "./transfer-plan.ts";

/** Called with the bytes copied so far. */
export type ProgressListener = (bytes: number) => void;

interface Watch {
  onProgress: ProgressListener;
  deadline: Deadline;
  operator: Operator;
}

const MAX_LOG_LENGTH = 2000;
// scp draws its meter only on a terminal, but its debug log names every block that has arrived.
const BLOCK_UPLOADED = /debug3: In write loop, ack for \d+ (\d+) bytes/;
const BLOCK_DOWNLOADED = /debug3: Received data (\d+) -> (\d+)/;
const CHATTER = /^(?:scp: )?(?:debug\d:|Executing: |OpenSSH_|Authenticated |Transferred: |Bytes per second|$)/;

function blockSize(line: string): number {
  const [, first, last] = BLOCK_DOWNLOADED.exec(line) ?? [];
  return last ? Number(last) - Number(first) + 1 : Number(BLOCK_UPLOADED.exec(line)?.[1] ?? 0);
}

/** `aftermath` tells what a failure leaves behind. */
async function runScp(args: string[], aftermath: string, { onProgress, deadline, operator }: Watch): Promise<number> {
  // -s forces SFTP. The older protocol hands remote names to the remote shell.
  const scp = new Subprocess("scp", ["-s", "-vvv", ...args]);
  scp.endInput();
  let bytes = 0;
  let log = "";
  let partialLine = "";
  scp.forward((text) => {
    const lines = (partialLine + text).split(/\r*\n/);
    partialLine = lines.pop()?.slice(-MAX_LOG_LENGTH) ?? "";
    for (const line of lines) if (!CHATTER.test(line)) log = `${log}${line}\n`.slice(-MAX_LOG_LENGTH);
    const arrived = lines.reduce((sum, line) => sum + blockSize(line), 0);
    bytes += arrived;
    if (arrived > 0) onProgress(bytes);
  });
  const exitCode = await unlessAborted(scp.closed, deadline.signal);
  reportAddedKeys(log, operator);
  if (exitCode === 0) return bytes;
  if (exitCode !== undefined) throw new SshError("transfer-failed", `The transfer failed. ${aftermath}\n${log.trim()}`);
  await scp.kill();
  throw deadline.error(aftermath);
}

/** Merges directories and replaces each file in one step. A replaced file keeps its permissions. */
async function moveIntoPlace(staged: string, destination: string): Promise<void> {
  const existing = await lstat(destination).catch(() => undefined);
  if (existing?.isDirectory() && (await lstat(staged)).isDirectory()) {
    for (const name of await readdir(staged)) await moveIntoPlace(join(staged, name), join(destination, name));
    return;
  }
  if (existing?.isFile() && (await lstat(staged)).isFile()) await chmod(staged, existing.mode & 0o777);
  await rename(staged, destination);
}

/** Returns the bytes copied. `route.args` make scp reach the host `route.name`. */
export async function copy(transfer: Transfer, route: { args: string[]; name: string }, watch: Watch): Promise<number> {
  const { localPath, remotePath } = transfer;
  const options = [...route.args, ...(transfer.recursive ? ["-r"] : []), "--"];
  if (transfer.direction === "upload") {
    const args = [...options, localPath, `[${route.name}]:${remotePath}`];
    return runScp(args, "The copy on the host may be incomplete.", watch);
  }
  let staging: string | undefined;
  try {
    // On the destination's file system, so that a rename can finish the job.
    const isDirectory = (await lstat(localPath).catch(() => undefined))?.isDirectory();
    staging = await mkdtemp(join(isDirectory ? localPath : dirname(localPath), ".pi-ssh-partial-"));
    const staged = join(staging, "download");
    const literalPath = remotePath.replace(/[\\*?[\]{}]/g, "\\$&");
    const bytes = await runScp(
      [...options, `[${route.name}]:${literalPath}`, staged],
      `${localPath} is unchanged.`,
      watch,
    );
    await moveIntoPlace(staged, localPath);
    return bytes;
  } catch (error) {
    if (error instanceof SshError) throw error;
    throw new SshError("transfer-failed", `Could not write ${localPath}: ${(error as Error).message}`);
  } finally {
    if (staging) await rm(staging, { recursive: true, force: true });
  }
}
