import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { ServerChannel } from "ssh2";
import type { Quirks } from "./quirks.ts";

const PACKETS_PER_TURN = 256;
const LOOKS_LIKE_PROMPT = /:\/[^\s>]*> ?/g;

/** Bytes to send, milliseconds to pause, or something to do once all before it is sent. */
type Step = Buffer | number | (() => void);

/** One channel's output, in order. What is written in one turn leaves as one packet, unless a quirk cuts it up. */
export class Wire {
  readonly #channel: ServerChannel;
  readonly #quirks: Quirks;
  readonly #gone = new AbortController();
  #steps: Step[] = [];
  #sending = false;
  #ending = false;
  #seed: number;

  constructor(channel: ServerChannel, quirks: Quirks, seed: number) {
    this.#channel = channel;
    this.#quirks = quirks;
    this.#seed = seed;
  }

  get closed(): boolean {
    return this.#ending || this.#gone.signal.aborted;
  }

  write(raw: string | Uint8Array): void {
    if (typeof raw !== "string") this.#add(Buffer.from(raw));
    else if (this.#quirks.encoding === "utf8") this.#add(Buffer.from(raw));
    else this.#add(Buffer.from(raw.replace(/[^\x00-\xff]/gu, "?"), "latin1"));
  }

  pause(ms: number): void {
    this.#add(ms);
  }

  /** Sends what is queued, then runs `action` and takes no more output. */
  finish(action: () => void): void {
    this.#add(action);
    this.#ending = true;
  }

  close(exitCode = 0): void {
    this.finish(() => {
      this.#channel.exit(exitCode);
      this.#channel.end();
    });
  }

  /** The peer is gone, and ssh2 would throw on any further write. */
  abandon(): void {
    this.#gone.abort();
  }

  #add(step: Step): void {
    if (this.closed) return;
    this.#steps.push(step);
    if (this.#sending) return;
    this.#sending = true;
    queueMicrotask(() => {
      this.#send().catch((error: unknown) => {
        if (!this.#gone.signal.aborted) throw error;
      });
    });
  }

  async #send(): Promise<void> {
    const { signal } = this.#gone;
    let packets = 0;
    while (this.#steps.length > 0) {
      for (const step of this.#nextSteps()) {
        signal.throwIfAborted();
        if (typeof step === "number") await sleep(step, undefined, { signal });
        else if (typeof step === "function") step();
        else {
          this.#channel.write(step);
          if (++packets % PACKETS_PER_TURN === 0) await nextTurn();
        }
      }
    }
    this.#sending = false;
  }

  *#nextSteps(): Generator<Step> {
    const firstOther = this.#steps.findIndex((step) => !Buffer.isBuffer(step));
    if (firstOther === 0) return yield* this.#steps.splice(0, 1);
    const bytes = Buffer.concat(this.#steps.splice(0, firstOther < 0 ? Infinity : firstOther) as Buffer[]);
    let start = 0;
    for (const end of this.#stallOffsets(bytes)) {
      yield* this.#packets(bytes.subarray(start, end));
      yield 20 + this.#random(21);
      start = end;
    }
    yield* this.#packets(bytes.subarray(start));
  }

  /** One stall anywhere, and more where they mislead most: just after text that looks like a prompt. */
  #stallOffsets(bytes: Buffer): number[] {
    if (!this.#quirks.stalls) return [];
    const prompts = [...bytes.toString("latin1").matchAll(LOOKS_LIKE_PROMPT)].slice(0, 4);
    const offsets = new Set([this.#random(bytes.length), ...prompts.map((match) => match.index + match[0].length)]);
    return [...offsets].filter((offset) => offset > 0 && offset < bytes.length).sort((a, b) => a - b);
  }

  *#packets(bytes: Buffer): Generator<Buffer> {
    const { packets } = this.#quirks;
    for (let start = 0; start < bytes.length; ) {
      const size = packets === "whole" ? bytes.length : packets === "byte" ? 1 : 1 + this.#random(32);
      yield bytes.subarray(start, start + size);
      start += size;
    }
  }

  #random(below: number): number {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#seed / 2 ** 32) * below);
  }
}
