import { unlessAborted } from "./deadline.ts";
import { quoteForPrintf } from "./request.ts";
import { ifRefused, Refusal, type Sftp, STATUS } from "./sftp.ts";
import { SSH_FAILED, Subprocess } from "./subprocess.ts";

/** A complete copy on the host, which is to become the content of the file `path`. */
export interface Staged {
  copy: string;
  path: string;
  size: number;
  oldSize: number;
}

const STARTED = "pi-ssh: overwriting";

export async function assertRoom(sftp: Sftp, { path, size, oldSize }: Staged): Promise<void> {
  const free = await sftp.freeBytes(path).catch(ifRefused());
  if (free !== undefined && free < size - oldSize) throw new Refusal(STATUS.failure, "The disk is too full.");
}

function busy(): Refusal {
  const fix = "If it is a running program, stop it, or upload it under another name.";
  return new Refusal(STATUS.failure, `It cannot be written in place, and a rename could lose its ACL. ${fix}`);
}

async function bySftp(sftp: Sftp, { copy, path, size, oldSize }: Staged): Promise<void> {
  const [from, to] = await Promise.all([
    sftp.open(copy, "read"),
    sftp.open(path, "write").catch(ifRefused(STATUS.failure)),
  ]);
  if (!to) throw busy();
  // Sent together, so that neither waits for a reply that a lost link would hold back.
  await Promise.all([
    size < oldSize && sftp.change(to, { size }),
    sftp.request("extended", "copy-data", from, 0n, 0n, to, 0n),
    sftp.request("close", from),
    sftp.request("close", to),
  ]).catch((error: Error) => {
    // No longer a `Refusal`, since part of the file may have been written.
    throw new Error(error.message);
  });
}

async function byShell(sftp: Sftp, { copy, path }: Staged): Promise<void> {
  // A login script may change the directory.
  const paths = await Promise.all([copy, path].map((name) => sftp.lookUp("realpath", name)));
  // The "/" keeps a line break at the end of a name.
  const script = `p=$(printf %b/ "$1"); exec <"$(printf %b "$0")" && echo ${STARTED} && exec cat >"\${p%/}"`;
  const request = `/bin/sh -c '${script}' ${paths.map(quoteForPrintf).join(" ")}`;
  const ssh = new Subprocess("ssh", [...sftp.sessionArgs, request]);
  ssh.endInput();
  const exitCode = (await unlessAborted(ssh.closed, sftp.ended)) ?? SSH_FAILED;
  await ssh.kill();
  const started = ssh.output.stdout.includes(STARTED);
  if (started && exitCode === 0) return;
  if (started || exitCode === SSH_FAILED) throw new Error(ssh.output.stderr);
  if (/text file busy/i.test(ssh.output.stderr)) throw busy();
  const cause =
    "Its owner or links can be kept only with a shell or with OpenSSH 9.0, as can its ACL, and the host offers neither.";
  throw new Refusal(STATUS.unsupported, `${cause} Upload it under another name.`);
}

/**
 * Gives a file new content in place, which keeps its owner, attributes and hard links. The host does the copying,
 * and finishes it even if the link is lost. A `Refusal` means that the file is untouched.
 */
export async function overwrite(sftp: Sftp, staged: Staged): Promise<void> {
  await (sftp.offers("copy-data") ? bySftp : byShell)(sftp, staged);
}
