import type { Operator } from "./call.ts";
import { type Deadline, unlessAborted } from "./deadline.ts";
import { SshError } from "./error.ts";
import { reportAddedKeys } from "./login.ts";
import { writeStaged } from "./staging.ts";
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
/** scp passes over pipes, sockets and devices in a directory, and still succeeds. */
const SKIPPED = /: not a regular file$/;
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
  let skipped = 0;
  scp.forward((text) => {
    const lines = (partialLine + text).split(/\r*\n/);
    partialLine = lines.pop()?.slice(-MAX_LOG_LENGTH) ?? "";
    for (const line of lines.filter((candidate) => !CHATTER.test(candidate))) {
      log = `${log}${line}\n`.slice(-MAX_LOG_LENGTH);
      if (SKIPPED.test(line)) skipped++;
    }
    const arrived = lines.reduce((sum, line) => sum + blockSize(line), 0);
    bytes += arrived;
    if (arrived > 0) onProgress(bytes);
  });
  const exitCode = await unlessAborted(scp.closed, deadline.signal);
  reportAddedKeys(log, operator);
  if (exitCode === 0) {
    const last = log.split("\n").findLast((line) => SKIPPED.test(line));
    if (skipped > 0)
      operator.notice(`Pipes, sockets and devices were not copied: ${skipped} in all. The last: ${last}`);
    return bytes;
  }
  if (exitCode !== undefined) throw new SshError("transfer-failed", `The transfer failed. ${aftermath}\n${log.trim()}`);
  await scp.kill();
  throw deadline.error(aftermath);
}

/** Returns the bytes copied. `route.args` make scp reach the host `route.name`. */
export async function copy(transfer: Transfer, route: { args: string[]; name: string }, watch: Watch): Promise<number> {
  const { localPath, remotePath } = transfer;
  const options = [...route.args, ...(transfer.recursive ? ["-r"] : []), "--"];
  if (transfer.direction === "upload") {
    const args = [...options, localPath, `[${route.name}]:${remotePath}`];
    return runScp(args, "The copy on the host may be incomplete.", watch);
  }
  const source = `[${route.name}]:${remotePath.replace(/[\\*?[\]{}]/g, "\\$&")}`;
  return writeStaged(localPath, (staged) => runScp([...options, source, staged], `${localPath} is unchanged.`, watch));
}
