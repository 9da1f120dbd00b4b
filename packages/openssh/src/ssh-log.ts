import type { PosixServer } from "./request.ts";
import type { OutputListener } from "./subprocess.ts";

/** ssh gives the server's name, and the exit code of a session that is still open, only in debug lines. */
export const LOG_OPTION = "LogVerbose=*kex_exchange_identification*,*mux_exit_message*";

const MAX_LENGTH = 4000;
/** What ssh puts before a line that `LOG_OPTION` selects, such as `debug1: kex.c:name():1388 (pid=7): `. */
const ORIGIN = /^(debug\d: )?\S+\(\):\d+ \([^)]*pid=\d+\): /;

/** What a logged-in ssh writes to stderr. */
export class SshLog {
  /** The latest lines, without debug lines. */
  text = "";
  /** From the target's identification string, such as `OpenSSH_9.2p1 Debian-2`. */
  software: string | undefined;
  /** Of the session whose shell exited last. */
  exitCode: number | undefined;
  #partialLine = "";

  readonly append: OutputListener = (chunk) => {
    const lines = (this.#partialLine + chunk).split(/\r*\n/);
    this.#partialLine = lines.pop()?.slice(-MAX_LENGTH) ?? "";
    for (const line of lines) {
      if (!ORIGIN.exec(line)?.[1]) {
        this.text = `${this.text}${line.replace(ORIGIN, "")}\n`.slice(-MAX_LENGTH);
        continue;
      }
      this.software = /, remote software version (.*)/.exec(line)?.[1] ?? this.software;
      const exitCode = /exit message, exitval (\d+)$/.exec(line)?.[1];
      if (exitCode) this.exitCode = Number(exitCode);
    }
  };

  /** Undefined for Windows and for appliances with a server of their own. */
  get posixServer(): PosixServer | undefined {
    const software = this.software?.toLowerCase() ?? "";
    if (software.includes("windows")) return undefined;
    return (["openssh", "dropbear"] as const).find((name) => software.startsWith(name));
  }
}
