import { randomUUID } from "node:crypto";
import { Subprocess } from "./subprocess.ts";

/**
 * A POSIX shell on the host that waits for one script and is then thrown away. Opening it takes two round trips,
 * which can be spent ahead of time. Running a command in it takes one.
 */
export class RemoteShell {
  readonly ssh: Subprocess;
  /** What ssh and the login scripts wrote to stderr before the shell answered, or undefined if it never did. */
  readonly ready: Promise<string | undefined>;

  /** `sshArgs` end with the host. */
  constructor(sshArgs: string[]) {
    const token = randomUUID();
    // Reads the same in sh, csh and fish, and fails harmlessly in cmd. An error that quotes it lacks the marker.
    const greeting = `exec /bin/sh -c 'echo "$0 ready"; echo "$0 ready" >&2; exec /bin/sh -s' ${token}`;
    this.ssh = new Subprocess("ssh", [...sshArgs, greeting]);
    const markers = [`${token} ready\n`];
    this.ready = Promise.all([this.ssh.expect("stdout", markers), this.ssh.expect("stderr", markers)]).then(
      ([stdout, stderr]) => stdout && stderr?.before,
    );
  }
}
