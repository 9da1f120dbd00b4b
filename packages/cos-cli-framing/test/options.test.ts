import { expect, test } from "vitest";
import { CliSession } from "../src/index.ts";
import { play, playWarm, send } from "./player.ts";

const LIMITS = ["timeoutMs", "maxBytes", "briefQuietMs", "quietMs", "longQuietMs"];

/** Between them, these reach every limit and every wait. */
const SCRIPTS = [
  [send("help"), "help\r\nö\r\nfw1:/> ", send("dns -query=a"), "dns -query=a\r\nfw1:/> ", send("stats")],
  [send("stats"), `stats\r\n${"x".repeat(17_000_000)}`],
  [send("stats"), "stats\r\n", ...Array.from({ length: 101 }, (_, page) => `row\r\n--- More (${page + 1}/200) ---`)],
];

test.each([...LIMITS, "encoding"])("%s given as undefined or null has its default", (name) => {
  const results = (options) =>
    SCRIPTS.map((script) => playWarm(script, { options })).map(({ events, waits }) => ({ events, waits }));
  expect(results({ [name]: undefined })).toEqual(results({}));
  expect(results({ [name]: null })).toEqual(results({}));
});

test.each(LIMITS)("%s is refused unless it is a number", (name) => {
  for (const value of [Number.NaN, "30"]) {
    expect(() => new CliSession(0, { [name]: value })).toThrow(`The option ${name} is not a number`);
  }
});

test("a command's own timeout follows the same rules, and a refusal leaves the session idle", () => {
  const session = new CliSession(0);
  session.receive(Buffer.from("fw1:/> "), 0);
  session.poll(100);
  expect(() => session.send("stats", 100, Number.NaN)).toThrow("timeoutMs is not a number");
  session.send("stats", 100, null);
  expect([session.poll(100).type, session.poll(100).until]).toEqual(["write", 20_100]);
});

test("a silent login times out although timeoutMs is undefined", () => {
  expect(play([], { options: { timeoutMs: undefined } }).last.reason).toBe("timeout");
});
