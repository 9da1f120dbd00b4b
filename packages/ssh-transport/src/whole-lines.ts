import { Duplex } from "node:stream";

/** ssh2 ends the connection at a longer line, so there is no need to wait for the rest of one. */
const MAX_LINE_BYTES = 8192;

/**
 * The stream as ssh2 must see it: in whole lines until `isIdentified`, and then as it comes. ssh2 loses the middle of
 * an identification line that arrives in three or more pieces. The caller still owns `stream` and its errors.
 */
export function withWholeLines(stream: Duplex, isIdentified: () => boolean): Duplex {
  const view = new Duplex({
    read: (): void => void stream.resume(),
    write(chunk: Buffer, _encoding, done): void {
      if (stream.writable) stream.write(chunk);
      done();
    },
  });
  let held: Buffer = Buffer.alloc(0);
  const end = (): void => void view.push(null);
  stream.pause().on("end", end).on("close", end);
  stream.on("data", (chunk: Buffer) => {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    const lineStart = isIdentified() ? bytes.length : bytes.lastIndexOf("\n") + 1;
    const ready = bytes.length - lineStart > MAX_LINE_BYTES ? bytes.length : lineStart;
    held = bytes.subarray(ready);
    if (ready > 0 && !view.push(bytes.subarray(0, ready))) stream.pause();
  });
  return view;
}
