import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";

export type StreamName = "stdout" | "stderr";
export type OutputListener = (text: string, stream: StreamName) => void;

/** The exit code of ssh when it fails itself. A remote command may also return it. */
export const SSH_FAILED = 255;
const MAX_PREAMBLE_LENGTH = 16_384;

/** A local ssh or scp. Its output is held until someone looks for a marker in it or takes it over. */
export class Subprocess {
  /** The exit code, once all output has been read. */
  readonly closed: Promise<number>;
  readonly held: Record<StreamName, string> = { stdout: "", stderr: "" };
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #watchers: Partial<Record<StreamName, () => void>> = {};
  #listener: OutputListener | undefined;

  constructor(program: string, args: string[], options: SpawnOptionsWithoutStdio = {}) {
    this.#child = spawn(program, args, { windowsHide: true, ...options });
    this.closed = new Promise((resolve) =>
      this.#child.on("close", (code) => resolve(code === null || code < 0 ? SSH_FAILED : code)),
    );
    this.#child.on("error", (error) =>
      this.#receive(`Could not start ${program} (${error.message}). Install the OpenSSH client.\n`, "stderr"),
    );
    // A process that has gone is reported by `closed`.
    this.#child.stdin.on("error", () => {});
    for (const stream of ["stdout", "stderr"] as const) {
      this.#child[stream].setEncoding("utf8").on("data", (text: string) => this.#receive(text, stream));
    }
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  #receive(text: string, stream: StreamName): void {
    if (this.#listener) {
      this.#listener(text, stream);
    } else {
      this.held[stream] += text;
      this.#watchers[stream]?.();
    }
  }

  /** Consumes a stream up to the first of `markers`. Undefined if the process ends before one comes. */
  expect(stream: StreamName, markers: string[]): Promise<{ marker: string; before: string } | undefined> {
    return new Promise((resolve) => {
      const look = (): void => {
        const text = this.held[stream];
        const marker = markers.find((candidate) => text.includes(candidate));
        if (marker === undefined) {
          this.held[stream] = text.slice(-MAX_PREAMBLE_LENGTH);
          return;
        }
        const at = text.indexOf(marker);
        this.held[stream] = text.slice(at + marker.length);
        this.#watchers[stream] = undefined;
        resolve({ marker, before: text.slice(0, at) });
      };
      this.#watchers[stream] = look;
      look();
      void this.closed.then(() => resolve(undefined));
    });
  }

  /** Sends what is held, and everything after it, to `listener`. */
  forward(listener: OutputListener): void {
    this.#listener = listener;
    for (const stream of ["stdout", "stderr"] as const) if (this.held[stream]) listener(this.held[stream], stream);
  }

  write(text: string): void {
    this.#child.stdin.write(text);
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
