import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { startSimulator } from "../src/index.ts";
import { connect, logIn } from "./terminal.ts";

const LONG = `echo ${"a".repeat(70)}`;

test("by default the echo, the output and the prompt are one packet", async () => {
  await using fw = await logIn();
  await fw.run("echo hi");
  expect(fw.lastPackets).toEqual(["echo hi\r\nhi\r\nfw1:/> "]);
});

test.each([
  ["wrapped", `${LONG.slice(0, 73)} \raa`],
  ["hard-wrapped", `${LONG.slice(0, 73)}\r\naa`],
  ["redrawn", `${LONG}\r\x1b[Kfw1:/> ${LONG}`],
  ["clipped", `${LONG.slice(0, 72)}$`],
  ["padded", LONG.replace(" ", "    \b\b\b")],
])("%s echo", async (echo, expected) => {
  await using fw = await logIn({ quirks: { echo } });
  expect(await fw.type(`${LONG}\r`)).toBe(`${expected}\r\n${"a".repeat(70)}\r\nfw1:/> `);
});

test("the line editor takes backspace and Ctrl-C, and ignores arrows", async () => {
  await using fw = await logIn();
  await fw.type("activate\x03echo ab\x7f\x1b[Ac\r");
  expect(fw.simulator.commands.map(({ line }) => line)).toEqual(["echo ac"]);
});

test.each([
  ["numbered", "erase-line", "--- More (1/2) ---", " ", "\r\x1b[K"],
  ["dashes", "backspaces", "--More--", " ", `${"\b".repeat(8)}        ${"\b".repeat(8)}`],
  ["brackets", "spaces", "[More]", " ", "\r      \r"],
  ["press-space", "newline", "Press Space to continue", " ", "\r\n"],
  ["press-enter", "newline", "Press Enter for next page", " \r", "\r\n"],
])("the %s pager erased by %s", async (pagerMarker, pagerErase, marker, keys, erasure) => {
  await using fw = await logIn({ quirks: { pagerMarker, pagerErase } });
  const page = await fw.type("help userauth\r", /More|Press/);
  expect(page.split("\r\n").slice(21)).toEqual([marker]);
  expect((await fw.type(keys)).split("\r\nNotes:")[0]).toBe(erasure);
  expect(fw.simulator.commands).toHaveLength(1);
});

test("the pager can follow the PTY and cover every command, and q leaves it", async () => {
  await using fw = await logIn({ quirks: { pager: "everywhere", pageHeight: "pty" } }, { rows: 5 });
  expect(await fw.type("stats\r", /More/)).toMatch(/256000\r\n--- More \(1\/3\) ---$/);
  expect(await fw.type("q")).toBe("\r\x1b[Kfw1:/> ");
});

test.each([
  ["before-prompt", /^ping \S+\r\nSending[^>]+ ms\r\nfw1:\/> $/],
  ["after-prompt", /^ping \S+\r\nfw1:\/> \r\nSending[^>]+10\.0 ms\r\n$/],
  ["after-prompt-redrawn", /^ping \S+\r\nfw1:\/> \r\x1b\[KSending.+10\.0 ms\r\nfw1:\/> $/s],
  ["glued-to-prompt", /^ping \S+\r\nfw1:\/> Sending[^>]+10\.0 ms\r\n$/],
])("ping output %s", async (asyncOutput, expected) => {
  await using fw = await logIn({ quirks: { asyncOutput } });
  expect(await fw.type("ping 192.0.2.10\r", /10\.0 ms/)).toMatch(expected);
});

test.each([
  ["kept", ["activate", "echo 1", "echo 2"]],
  ["dropped", ["activate", "echo 2"]],
])("type-ahead %s", async (typeAhead, lines) => {
  await using fw = await logIn({ reconfigureMs: 10, quirks: { typeAhead, activatePrompt: "after-reconfiguration" } });
  await fw.type("activate\recho 1\r");
  await fw.run("echo 2");
  expect(fw.simulator.commands.map(({ line }) => line)).toEqual(lines);
});

test("? can act as a key outside quotes, so that Enter runs the rest", async () => {
  await using fw = await logIn({ quirks: { questionMark: "key" } });
  expect(await fw.run('echo "why?"')).toBe("why?");
  expect(await fw.type("activate ?", /> activate $/)).toBe("activate ?\r\nUsage: activate\r\nfw1:/> activate ");
  expect(await fw.type("\r")).toContain("Activating");
});

test.each([
  [{ letterCase: "sensitive" }, "show ip4address lan_ip", "192.168.1.1", "Unknown object type"],
  [{ secrets: "masked" }, "show PSK branch_psk", "Glacier-Lynx-9035", "********"],
  [{ errors: "unknown-wording" }, "nope", "\nError: ", "\nNothing came of that"],
  [{ rules: "rule-set" }, "show IPPolicy", "lan_https", "not valid in this context"],
  [{ encoding: "latin1" }, "show IP4Address branch_net", "Malmö", "Malm\ufffd"],
  [{ rename: "at-activate" }, "set Device Name=x\ractivate", "x:/> activate", "fw1:/> activate"],
])("%o changes %j", async (quirks, line, usual, changed) => {
  await using plain = await logIn();
  await using quirky = await logIn({ quirks });
  const [before, after] = await Promise.all([plain.type(`${line}\r`), quirky.type(`${line}\r`)]);
  expect([before.includes(usual), before.includes(changed)]).toEqual([true, false]);
  expect([after.includes(usual), after.includes(changed)]).toEqual([false, true]);
});

test.each([
  [{ banner: "plain" }, /^Welcome.*\r\nfw1:\/> $/s],
  [{ banner: "logo" }, /^#.*#\r\nfw1:\/> $/s],
  [{ banner: "example-prompt" }, /\r\nDevice:\/> \r\n.*fw1:\/> $/s],
  [{ banner: "glued" }, /^[A-Z ]+!fw1:\/> $/],
  [{ promptPadding: "none" }, /^fw1:\/>$/],
  [{ promptPadding: "surrounded" }, /^ {2}fw1:\/> {2}$/],
  [{ promptPadding: "blank-line" }, /^fw1:\/> \r\n$/],
  [{ factoryName: true }, /^Device:\/> $/],
])("the greeting with %o", async (quirks, expected) => {
  await using fw = await logIn({ quirks }, { prompt: quirks.factoryName ? /> / : /fw1:\/>/ });
  expect(fw.greeting).toMatch(expected);
});

test.each([
  [{ packets: "byte" }, (packets) => packets.every((packet) => packet.length === 1)],
  [{ packets: "random" }, (packets) => new Set(packets.map((packet) => packet.length)).size > 5],
  [{ stalls: true }, (packets) => packets.some((packet) => packet.endsWith("\r\nDevice:/> "))],
  [{ colours: true }, (packets) => packets.join("").includes("\x1b[36m")],
])("%o changes the stream but not the text", async (quirks, showsQuirk) => {
  const prompt = /fw1\S*> $/;
  await using plain = await logIn();
  await using quirky = await logIn({ quirks }, { prompt });
  expect(stripVTControlCharacters(await quirky.type("help cc\r", prompt))).toBe(await plain.type("help cc\r"));
  expect([showsQuirk(plain.lastPackets), showsQuirk(quirky.lastPackets)]).toEqual([false, true]);
});

test("legacy algorithms need a client that asks for them", async () => {
  await using simulator = await startSimulator({ quirks: { algorithms: "legacy" } });
  await expect(connect(simulator)).rejects.toThrow(/no matching key exchange/);
  await connect(simulator, { algorithms: { kex: ["diffie-hellman-group14-sha1"], cipher: ["aes128-cbc"] } });
  expect(simulator.loginAttempts).toBe(1);
});

test("a mistyped switch is refused", async () => {
  await expect(startSimulator({ quirks: { echo: "wrap" } })).rejects.toThrow(/cannot be "wrap"\. Use: plain/);
  await expect(startSimulator({ quirks: { colors: true } })).rejects.toThrow(/Unknown quirk "colors"/);
});
