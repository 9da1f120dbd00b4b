import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";

export type StreamName = "stdout" | "stderr";
export type OutputListener = (text: string, stream: StreamName) => void;

/** The exit code of ssh when it fails itself. A remote command may also return it. */
export const SSH_FAILED = 255;

interface Options extends SpawnOptionsWithoutStdio {
  /** Without it, the output collects in `output`. */
  onOutput?: OutputListener;
  /** Takes stdout as it is, in place of text. */
  onBytes?: (bytes: Buffer) => void;
}

/** A local ssh or scp. */
export class Subprocess {
  /** The exit code, once all output has been read. */
  readonly closed: Promise<number>;
  readonly output: Record<StreamName, string> = { stdout: "", stderr: "" };
  readonly #child: ChildProcessWithoutNullStreams;

  constructor(program: string, args: string[], { onOutput, onBytes, ...options }: Options = {}) {
    const receive: OutputListener = (text, stream) => {
      if (onOutput) onOutput(text, stream);
      else this.output[stream] += text;
    };
    this.#child = spawn(program, args, { windowsHide: true, ...options });
    this.closed = new Promise((resolve) =>
      this.#child.on("close", (code) => resolve(code === null || code < 0 ? SSH_FAILED : code)),
    );
    this.#child.on("error", (error) =>
      receive(`Could not start ${program} (${error.message}). Install the OpenSSH client.\n`, "stderr"),
    );
    // A process that has gone is reported by `closed`.
    this.#child.stdin.on("error", () => {});
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => receive(text, "stderr"));
    if (onBytes) this.#child.stdout.on("data", onBytes);
    else this.#child.stdout.setEncoding("utf8").on("data", (text: string) => receive(text, "stdout"));
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  write(data: string | Buffer): void {
    this.#child.stdin.write(data);
  }

  endInput(): void {
    this.#child.stdin.end();
  }

  /** The master holds a client's pipes too, so they must be closed from this side. */
  async kill(): Promise<void> {
    this.#child.kill();
    for (const pipe of this.#child.stdio) pipe?.destroy();
    await this.closed;
  }
}
