import { propertyOptions } from "@pi-clavister/test-kit";
import xterm from "@xterm/headless";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Screen } from "../src/terminal/screen.ts";
import { playAllWays, raw, send } from "./player.ts";

const outputOf = (bytes, options) =>
  playAllWays([send("stats"), "stats\r\n", bytes, "fw1:/> "], { options }).last.output;

test.each([
  ["split and unlisted sequences", "192.0.2.1\x1b[m\r\n\x1b[1;80r\x1b]0;title\x07\x1b(B\x1b[?25h", "192.0.2.1"],
  ["a string ended by ST", "a\x1bPpayload\x1b\\b\r\n", "ab"],
  ["an unterminated string", "a\x1b]0;junk\r\nb\r\n", "a\nb"],
  ["a sequence that a line end cuts off", "a\x1b[\r\nb\x1b\r\nc\r\n", "a\nb\nc"],
  ["characters of several bytes", "Malmö 防火墙 🔥\r\n", "Malmö 防火墙 🔥"],
  ["bytes that are not UTF-8", raw("Malm\xf6\r\nPSU \xff\x9d\xc3\r\n"), "Malm\ufffd\nPSU \ufffd\ufffd\ufffd"],
  ["C1 characters", "a\u009db\u009b2Kc\r\n", "ab2Kc"],
  ["bare line feeds and doubled returns", "a\nb\r\r\nc\r\0\n", "a\nb\nc"],
  ["tabs", "a\tb\r\n", "a       b"],
  ["a progress line", "10%\r100%\r\n", "100%"],
  ["a cleared screen", "a\r\nb\x1b[2J\x1b[Hc\r\n", "a\nb\nc"],
])("%s", (_, bytes, output) => expect(outputOf(bytes)).toBe(output));

test("Latin-1 is read when it is asked for", () => {
  expect(outputOf(raw("Malm\xf6\r\n"), { encoding: "latin1" })).toBe("Malmö");
});

test("lines agree with xterm.js on the supported controls", async () => {
  const count = fc.constantFrom("", "0", "1", "2", "5", "11");
  const piece = fc.oneof(
    { weight: 3, arbitrary: fc.stringMatching(/^[a-zö 0-9]{1,12}$/) },
    {
      weight: 2,
      arbitrary: fc.constantFrom(
        "\r",
        "\n",
        "\r\n",
        "\b",
        "\t",
        "\x07",
        "\0",
        "\x1b[K",
        "\x1b[1K",
        "\x1b[2K",
        "\x1b[J",
      ),
    },
    fc.tuple(count, fc.constantFrom(..."CDGP@X")).map(([n, final]) => `\x1b[${n}${final}`),
    fc.constantFrom(
      "\x1b[1;31m",
      "\x1b[?25l",
      "\x1b]0;t\x07",
      "\x1b]0;t\x1b\\",
      "\x1b(B",
      "\x1b[3\x18",
      "\x1b7ab\x1b8",
      "\x1b[sab\x1b[u",
    ),
  );
  const terminal = new xterm.Terminal({
    cols: 400,
    rows: 32,
    convertEol: true,
    allowProposedApi: true,
    logLevel: "off",
  });
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 30, size: "max" }), async (pieces) => {
    const stream = `${pieces.join("")}\r\n`;
    const ours = [];
    new Screen(({ text }) => ours[ours.push(text) - 1]).write(stream);
    await new Promise((resolve) => terminal.write(`\x1b[2J\x1b[H${stream}`, resolve));
    const { active } = terminal.buffer;
    expect(ours).toEqual(
      Array.from({ length: active.cursorY }, (_, row) => active.getLine(row).translateToString().trimEnd()),
    );
  });
  await fc.assert(property, propertyOptions(300));
});
