import { expect } from "vitest";
import { CliSession } from "../src/index.ts";

const PROMPT = "fw1:/> ";

/** Script steps. A string or bytes is what the device sends, and a number is its silence in milliseconds. */
export const send = (command, timeoutMs) => ({ command, timeoutMs });
export const awaitKeys = { awaitKeys: true };
export const raw = (text) => Buffer.from(text, "latin1");

const whole = (bytes) => [bytes];
const bytewise = (bytes) => [...bytes].map((byte) => Uint8Array.of(byte));
export const inSizes = (sizes) => (bytes) => {
  const pieces = [];
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    pieces.push(bytes.subarray(start, start + size));
    start += size;
  }
  return pieces;
};

/** Plays a script against a session in virtual time, until nothing is under way. */
export function play(script, { split = whole, options = {} } = {}) {
  const session = new CliSession(0, options);
  const run = { session, keys: [], events: [], waits: [] };
  let now = 0;
  let lastByteAt = 0;
  const poll = () => {
    for (;;) {
      const event = session.poll(now);
      if (event.type === "wait") return event.until;
      if (event.type === "write") run.keys.push(event.keys);
      else run.events.push(event);
      run.waits.push(now - lastByteAt);
    }
  };
  const passTime = (limit, done = () => false) => {
    for (let until = poll(); !done() && until <= limit && until < Infinity; until = poll()) now = until;
  };
  let keysAwaited = 0;
  for (const step of script) {
    if (typeof step === "number") {
      const end = now + step;
      passTime(end);
      now = end;
    } else if (step.command) {
      passTime(Infinity);
      if (session.state === "closed") break;
      session.send(step.command, now, step.timeoutMs);
      poll();
      keysAwaited = run.keys.length;
    } else if (step.awaitKeys) {
      passTime(Infinity, () => run.keys.length > keysAwaited);
      keysAwaited = run.keys.length;
    } else {
      for (const piece of split(Buffer.from(step))) {
        session.receive(piece, now);
        lastByteAt = now;
        poll();
      }
    }
  }
  passTime(Infinity);
  session.close(now);
  return { ...run, last: run.events.at(-1), waited: run.waits.at(-1), unsolicited: session.takeUnsolicited() };
}

/** A login and the first reset, after which the name is confirmed. */
const warmUp = (prompt = PROMPT) => [prompt, send("cc /"), `cc /\r\n${prompt}`, 100];

/** Plays a script on a warm session. `keys` leaves out the warm-up. */
export function playWarm(script, { prompt = PROMPT, ...settings } = {}) {
  const run = play([...warmUp(prompt), ...script], settings);
  return { ...run, keys: run.keys.slice(1) };
}

export function essence({ keys, events, unsolicited }) {
  return { keys, unsolicited, events: events.map(({ diagnostics, ...event }) => event) };
}

/** Plays a script whole, byte by byte and in uneven pieces, and demands one result. */
export function playAllWays(script, settings = {}, player = playWarm) {
  const run = player(script, settings);
  for (const split of [bytewise, inSizes([2, 7, 3]), inSizes([5, 1, 16])]) {
    expect(essence(player(script, { ...settings, split }))).toEqual(essence(run));
  }
  return run;
}
