import { describe, expect, test } from "vitest";
import { CliSession } from "../src/index.ts";
import { playAllWays, playWarm, send } from "./player.ts";

test("a read ends the moment its prompt arrives", () => {
  const { last, keys, waited } = playAllWays([send("stats"), "stats\r\nUptime  : 3d   \r\n\r\n  CPU\r\n\r\nfw1:/> "]);
  expect(last).toMatchObject({ type: "reply", output: "Uptime  : 3d\n\n  CPU", error: undefined, exactEcho: true });
  expect(keys).toEqual(["stats\r"]);
  expect(waited).toBe(0);
});

test("the prompt's late space does not reach the next reply", () => {
  const { events, unsolicited } = playAllWays([
    send("ha"),
    "ha\r\nok\r\nfw1:/>",
    400,
    " ",
    send("ha"),
    "ha\r\nb\r\nfw1:/> ",
  ]);
  expect(events.slice(2).map((event) => event.output)).toEqual(["ok", "b"]);
  expect(unsolicited).toBe("");
});

test.each(["fw1:/>", "  fw1:/>  ", "\x1b[1;32mfw1\x1b[0m:/>\x1b[0m ", "fw1:/> \r\n", "fw1:/>\r\n\r\n"])(
  "the prompt style %j works, whether or not it is the usual one",
  (prompt) => {
    const script = [send("stats"), `stats\r\nok\r\n${prompt}`];
    expect(playAllWays(script, { prompt })).toMatchObject({ last: { type: "reply", output: "ok" }, waited: 0 });
    expect(playAllWays(script).last).toMatchObject({ type: "reply", output: "ok" });
  },
);

test("a context with spaces and brackets is a prompt", () => {
  const { last, waited } = playAllWays([send("cc IPPolicy 1"), "cc IPPolicy 1\r\nfw1:/IPRuleSet/1(Guest rules)> "]);
  expect(last.prompt.context).toBe("/IPRuleSet/1(Guest rules)");
  expect(waited).toBe(0);
});

describe("output that quotes a prompt is returned whole", () => {
  test("another name and our own, in help", () => {
    const { last } = playAllWays([
      send("help cc"),
      "help cc\r\nExample:\r\nDevice:/>",
      9000,
      " cc Address\r\nfw1:/>",
      5,
      " cc /\r\nEnd\r\nfw1:/> ",
    ]);
    expect(last.output).toBe("Example:\nDevice:/> cc Address\nfw1:/> cc /\nEnd");
  });

  test.each([
    ["Device:/> ", 200],
    ["Device:/>", 2000],
    ["  Device:/> ", 2000],
    ["Device:/main> ", 2000],
    ["Device:/> \r\n", 2000],
  ])("%j and %i ms of silence, on a device with the factory name", (example, pause) => {
    const { last } = playAllWays([send("help"), `help\r\n${example}`, pause, "more\r\nDevice:/> "], {
      prompt: "Device:/> ",
    });
    expect(last.output).toBe(`${example}more`.replace(" \r\n", "\n"));
  });

  test("after one quoted prompt, any command waits before it trusts another", () => {
    const { last } = playWarm([send("show X"), "show X\r\nfw1:/> a\r\nfw1:/> ", 200, "b\r\nfw1:/> "]);
    expect(last.output).toBe("fw1:/> a\nfw1:/> b");
  });

  test("the wait grows on a slow link", () => {
    const { last } = playAllWays([send("help"), 600, "help\r\nfw1:/> ", 700, "cc\r\nfw1:/> "]);
    expect(last.output).toBe("fw1:/> cc");
  });

  test.each(["<url>http://a/b</url>", "see fw1:/>", "fw1:/> show <type>", "time=>"])("%j is never a prompt", (line) => {
    const { last } = playAllWays([send("show X"), `show X\r\n${line}`, 9000, "\r\nend\r\nfw1:/> "]);
    expect(last.output).toBe(`${line}\nend`);
  });
});

describe("a new name", () => {
  test("is adopted from a command that may rename", () => {
    const { events } = playAllWays([
      send("set Device Name=fw2"),
      "set Device Name=fw2\r\nDone\r\nfw2:/> ",
      send("ha"),
      "ha\r\nok\r\nfw2:/> ",
    ]);
    expect(events.slice(2)).toMatchObject([{ output: "Done", prompt: { name: "fw2" } }, { output: "ok" }]);
  });

  test("is adopted from a read that follows an activation", () => {
    const { last } = playAllWays([send("activate"), "activate\r\nfw1:/> ", send("ha"), "ha\r\nok\r\nfw2:/> "]);
    expect(last).toMatchObject({ output: "ok", prompt: { name: "fw2" } });
  });

  test("is not made out of a last line that has no line end", () => {
    const { events } = playAllWays([
      send("delete X y"),
      "delete X y\r\nError: in use.fw1:/> ",
      send("cc /"),
      "cc /\r\nfw1:/> ",
    ]);
    expect(events.slice(2)).toMatchObject([
      { output: "Error: in use.", error: "Error: in use.", prompt: { name: "fw1" } },
      { output: "" },
    ]);
  });

  test("is not made out of a path", () => {
    const { last } = playAllWays([send("reconf"), "reconf\r\nSaving to disk:/db>\r\n", 9000, "Error: full\r\nfw1:/> "]);
    expect(last).toMatchObject({ output: "Saving to disk:/db>\nError: full", error: "Error: full" });
  });

  test.each([
    ["set Device Name=new-fw1", "new-fw1"],
    ["activate", "new-fw1"],
    ["set X y", "*fw1"],
  ])("may end in the old one: %s", (command, name) => {
    expect(playAllWays([send(command), `${command}\r\n${name}:/> `]).last).toMatchObject({
      output: "",
      prompt: { name },
    });
  });

  test("makes any other read time out, showing the prompt seen", () => {
    const { last } = playAllWays([send("ha"), "ha\r\nok\r\nfw2:/> "]);
    expect(last).toMatchObject({
      reason: "timeout",
      sent: true,
      output: "ok\nfw2:/>",
      diagnostics: { lastPrompt: "fw1:/>" },
    });
  });
});

test("the reset is skipped only for a known read at an untouched root prompt", () => {
  const session = new CliSession(0);
  let now = 0;
  const answer = (command, reply) => {
    if (command) session.send(command, now);
    session.poll(now);
    session.receive(Buffer.from(reply), now);
    now += 1000;
    session.poll(now);
    return session.needsReset("stats");
  };
  expect(answer("", "fw1:/> ")).toBe(true);
  expect(answer("cc /", "cc /\r\nfw1:/> ")).toBe(false);
  expect(["connections -close", "set X y", "ha -activate", "st"].filter((line) => !session.needsReset(line))).toEqual(
    [],
  );
  expect(["SHOW X", "help", "connections -show -num=5"].filter((line) => session.needsReset(line))).toEqual([]);
  expect(answer("cc X y", "cc X y\r\nfw1:/y> ")).toBe(true);
  expect(answer("cc /", "cc /\r\nfw1:/> ")).toBe(false);
  expect(answer("", "\x07")).toBe(true);
});
