import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { awaitKeys, inSizes, playAllWays, playWarm, send } from "./player.ts";

const MARKERS = [
  ["--- More (1/2) ---", " "],
  ["\x1b[7m--- More (1/2) ---\x1b[m\x07", " "],
  ["--- More (12/100) ---", " "],
  ["--More--", " "],
  [" -- More -- ", " "],
  ["--More--(40%)", " "],
  ["[More]", " "],
  ["Press Space to continue", " "],
  ["-- Press <SPACE> for next page, Q to quit --", " "],
  ["More: press the space bar to see the next page", " "],
  ["Press Enter for next page", "\r"],
  ["[Press RETURN for the next page]", "\r"],
];
const ERASERS = [
  () => "\r\x1b[K",
  () => "\x1b[2K\r",
  () => "\r\n",
  () => "\r\n\x1b[A\x1b[K",
  (width) => `\r${" ".repeat(width)}\r`,
  (width) => "\b".repeat(width) + " ".repeat(width) + "\b".repeat(width),
  (width) => "\b \b".repeat(width),
  (width) => `\x1b[${width}D\x1b[K`,
];

test.each(MARKERS)("%j is advanced with %j and leaves no trace", (marker, key) => {
  for (const erase of [...ERASERS, () => "", () => "\r", () => " \r\n"]) {
    const { last, keys } = playAllWays([
      send("show X"),
      `show X\r\na\r\n${marker}`,
      awaitKeys,
      `${erase(marker.length)}  b\r\nfw1:/> `,
    ]);
    expect(keys).toEqual(["show X\r", key]);
    expect(last).toMatchObject({ output: "a\n  b", pagesAdvanced: 1 });
  }
});

test("numbered pages are advanced without a wait, and a marker within a line is text", () => {
  const { last, keys, waits } = playAllWays([
    send("show X"),
    "show X\r\na\r\n--- More (1/3) ---",
    awaitKeys,
    "\r\x1b[Kb\r\n--- More (2/3) ---",
    awaitKeys,
    "\r\x1b[KComment: --More--",
    900,
    "\r\nfw1:/> ",
  ]);
  expect(keys).toEqual(["show X\r", " ", " "]);
  expect(last).toMatchObject({ output: "a\nb\nComment: --More--", doubt: undefined });
  expect(waits.slice(-3, -1)).toEqual([0, 0]);
});

test.each(["--More--", "--- More (1/2) ---"])("the marker %s on consecutive pages is consumed each time", (marker) => {
  const page = [`\r\x1b[Kx\r\n${marker}`, awaitKeys];
  const { last, keys } = playAllWays([send("help"), "help\r\n", ...page, ...page, ...page, "\r\x1b[Kfw1:/> "]);
  expect(keys).toEqual(["help\r", " ", " ", " "]);
  expect(last.output).toBe("x\nx\nx");
});

test("a line that only begins like a marker is kept", () => {
  const { last, keys } = playAllWays([
    send("help"),
    "help\r\n--More--",
    100,
    " is the pager\r\n[More]\r\n",
    900,
    "fw1:/> ",
  ]);
  expect(keys).toEqual(["help\r"]);
  expect(last.output).toBe("--More-- is the pager\n[More]");
});

test("a marker that ends its own line is advanced too", () => {
  const { last } = playAllWays([send("help"), "help\r\na\r\nPress Space to continue\r\n", awaitKeys, "b\r\nfw1:/> "]);
  expect(last.output).toBe("a\nb");
});

test("a prompt is distrusted while the pager owes pages", () => {
  const firstPage = [send("help"), "help\r\n--- More (1/3) ---", awaitKeys, "\r\x1b[Ka\r\nfw1:/> "];
  expect(playAllWays(firstPage).last).toMatchObject({ output: "a", doubt: "pages-missing" });
  const { last } = playAllWays([...firstPage, 2000, "cc\r\n--- More (2/3) ---", awaitKeys, "\r\x1b[Kb\r\nfw1:/> "]);
  expect(last).toMatchObject({ output: "a\nfw1:/> cc\nb", doubt: undefined });
});

test.each(["<<< lines 1-24 >>>", "--- More (0/2) ---", "--- More (3/2) ---"])(
  "the unknown pager %s gets no key",
  (marker) => {
    const { last, keys } = playAllWays([send("help"), `help\r\na\r\n${marker}`]);
    expect(keys).toEqual(["help\r"]);
    expect(last).toMatchObject({ reason: "timeout", output: `a\n${marker}`, diagnostics: { pagesAdvanced: 0 } });
  },
);

test("a skipped page number is reported", () => {
  const pages = [
    "help\r\na\r\n--- More (1/4) ---",
    awaitKeys,
    "\r\x1b[Kb\r\n--- More (3/4) ---",
    awaitKeys,
    "\r\x1b[Kfw1:/> ",
  ];
  expect(playAllWays([send("help"), ...pages]).last.doubt).toBe("pages-missing");
});

const pagesOf = (count, marker, pause = 0) =>
  Array.from({ length: count }, (_, page) => [pause, `\r\x1b[Kx\r\n${marker(page + 1)}`, awaitKeys]).flat();

test.each([
  ["dashes", () => "--More--", 250],
  ["padded", () => " -- More -- ", 250],
  ["a percentage", (page) => `--More--(${page}%)`, 250],
  ["words", () => "Press Enter for next page", 250],
  ["a line of its own", () => "Press Space to continue\r\n", 2500],
  ["numbered, on a line of its own", (page) => `--- More (${page}/13) ---\r\n`, 2500],
])("a marker (%s) is waited for once in each reply", (_, marker, firstWait) => {
  const reply = [send("show X"), "show X\r\n", ...pagesOf(12, marker), "\r\x1b[Kfw1:/> "];
  const { last, waits } = playAllWays([...reply, ...reply]);
  expect(last.output).toBe("x\n".repeat(12).trim());
  expect(waits.slice(-13, -1)).toEqual([firstWait, ...Array(11).fill(0)]);
});

test("pages have no cap", () => {
  const { last } = playWarm([send("show X"), "show X\r\n", ...pagesOf(5000, () => "--More--"), "\r\x1b[Kfw1:/> "]);
  expect(last).toMatchObject({ type: "reply", pagesAdvanced: 5000 });
});

test.each([
  ["each page of a known read renews the default, up to 600 s", "show X", undefined, 1000, 600_000],
  ["a read that stalls has the default from its last page", "show X", undefined, 30, 30 * 900 + 250 + 20_000],
  ["an explicit timeout is total", "show X", 20_000, 1000, 20_000],
  ["other commands get no renewal", "selftest", undefined, 1000, 20_000],
])("%s", (_, command, timeoutMs, count, elapsedMs) => {
  const { last } = playWarm([send(command, timeoutMs), `${command}\r\n`, ...pagesOf(count, () => "--More--", 900)]);
  expect(last).toMatchObject({ reason: "timeout", diagnostics: { elapsedMs } });
});

test("a page never shortens a default of over 600 s", () => {
  const script = [send("show X"), "show X\r\n", ...pagesOf(2, () => "--More--")];
  expect(playWarm(script, { options: { timeoutMs: 900_000 } }).last.diagnostics.elapsedMs).toBe(900_000);
});

test("paged output equals unpaged output, indentation and blank lines included", async () => {
  const page = fc.array(fc.stringMatching(/^ {0,6}[a-zö0-9:=. -]{0,30}$/), { minLength: 1, maxLength: 4 });
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 4 });
  const property = fc.property(
    fc.array(page, { minLength: 1, maxLength: 5 }),
    fc.constantFrom(...MARKERS),
    fc.constantFrom(...ERASERS),
    sizes,
    (pages, [marker], erase, pieces) => {
      const texts = pages.map((lines) => lines.map((line) => `${line}\r\n`).join(""));
      const paged = texts.flatMap((text, index) =>
        index === 0 ? [text] : [marker, awaitKeys, erase(marker.length) + text],
      );
      const outputOf = (steps) =>
        playWarm([send("show X"), "show X\r\n", ...steps, "fw1:/> "], { split: inSizes(pieces) }).last;
      expect(outputOf(paged)).toMatchObject({ type: "reply", output: outputOf(texts).output });
    },
  );
  await fc.assert(property, propertyOptions(500));
});
