import { describe, expect, test } from "vitest";
import { MAX_SCRIPT_LINE_LENGTH } from "../src/index.ts";
import { awaitKeys, inSizes, playAllWays, playWarm, send } from "./player.ts";

const SET = "set IP4Address web Address=192.0.2.20";
const LONG = `set IP4Address web Comments="${"Malmö fw1:/> x ".repeat(200)}`.slice(0, 2047).concat('"');
const rows = (text) => text.match(/.{1,80}/g);

test.each([
  ["wrapped at the margin", SET, "set IP4Address web Addr \ress=192.0.2.20\r\n"],
  ["wrapped with a repeated character", SET, "set IP4Address web Addre\ress=192.0.2.20\r\n"],
  ["wrapped onto new lines", SET, "set\r\n IP4Address web Add\r\nress=192.0.2.20\r\n"],
  ["clipped", SET, "set IP4Address we$\r\n"],
  ["clipped with no mark", SET, "set IP4Address we\r\n"],
  ["scrolled sideways", SET, "\r\x1b[Kfw1:/> $ress=192.0.2.20\r\n"],
  ["masked", "set User bob Password=secret", "set User bob Password=******\r\n"],
  ["padded", "show Ethernet", "show    \b\b\bEthernet\r\n"],
  ["repainted", "stats", "stats\r\x1b[Kfw1:/> stats\r\n"],
  [
    "repainted across rows",
    SET,
    "set IP4Address web\r\n Addr\x1b[A\rfw1:/> set IP4Address web\r\n Address=192.0.2.20\r\n",
  ],
  ["in another encoding", 'set X y Comments="Malmö"', 'set X y Comments="Malm??"\r\n'],
  ["2048 characters at 80 columns", LONG, `${rows(LONG).join(" \r")}\r\n`],
  ["2048 characters on new lines", LONG, `${rows(LONG).join("\r\n")}\r\n`],
])("an echo that is %s is left out", (_, command, echo) => {
  const { last, unsolicited } = playAllWays([send(command), `${echo}set IP4Address <name>\r\nfw1:/> `]);
  expect(last).toMatchObject({ type: "reply", output: "set IP4Address <name>" });
  expect(unsolicited).toBe("");
});

const LONGEST = `add IP4Group g Members=${Array.from({ length: 20_000 }, (_, n) => `host${n}`).join(", ")}`.slice(
  0,
  MAX_SCRIPT_LINE_LENGTH - 1,
);

describe.each([
  ["plain", (line) => line],
  ["wrapped", (line) => rows(line).join(" \r")],
  ["on new lines", (line) => rows(line).join("\r\n")],
  ["repainted", (line) => `${line}\r\x1b[Kfw1:/> ${line}`],
  ["padded", (line) => line.replaceAll(" ", "    \b\b\b")],
])("the longest line, echoed %s in small packets,", (_, echo) => {
  const settings = { split: inSizes([3]), options: { maxBytes: 1024 } };

  test("is matched exactly and does not count as output", () => {
    const { last } = playWarm([send(`${LONGEST}x`), `${echo(`${LONGEST}x`)}\r\nAdded\r\nfw1:/> `], settings);
    expect(last).toMatchObject({ output: "Added", exactEcho: true });
  });

  test("may hold a question mark", () => {
    const { last } = playWarm([send(`${LONGEST}?`), echo(`${LONGEST}?`), awaitKeys, "\r\nAdded\r\nfw1:/> "], settings);
    expect(last.output).toBe("Added");
  });
});

test("a longer line is refused", () => {
  expect(() => playWarm([send(`${LONGEST}xx`)])).toThrow("131073 characters and the limit is 131072");
});

test("a repaint for every key of a long command is within the limit", () => {
  const command = `set X y Comments=${"c".repeat(750)}`;
  const echo = [...command].map((_, index) => `\r\x1b[Kfw1:/> ${command.slice(0, index + 1)}`).join("");
  expect(playWarm([send(command), `${echo}\r\nok\r\nfw1:/> `]).last.output).toBe("ok");
});

test.each([
  ["a repainted prompt", "stats\r\x1b[Kfw1:/> "],
  ["a surplus prompt", "\r\nfw1:/> "],
])("%s does not count before the echo has ended", (_, early) => {
  const { last } = playAllWays([send("stats"), early, 9000, "stats\r\nUptime 3d\r\nfw1:/> "]);
  expect(last.output).toBe("Uptime 3d");
});

test("text before or inside the echo is kept apart", () => {
  const { last, unsolicited } = playAllWays([
    send("ha"),
    "\r\nhandshake failed\r\nh\r\nlink down\r\na\r\nok\r\nfw1:/> ",
  ]);
  expect(last.output).toBe("ok");
  expect(unsolicited).toBe("handshake failed\nlink down");
});

test("without an echo nothing is a success, and the text is shown", () => {
  const { last } = playAllWays([send("stats"), "\r\nsomething else\r\nfw1:/> "]);
  expect(last).toMatchObject({ reason: "timeout", sent: true, output: "something else" });
});

describe("a question mark", () => {
  test("is followed by Enter after a clean echo", () => {
    const { last, keys } = playAllWays([send("show ?"), "show ?", awaitKeys, "\r\nTypes\r\nfw1:/> "]);
    expect(keys).toEqual(["show ?", "\r"]);
    expect(last.output).toBe("Types");
  });

  test.each([
    [["activate ?\r\n<help>\r\nfw1:/> activate "], "<help>"],
    [["activate ?", 100, "\r\n<help>\r\nfw1:/> activate "], "<help>"],
    [["activate \r\n<help>\r\nfw1:/> activate "], "<help>"],
    [["activate ?\b \b"], ""],
    [["activate \x07"], ""],
  ])("that acts as a key withholds Enter: %j", (answer, printed) => {
    const { last, keys } = playAllWays([send("activate ?"), ...answer]);
    expect(keys).toEqual(["activate ?"]);
    expect(last).toMatchObject({ reason: "line-rewritten", sent: false, output: expect.stringContaining(printed) });
  });

  test("inside quotes is ordinary text", () => {
    expect(playAllWays([send('set X y Comments="why?"')]).keys).toEqual(['set X y Comments="why?"\r']);
  });
});
