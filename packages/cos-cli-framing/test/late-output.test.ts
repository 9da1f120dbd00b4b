import { describe, expect, test } from "vitest";
import { awaitKeys, playAllWays, playWarm, send } from "./player.ts";

const PING = "ping 192.0.2.1";
const SENDING = "Sending 1 4-byte ICMP ping to 192.0.2.1";
const RESULTS = "Ping Results: Sent: 1, Received:1, Avg RTT: 10.0 ms";

describe("ping returns its results", () => {
  test.each([
    ["before the prompt", [`${SENDING}\r\n`, 9000, `${RESULTS}\r\nfw1:/> `]],
    ["after the prompt", ["fw1:/> ", 9000, `\r\n${SENDING}\r\n`, 9000, `${RESULTS}\r\n`]],
    ["on the prompt's line", ["fw1:/> ", 9000, `${SENDING}\r\n${RESULTS}\r\n`]],
    ["around the prompt", [`${SENDING}\r\nfw1:/> `, 9000, `\r\n${RESULTS}\r\nfw1:/> `]],
    [
      "under a repainted prompt",
      ["fw1:/> ", 10, `\r\x1b[K${SENDING}\r\nfw1:/> `, 9000, `\r\x1b[K${RESULTS}\r\nfw1:/> `],
    ],
    ["with no last line end", ["fw1:/> ", 10, `\r\n${SENDING}\r\n${RESULTS}`]],
  ])("%s", (_, answer) => {
    const { events, unsolicited } = playAllWays([
      send(PING),
      `${PING}\r\n`,
      ...answer,
      send("cc /"),
      "cc /\r\nfw1:/> ",
    ]);
    expect(events.slice(2)).toMatchObject([
      { output: `${SENDING}\n${RESULTS}`, doubt: undefined },
      { type: "reply", output: "" },
    ]);
    expect(unsolicited).toBe("");
  });

  test.each([
    ["before", "", "fw1:/> "],
    ["after", "fw1:/> \r\n", ""],
  ])("past a failed attempt %s the prompt", (_, first, last) => {
    const answer = [`${PING}\r\n${first}${SENDING}\r\nCould not resolve ARP\r\n`, 2000, `${RESULTS}\r\n${last}`];
    expect(playAllWays([send(PING), ...answer]).last.output).toBe(`${SENDING}\nCould not resolve ARP\n${RESULTS}`);
  });

  test("but never without any prompt, and nothing is typed at what follows them", () => {
    expect(playAllWays([send(PING), `${PING}\r\n${RESULTS}\r\nAgain (a, q) `]).last.reason).toBe("timeout");
    const { keys } = playAllWays([send(PING), `${PING}\r\nfw1:/> \r\n${RESULTS}\r\nAgain (a, q) `, send("cc /")]);
    expect(keys).toEqual([`${PING}\r`]);
  });

  test("or fails at the deadline", () => {
    const { last } = playAllWays([send(PING), `${PING}\r\n${SENDING}\r\nfw1:/> `]);
    expect(last).toMatchObject({ reason: "timeout", sent: true });
  });

  test("or an error, without a wait", () => {
    const { last, waited } = playAllWays([send("ping nope"), "ping nope\r\nError: bad address\r\nfw1:/> "]);
    expect(last.error).toBe("Error: bad address");
    expect(waited).toBe(0);
  });

  test("or other text, marked as ended on silence", () => {
    const { last } = playAllWays([send("ping nope"), "ping nope\r\nUsage: ping <host>\r\nfw1:/> "]);
    expect(last).toMatchObject({ output: "Usage: ping <host>", doubt: "ended-on-silence" });
  });
});

test.each([
  [
    "traceroute a.example",
    "Tracing a.example [192.0.2.9], 30 hops max\r\n1 * * * Request timed out",
    "2 0 ms a.example [192.0.2.9]",
    undefined,
  ],
  ["traceroute 192.0.2.9", "Tracing 192.0.2.9, 30 hops max\r\n1 0 ms 192.0.2.90", "Maximum hops reached.", undefined],
  ["traceroute 192.0.2.9", "1 0 ms 192.0.2.1", "2 * * * Request timed out", "ended-on-silence"],
  [
    "time -sync",
    "Attempting to synchronize system time...",
    "Local time successfully changed to server time.",
    undefined,
  ],
  ["dns -query=a.example", "Query sent", "a.example is 192.0.2.9", "ended-on-silence"],
])("%s waits for what follows its prompt", (command, early, late, doubt) => {
  const { last } = playAllWays([send(command), `${command}\r\n${early}\r\nfw1:/> `, 2000, `\r\n${late}\r\n`]);
  expect(last).toMatchObject({ output: `${early.replace("\r", "")}\n${late}`, doubt, error: undefined });
});

describe("text that the device prints by itself is kept apart", () => {
  test.each([
    "ok\r\nfw1:/> \r\nLOG: link down if2\r\n",
    "ok\r\nfw1:/> LOG: link down if2\r\n",
    "ok\r\nfw1:/> \r\nLOG: link down if2\r\nfw1:/> ",
    "LOG: link down if2\r\nok\r\nfw1:/> ",
  ])("a log line in %j", (answer) => {
    const { last, unsolicited } = playAllWays([send("stats"), `stats\r\n${answer}`]);
    expect(last).toMatchObject({ type: "reply", output: "ok" });
    expect(unsolicited).toBe("LOG: link down if2");
  });

  test.each([
    ["cc X main", ["fw1:/main> \r\nIkeSnoop: a\r\n"], { output: "", prompt: { context: "/main" } }],
    ["help", ["text\r\nfw1:/> \r\nIkeSnoop: a\r\n"], { output: "text" }],
    ["show X", ["a\r\n--More--IkeSnoop: a\r\n", awaitKeys, "\r\x1b[Kb\r\nfw1:/> "], { output: "a\nb" }],
    ["reconf", ["Sure? [y/N] \r\nIkeSnoop: a\r\n"], { reason: "question" }],
  ])("snooping hides no prompt, pager or question of %s", (command, answer, expected) => {
    expect(playAllWays([send(command), `${command}\r\n`, ...answer])).toMatchObject({
      last: expected,
      unsolicited: "IkeSnoop: a",
    });
  });

  test("but a command that shows a log keeps its lines", () => {
    expect(playAllWays([send("dconsole"), "dconsole\r\nLOG: a\r\nLOG: b\r\nfw1:/> "]).last.output).toBe(
      "LOG: a\nLOG: b",
    );
  });

  test("a hop of a trace that had ended on silence", () => {
    const trace = [send("traceroute a"), "traceroute a\r\nfw1:/> \r\n1 0 ms 0 ms 0 ms r1\r\n"];
    const { last, unsolicited } = playAllWays([
      ...trace,
      send("ha"),
      "ha\r\n2 * * * Request timed out\r\nok\r\nfw1:/> ",
    ]);
    expect([last.output, unsolicited]).toEqual(["ok", "2 * * * Request timed out"]);
  });

  test("unknown text that arrives with the prompt is a failure, not a guess", () => {
    const { last } = playWarm([send("stats"), "stats\r\nok\r\nfw1:/> \r\nsomething\r\n"]);
    expect(last).toMatchObject({ reason: "timeout", output: "ok\nfw1:/>\nsomething" });
  });

  test("idle text", () => {
    const { last, unsolicited } = playAllWays(["\r\nFan 2 stopped\r\n", 900, send("ha"), "ha\r\nok\r\nfw1:/> "]);
    expect(last.output).toBe("ok");
    expect(unsolicited).toBe("Fan 2 stopped");
  });

  test.each(["LOG: x\r\n", "x"])("a flood of %j is bounded, and the loss is stated", (unit) => {
    const { unsolicited } = playWarm([unit.repeat(300_000)]);
    expect(unsolicited.length).toBeLessThan(66_000);
    expect(unsolicited).toMatch(/\[\d+ more characters arrived and were not kept\]$/);
  });
});
