import { once } from "node:events";
import { expect, test } from "vitest";
import { TestClock } from "../src/index.ts";

const HOUR = 3_600_000;

test("a sleep fires the timers on its way in order, and no others", async () => {
  const clock = new TestClock();
  const fired = [];
  clock.after(3 * HOUR, () => fired.push("third"));
  clock.after(HOUR, () => {
    fired.push("first");
    clock.after(HOUR, () => fired.push("second"));
  });
  clock.after(HOUR, () => fired.push("cancelled"))();
  clock.after(5 * HOUR, () => fired.push("later"));
  await clock.sleep(4 * HOUR, new AbortController().signal);
  expect(fired).toEqual(["first", "second", "third"]);
});

test("a sleep ends where its signal aborts", async () => {
  const clock = new TestClock();
  const later = clock.timeout(2 * HOUR);
  await expect(clock.sleep(3 * HOUR, clock.timeout(HOUR))).rejects.toMatchObject({ name: "TimeoutError" });
  expect(later.aborted).toBe(false);
});

test("what a skip leaves of a wait passes in real time", async () => {
  const clock = new TestClock();
  const signal = clock.timeout(HOUR + 50);
  await Promise.all([once(signal, "abort"), clock.advance(HOUR)]);
  expect(signal.aborted).toBe(true);
});
