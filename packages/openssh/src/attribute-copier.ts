import { unlessAborted } from "./deadline.ts";
import { escapeForPrintf } from "./request.ts";
import type { Sftp } from "./sftp.ts";
import { Subprocess } from "./subprocess.ts";

const ANSWER = "pi-ssh: attributes ";
/** Reads pairs of names. The "/" keeps a line break at the end of a name. Only GNU's cp has these options. */
const SCRIPT = [
  'while IFS= read -r old && IFS= read -r new; do old=$(printf %b/ "$old"); new=$(printf %b "$new")',
  `test -f "$new" && cp --attributes-only --preserve=all,xattr --no-preserve=timestamps -- "\${old%/}" "$new"`,
  `echo ${ANSWER}$?; done`,
].join("; ");
/** A forced command may never answer. */
const PATIENCE_MS = 10_000;

/** Copies ACLs and extended attributes, which SFTP cannot see. One shell on the host serves a whole upload. */
export class AttributeCopier {
  readonly #sftp: Sftp;
  readonly #waiting: ((copied: boolean) => void)[] = [];
  #ssh: Subprocess | undefined;

  constructor(sftp: Sftp) {
    this.#sftp = sftp;
  }

  /** Whether `to` now has the attributes of `from`. Undefined if the host gives us no shell. */
  async copy(from: string, to: string, signal: AbortSignal): Promise<boolean | undefined> {
    // A login script may change the directory.
    const paths = await Promise.all([from, to].map((path) => this.#sftp.lookUp("realpath", path)));
    this.#ssh ??= this.#start();
    const answer = new Promise<boolean>((resolve) => this.#waiting.push(resolve));
    const ended = this.#ssh.closed.then(() => undefined);
    const timer = setTimeout(() => void this.end(), PATIENCE_MS);
    this.#ssh.write(paths.map((path) => `${escapeForPrintf(path)}\n`).join(""));
    return unlessAborted(Promise.race([answer, ended]), signal).finally(() => clearTimeout(timer));
  }

  async end(): Promise<void> {
    await this.#ssh?.kill();
  }

  #start(): Subprocess {
    let partialLine = "";
    return new Subprocess("ssh", [...this.#sftp.sessionArgs, `/bin/sh -c '${SCRIPT}'`], {
      onOutput: (text, stream): void => {
        if (stream !== "stdout") return;
        const lines = (partialLine + text).split("\n");
        partialLine = lines.pop() ?? "";
        for (const line of lines) if (line.startsWith(ANSWER)) this.#waiting.shift()?.(line === `${ANSWER}0`);
      },
    });
  }
}
