import {
  type CliOptions,
  CliSession,
  type Drawing,
  type Failure,
  type Prompt,
  type Ready,
  type Reply,
} from "@pi-clavister/cos-cli-framing";
import { fromFailure, SessionError } from "./errors.ts";

export interface ByteStream {
  write(bytes: Uint8Array): void;
  close(): void;
}

/** Opens a stream to a CLI, and passes on what it receives. */
export type OpenStream = (listeners: {
  onData(bytes: Uint8Array): void;
  onClose(error?: Error): void;
}) => ByteStream | Promise<ByteStream>;

export interface DriverOptions extends Partial<CliOptions> {
  encoding?: "utf-8" | "latin1";
  /** Called once, when the driver has closed for any reason. */
  onClose?(): void;
}

export interface SendOptions {
  /** The total time for this command. */
  timeoutMs?: number;
  /** Applies without `timeoutMs`, in place of the driver's own. Each page of a known read renews it, up to 600 s. */
  defaultTimeoutMs?: number;
  /** Aborting closes the driver, because the rest of the reply could be taken for the next one. */
  signal?: AbortSignal;
  during?: "preparation" | "command";
  /** Called at the first bytes that follow the line, usually its echo. */
  onHeard?(): void;
}

type Ending = Ready | Reply | Failure;

/** Runs the framing over any byte stream: it supplies the bytes, the clock and the timer. Any failure closes it. */
export class CliDriver {
  readonly #cli: CliSession;
  readonly #encoding: BufferEncoding;
  readonly #onClose: (() => void) | undefined;
  #stream: ByteStream | undefined;
  #streamError: Error | undefined;
  #settle: ((ending: Ending) => void) | undefined;
  #onHeard: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #closed = false;

  constructor({ onClose, ...options }: DriverOptions = {}) {
    this.#cli = new CliSession(performance.now(), options);
    this.#encoding = options.encoding ?? "utf-8";
    this.#onClose = onClose;
  }

  get isIdle(): boolean {
    return this.#cli.state === "idle";
  }

  get prompt(): Prompt | undefined {
    return this.#cli.prompt;
  }

  get drawing(): Drawing {
    return this.#cli.drawing;
  }

  get outputSoFar(): string {
    return this.#cli.outputSoFar;
  }

  needsReset(command: string): boolean {
    return this.#cli.needsReset(command);
  }

  takeUnsolicited(): string {
    return this.#cli.takeUnsolicited();
  }

  /** Opens the stream and waits for the first prompt. Throws `SessionError`, or what `open` throws. */
  async start(open: OpenStream, signal?: AbortSignal): Promise<Prompt> {
    const ending = this.#nextEnding(signal);
    try {
      this.#stream = await open({
        onData: (bytes): void => {
          this.#onHeard?.();
          this.#onHeard = undefined;
          this.#cli.receive(bytes, performance.now());
          if (this.#settle) this.#pollSoon();
        },
        onClose: (error): void => {
          this.#streamError = error;
          // A reply may have ended in the same packet as the stream.
          if (this.#immediate) this.#poll();
          this.close();
        },
      });
    } catch (error) {
      this.close();
      throw error;
    }
    if (this.#closed) this.#stream.close();
    this.#poll();
    const ready = await ending;
    if (ready.type !== "failure") return ready.prompt;
    throw fromFailure(ready, signal?.aborted ?? false, { during: "login", cause: this.#streamError });
  }

  /** Runs one line where the prompt stands. An error of the firewall is a field of the reply. */
  async send(line: string, options: SendOptions = {}): Promise<Reply> {
    const { timeoutMs, defaultTimeoutMs, signal, during = "command" } = options;
    if (signal?.aborted) throw new SessionError("cancelled");
    if (this.#closed) throw new SessionError("link-lost");
    this.#cli.send(line, performance.now(), timeoutMs, defaultTimeoutMs);
    this.#onHeard = options.onHeard;
    const ending = this.#nextEnding(signal);
    this.#poll();
    const reply = (await ending) as Reply | Failure;
    if (reply.type === "reply") return reply;
    throw fromFailure(reply, signal?.aborted ?? false, { during, line, cause: this.#streamError });
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    const failure = this.#cli.close(performance.now());
    if (failure) this.#end(failure);
    this.#stream?.close();
    this.#onClose?.();
  }

  #nextEnding(signal: AbortSignal | undefined): Promise<Ending> {
    const close = (): void => this.close();
    const ending = new Promise<Ending>((resolve) => {
      this.#settle = (event): void => {
        signal?.removeEventListener("abort", close);
        resolve(event);
      };
    });
    if (signal?.aborted) close();
    else signal?.addEventListener("abort", close);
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
    while (this.#settle && this.#stream) {
      const now = performance.now();
      const event = this.#cli.poll(now);
      if (event.type === "write") {
        this.#stream.write(Buffer.from(event.keys, this.#encoding));
      } else if (event.type === "wait") {
        this.#timer = setTimeout(() => this.#pollSoon(), Math.ceil(event.until - now));
        return;
      } else {
        this.#end(event);
        if (event.type === "failure") this.close();
      }
    }
  }

  #end(ending: Ending): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#immediate);
    this.#immediate = undefined;
    this.#settle?.(ending);
    this.#settle = undefined;
  }
}
