import type { Connection } from "./connection.ts";
import { unlessAborted } from "./deadline.ts";
import { SshError } from "./error.ts";
import { assertNotExpired } from "./login.ts";
import { writeStaged } from "./staging.ts";
import { Subprocess } from "./subprocess.ts";
import { reportSkipped, type Watch } from "./transfer.ts";
import type { Transfer } from "./transfer-plan.ts";

const MAX_LOG_LENGTH = 2000;
// scp draws its meter only on a terminal, but its debug log names every block that has arrived.
const BLOCK_DOWNLOADED = /debug3: Received data (\d+) -> (\d+)/;
/** scp passes over pipes, sockets and devices in a directory, and still succeeds. */
const SKIPPED = /: not a regular file$/;
const CHATTER = /^(?:scp: )?(?:debug\d:|Executing: |OpenSSH_|Authenticated |Transferred: |Bytes per second|$)/;

function blockSize(line: string): number {
  const [, first, last] = BLOCK_DOWNLOADED.exec(line) ?? [];
  return last ? Number(last) - Number(first) + 1 : 0;
}

async function runScp(transfer: Transfer, staged: string, connection: Connection, watch: Watch): Promise<number> {
  let bytes = 0;
  let log = "";
  let partialLine = "";
  const skipped: string[] = [];
  const onOutput = (text: string): void => {
    const lines = (partialLine + text).split(/\r*\n/);
    partialLine = lines.pop()?.slice(-MAX_LOG_LENGTH) ?? "";
    for (const line of lines.filter((candidate) => !CHATTER.test(candidate))) {
      log = `${log}${line}\n`.slice(-MAX_LOG_LENGTH);
      if (SKIPPED.test(line)) skipped.push(line);
    }
    const arrived = lines.reduce((sum, line) => sum + blockSize(line), 0);
    bytes += arrived;
    if (arrived > 0) watch.onProgress(bytes);
  };
  const source = `[${connection.target.name}]:${transfer.remotePath.replace(/[\\*?[\]{}]/g, "\\$&")}`;
  // -s forces SFTP. The older protocol hands remote names to the remote shell.
  const options = ["-s", "-vvv", ...connection.clientArgs, ...(transfer.recursive ? ["-r"] : [])];
  const scp = new Subprocess("scp", [...options, "--", source, staged], { onOutput });
  scp.endInput();
  const exitCode = await unlessAborted(scp.closed, watch.deadline.signal);
  if (exitCode === 0) {
    reportSkipped(skipped, watch.operator);
    return bytes;
  }
  await scp.kill();
  const aftermath = `${transfer.localPath} is unchanged.`;
  if (exitCode === undefined) throw watch.deadline.error(aftermath);
  assertNotExpired(connection.target, log);
  throw new SshError("transfer-failed", `The transfer failed. ${aftermath}\n${log.trim()}`);
}

/** Returns the bytes copied. */
export function download(transfer: Transfer, connection: Connection, watch: Watch): Promise<number> {
  return writeStaged(transfer.localPath, (staged) => runScp(transfer, staged, connection, watch));
}
