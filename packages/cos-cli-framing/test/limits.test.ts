import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { OutputLines } from "../src/session/output-lines.ts";
import { essence, inSizes, play, playWarm, send } from "./player.ts";

const LIMIT = 262_144;
const MIB = 1024 * 1024;

test.each([
  ["lines", "row of a table\r\n"],
  ["one line", "x"],
  ["one line that is edited", "xy\b"],
])("250 KiB of %s in 16-byte packets arrive whole", (_, unit) => {
  const count = Math.floor(256_000 / unit.length);
  const { last } = playWarm([send("stats"), `stats\r\n${unit.repeat(count)}\r\nfw1:/> `], { split: inSizes([16]) });
  expect(last.output).toBe(unit === "xy\b" ? `${"x".repeat(count)}y` : unit.replace("\r", "").repeat(count).trimEnd());
});

test.each([
  ["output", "", "row\r\n"],
  ["line", "", "x"],
  ["control string", "\x1b]0;", "x"],
  ["control sequence", "\x1b[", "1;"],
  ["run of cursor moves", "", "\x1b[4000Cx\n"],
])("an endless %s ends at the limit", (_, start, unit) => {
  const { last } = playWarm([send("stats"), `stats\r\n${start}${unit.repeat(2_000_000)}`], {
    options: { maxBytes: LIMIT },
  });
  expect(last).toMatchObject({ reason: "too-many-bytes", sent: true, diagnostics: { elapsedMs: 0 } });
  expect(last.diagnostics.bytes).toBeLessThan(2 * LIMIT);
  expect(last.output.length).toBeLessThanOrEqual(LIMIT);
});

test("by default a reply may hold 16 MiB, and a login 256 KiB", () => {
  const rows = (bytes) => `${"x".repeat(126)}\r\n`.repeat(bytes / 128);
  const reply = (bytes) => playWarm([send("stats"), `stats\r\n${rows(bytes)}fw1:/> `], { split: inSizes([1400]) }).last;
  expect(reply(16 * MIB - 128).output).toHaveLength(((16 * MIB) / 128 - 1) * 127 - 1);
  expect(reply(16 * MIB + 128).reason).toBe("too-many-bytes");
  const { last } = play([`${rows(MIB)}fw1:/> `]);
  expect(last.reason).toBe("too-many-bytes");
  expect(last.diagnostics.bytes).toBeLessThan(2 * LIMIT);
});

test("an endless line behind an echo that may go on ends at the limit", () => {
  const script = [send("show IP4Address web_server"), `show IP4Address w\r\n${"x".repeat(17 * MIB)}`];
  expect(playWarm(script, { split: inSizes([512]) }).last.reason).toBe("too-many-bytes");
});

test("the output so far is the joined lines, whenever it is read and whatever was dropped", async () => {
  const steps = fc.array(fc.constantFrom("", "", "a", " b", "drop", "read"), { maxLength: 30, size: "max" });
  const property = fc.property(steps, (script) => {
    const lines = new OutputLines();
    const expected = [];
    for (const step of [...script, "read"]) {
      if (step === "read") expect(lines.text).toBe(expected.join("\n").replace(/^\n+|\n+$/g, ""));
      else if (step === "drop") {
        lines.dropLastText();
        expected.length = Math.max(0, expected.findLastIndex(Boolean));
      } else {
        lines.add(step);
        expected.push(step);
      }
    }
  });
  await fc.assert(property, propertyOptions(2000));
});

test("reading the output so far after each page joins each line once", () => {
  const lines = new OutputLines();
  using join = vi.spyOn(Array.prototype, "join");
  for (let page = 0; page < 500; page++) {
    for (const line of ["a", "b", "Press Space to continue"]) lines.add(line);
    void lines.text;
    lines.dropLastText();
  }
  expect(join.mock.contexts.flat()).toHaveLength(1500);
});

test("a timeout reports what was seen, without any string's payload", () => {
  const { last } = playWarm([send("stats"), "stats\r\n\x1b[1mab\b\x1b]0;hidden\x07", 5000, "c"]);
  expect(last.output).toBe("ac");
  expect(last.diagnostics).toEqual({
    bytes: 26,
    elapsedMs: 20_000,
    idleMs: 15_000,
    pagesAdvanced: 0,
    lastPrompt: "fw1:/>",
    controls: { csi: 1, controlStrings: 1, backspaces: 1, carriageReturns: 1 },
  });
});

const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 5 });
const FRAGMENTS = [
  "\r\n",
  "\r\n",
  "\r",
  "\n",
  "\b",
  "\t",
  " ",
  "\x1b",
  "\x1b[",
  "\x1b[K",
  "\x1b[3D",
  "\x1b[A",
  "\x1b[2P",
  "\x1b]0;",
  "\x07",
  "🔥",
  "ö",
  "\u009b",
  "Error: x",
  "--More--",
  "[y/N]",
  "Device:/> ",
  "LOG: x",
  "Ping Results:",
];
const noise = (extra) =>
  fc
    .array(
      fc.oneof(
        fc.constantFrom(...FRAGMENTS, ...extra),
        fc.constantFrom(...FRAGMENTS, ...extra),
        fc.uint8Array({ maxLength: 6 }),
      ),
      { maxLength: 25, size: "max" },
    )
    .map((parts) => Buffer.concat(parts.map((part) => Buffer.from(part))));

test("any split of a stream gives the same result", async () => {
  // Only help waits at an exact copy of our prompt; elsewhere such a copy at a packet's end is the end.
  const cases = fc.oneof(
    fc.tuple(fc.constant("help"), noise(["fw1:/> ", "fw1:/>"])),
    fc.tuple(fc.constantFrom("stats", "set X y"), noise([])),
  );
  const property = fc.property(cases, sizes, ([command, body], pieces) => {
    const script = [send(command), Buffer.concat([Buffer.from(`${command}\r\n`), body, Buffer.from("\r\nfw1:/> ")])];
    const expected = essence(playWarm(script));
    expect(expected.events.at(-1).type).toBe("reply");
    expect(essence(playWarm(script, { split: inSizes(pieces) }))).toEqual(expected);
  });
  await fc.assert(property, propertyOptions(1500));
});

test("arbitrary bytes never throw, pass a limit, repeat a command or leave a control character", async () => {
  const commands = ["stats", "help", "ping a", "set X y", "show ?"];
  const step = fc.oneof(
    noise(["fw1:/> ", "\r\nfw1:/> ", "--- More (1/2) ---", ...commands.map((line) => `${line}\r\n`)]),
    fc.constantFrom(10, 300, 3000),
    fc.constantFrom(...commands).map(send),
  );
  const options = { maxBytes: 150 };
  const property = fc.property(fc.boolean(), fc.array(step, { maxLength: 10 }), sizes, (warm, script, pieces) => {
    const run = (warm ? playWarm : play)(script, { split: inSizes(pieces), options });
    const outputs = run.events.map((event) => event.output ?? "");
    const everything = [...outputs, run.unsolicited, ...run.events.map((event) => event.prompt?.text)].join("");
    expect(everything).not.toMatch(/[\x00-\x09\x0b-\x1f\x7f-\x9f]/);
    expect(everything.isWellFormed()).toBe(true);
    expect(Math.max(0, ...outputs.map((output) => output.length))).toBeLessThanOrEqual(options.maxBytes);
    expect(run.keys.filter((keys) => keys.length > 1).length).toBeLessThanOrEqual(
      script.filter((item) => item.command).length,
    );
  });
  await fc.assert(property, propertyOptions(1500));
});
