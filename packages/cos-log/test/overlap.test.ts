import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LogReader, Tally } from "../src/index.ts";
import { Overlap } from "../src/overlap.ts";
import { connection, DROP, NOW, stamped } from "./lines.ts";

function flowsIn(...files) {
  const tally = new Tally({ mayOverlap: files.length > 1 });
  const reader = new LogReader(NOW, () => tally);
  for (const lines of files) {
    reader.read(Buffer.from(lines.map((line) => `${line}\n`).join("")));
    reader.endFile();
  }
  return tally
    .takeBatch()
    .map(({ verdict, port, count, first, last }) => `${verdict} ${port} ${count} ${first} ${last}`)
    .sort();
}

test("files that overlap in any way, and in any order, give what the whole log gives", async () => {
  const second = fc.record({ wait: fc.integer({ min: 1, max: 2000 }), port: fc.nat(3), drops: fc.nat(3) });
  const stretch = fc.tuple(fc.nat(30), fc.nat(30));
  await fc.assert(
    fc.property(fc.array(second, { maxLength: 30 }), fc.nat(30), fc.array(stretch), (seconds, cut, copies) => {
      let time = 0;
      const log = seconds.map(({ wait, port, drops }, n) => {
        time += wait;
        const pair = ["open", "close"].map((event) => connection(event, { port, sourcePort: 1024 + n }));
        return [...pair, ...Array(drops).fill(DROP)].map((text) => stamped(time, text));
      });
      // Files that share only the second between them are the next test's.
      const longer = copies
        .map(([from, length]) => log.slice(from, from + length + 2))
        .filter(({ length }) => length > 1);
      const files = [log.slice(Math.max(0, cut - 2)), log.slice(0, cut), ...longer].map((part) => part.flat());
      const starts = files.map(
        (lines, at) => lines[0]?.slice(0, 21) === files.slice(0, at).flat().at(-1)?.slice(0, 21),
      );
      fc.pre(!starts.some((isAtSeam, at) => isAtSeam && files[at].length > 0));
      expect(flowsIn(...files)).toEqual(flowsIn(log.flat()));
    }),
    propertyOptions(100),
  );
});

test("equal packets on both sides of a rotation all count, and one connection counts once", () => {
  const [before, after] = [
    [0, 1, 1],
    [1, 1, 1, 2],
  ].map((times) => times.map((time) => stamped(time, DROP)));
  expect(flowsIn(before, after)).toEqual(flowsIn([...before, ...after]));
  const open = stamped(1, connection("open"));
  expect(flowsIn([...before, open], [open, ...after])).toEqual(flowsIn([...before, open, ...after]));
});

test("beyond its memory it notices a repeat, and takes no other line for one", () => {
  const read = (...files) => {
    const overlap = new Overlap(2000);
    for (const [file, [from, to]] of files.entries())
      for (let n = from; n < to; n++) overlap.isRepeat(n * 7919, (n % 10_000) * 1000, file, false);
    return overlap.isUntold;
  };
  expect(read([0, 10_000], [0, 10_000])).toBe(true);
  expect(read([0, 10_000], [10_000, 20_000])).toBe(false);
  expect(read([0, 1500], [0, 1900])).toBe(false);
});
