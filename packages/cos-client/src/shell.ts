import type { Settings } from "@pi-clavister/config";
import { CliSession, type Failure, type Ready, type Reply } from "@pi-clavister/cos-cli-framing";
import type { SshConnection, SshError } from "@pi-clavister/ssh-transport";

/** Wide and tall, so that a device which honours it wraps and pages less. */
const PTY_SIZE = { columns: 511, rows: 1000 };

type Ending = Ready | Reply | Failure;

/** A CLI session on one SSH connection: it supplies the bytes, the clock and the timer. Any failure closes it. */
export class Shell {
  readonly session: CliSession;
  /** Why the link ended, if SSH said so. */
  linkError: SshError | undefined;
  readonly #connection: SshConnection;
  readonly #encoding: BufferEncoding;
  readonly #onClosed: () => void;
  #channel: { write(bytes: Uint8Array): void } | undefined;
  #settle: ((ending: Ending) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #closed = false;

  constructor(connection: SshConnection, settings: Settings, loginTimeoutMs: number, onClosed: () => void) {
    this.#connection = connection;
    this.#encoding = settings.encoding;
    this.#onClosed = onClosed;
    const options = { timeoutMs: loginTimeoutMs, maxBytes: settings.maxResponseBytes, encoding: settings.encoding };
    this.session = new CliSession(performance.now(), options);
  }

  /** Opens the PTY and waits for the first prompt. */
  async login(timeoutMs: number, signal: AbortSignal): Promise<Ready | Failure> {
    const ending = this.#nextEnding(signal);
    try {
      this.#channel = await this.#connection.openShell({
        ...PTY_SIZE,
        timeoutMs,
        signal,
        onData: (bytes): void => {
          this.session.receive(bytes, performance.now());
          if (this.#settle) this.#pollSoon();
        },
        onClose: (error): void => {
          this.linkError = error;
          this.#pollLastBytes();
          this.close();
        },
      });
    } catch (error) {
      this.close();
      throw error;
    }
    this.#poll();
    return (await ending) as Ready | Failure;
  }

  /** The session must be idle. */
  exchange(command: string, timeoutMs: number, signal: AbortSignal): Promise<Reply | Failure> {
    this.session.send(command, performance.now(), timeoutMs);
    const ending = this.#nextEnding(signal);
    this.#poll();
    return ending as Promise<Reply | Failure>;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    const failure = this.session.close(performance.now());
    if (failure) this.#end(failure);
    this.#connection.close();
    this.#onClosed();
  }

  #nextEnding(signal: AbortSignal): Promise<Ending> {
    const close = (): void => this.close();
    const ending = new Promise<Ending>((resolve) => {
      this.#settle = (event): void => {
        signal.removeEventListener("abort", close);
        resolve(event);
      };
    });
    if (signal.aborted) close();
    else signal.addEventListener("abort", close);
    return ending;
  }

  /** Lets the event loop deliver all that has arrived, so that a busy process does not mistake it for silence. */
  #pollSoon(): void {
    this.#immediate ??= setImmediate(() => {
      this.#immediate = undefined;
      this.#poll();
    });
  }

  #poll(): void {
    clearTimeout(this.#timer);
    while (this.#settle && this.#channel) {
      const now = performance.now();
      const event = this.session.poll(now);
      if (event.type === "write") {
        this.#channel.write(Buffer.from(event.keys, this.#encoding));
      } else if (event.type === "wait") {
        this.#timer = setTimeout(() => this.#pollSoon(), Math.ceil(event.until - now));
        return;
      } else {
        this.#end(event);
        if (event.type === "failure") this.close();
      }
    }
  }

  /** A reply may have ended in the same packet as the link. */
  #pollLastBytes(): void {
    if (this.#immediate) this.#poll();
  }

  #end(ending: Ending): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#immediate = undefined;
    this.#settle?.(ending);
    this.#settle = undefined;
  }
}
