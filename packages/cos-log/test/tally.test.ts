import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Pairs } from "../src/pairs.ts";
import { AT, connection, DROP, read, stamped } from "./lines.ts";

const DAY = 86_400;
const total = ({ flows }) => flows.reduce((sum, { count }) => sum + count, 0);

test("counts each connection once, whichever of its lines are there and however the files are ordered", async () => {
  const one = fc.record({
    start: fc.nat(500),
    length: fc.nat(50),
    has: fc.constantFrom(["open"], ["close"], ["open", "close"]),
  });
  await fc.assert(
    fc.property(fc.array(one, { maxLength: 40 }), fc.nat(500), (connections, rotatedAt) => {
      const lines = connections
        .flatMap(({ start, length, has }, n) =>
          has.map((event) => ({
            at: start + (event === "close" ? length : 0),
            text: connection(event, { sourcePort: 1024 + n, port: n % 3 }),
          })),
        )
        .sort((a, b) => a.at - b.at);
      const file = (keep) =>
        lines
          .filter(keep)
          .map(({ at, text }) => `${stamped(at, text)}\n`)
          .join("");
      const [older, newer] = [file(({ at }) => at < rotatedAt), file(({ at }) => at >= rotatedAt)];
      expect([total(read(older, newer)), total(read(newer, older))]).toEqual([connections.length, connections.length]);
    }),
    propertyOptions(50),
  );
});

test("a port that is used again is a new connection", () => {
  const events = ["close", "open", "close", "open", "open", "close", "close", "open"];
  expect(total(read(events.map((event, at) => stamped(at, connection(event))).join("\n")))).toBe(5);
});

test("loses no line of a scan that fills several batches", () => {
  const piece = (n) =>
    Array.from(
      { length: 5000 },
      (_, at) => `${stamped(0, DROP.replace("=53", `=${at}`).replace("100.7", `100.${n}`))}\n`,
    ).join("");
  const scanned = read(...Array.from({ length: 16 }, (_, n) => piece(n)));
  expect(new Set(scanned.flows.map(({ source, port }) => `${source} ${port}`)).size).toBe(80_000);
  expect(total(scanned)).toBe(80_000);
});

test("the days of a period leave out long gaps", () => {
  const { tally } = read([0, 5, 10, 60, 62].map((day) => stamped(day * DAY, DROP)).join("\n"));
  expect(tally.periodSince()).toEqual({ from: AT, to: AT + 62 * DAY * 1000, days: 12, emptyDays: 58 });
  expect(tally.periodSince(AT + 4 * DAY * 1000).days).toBe(7);
});

test("says so when it may have forgotten an opening", () => {
  const pairs = new Pairs();
  for (let n = 0; n < 17; n++) pairs.isNew(0, n, 1, n * 1000);
  expect([pairs.isNew(0, 16, -1, 20_000), pairs.isExact]).toEqual([false, true]);
  expect([pairs.isNew(0, 0, -1, 20_000), pairs.isExact]).toEqual([true, false]);
});
