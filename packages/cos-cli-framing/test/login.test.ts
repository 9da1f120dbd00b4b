import { expect, test } from "vitest";
import { CliSession } from "../src/index.ts";
import { awaitKeys, play, playAllWays, send } from "./player.ts";

const login = (script) => playAllWays(script, {}, play);

test("an example prompt in the banner is not the prompt", () => {
  const { last, keys } = login(["####\r\nExample:\r\nDevice:/>", 10, "\r\nAuthorised use only\r\nfw1:/> "]);
  expect(last).toEqual({ type: "ready", prompt: { text: "fw1:/>", name: "fw1", context: "/" } });
  expect(keys).toEqual([]);
});

test("the first reset corrects a name learned from a stalled banner", () => {
  const { last } = login(["Device:/> ", send("cc /"), 900, "\r\nWelcome\r\nfw1:/> ", 5, "cc /\r\nfw1:/> "]);
  expect(last).toMatchObject({ type: "reply", output: "", prompt: { name: "fw1" } });
});

test("a reset that was dropped during a stalled banner is typed once more", () => {
  const { last, keys } = login(["Device:/> ", send("cc /"), "\r\nWelcome\r\nfw1:/> ", awaitKeys, "cc /\r\nfw1:/> "]);
  expect(keys).toEqual(["cc /\r", "cc /\r"]);
  expect(last).toMatchObject({ type: "reply", prompt: { name: "fw1" } });
});

test("no other command is ever typed twice", () => {
  const { last, keys } = login(["fw1:/> ", send("activate"), "\r\nfw1:/> "]);
  expect(keys).toEqual(["activate\r"]);
  expect(last).toMatchObject({ reason: "timeout", sent: true });
});

test.each(["ALL ACCESS IS LOGGED!fw1:/> ", "<b>Hi</b>fw1:/> "])(
  "a hidden prompt is brought out with one Enter: %j",
  (banner) => {
    const { last, keys } = login([banner, awaitKeys, "\r\nfw1:/> "]);
    expect(keys).toEqual(["\r"]);
    expect(last.prompt.name).toBe("fw1");
  },
);

test.each(["IFLEX-300A.se_(B)+1", "n".repeat(64), "Device"])("the name %s is taken literally", (name) => {
  const { last, keys } = login([`${name}:/> `, send("stats"), `stats\r\nok\r\n${name}:/> `]);
  expect(keys).toEqual(["stats\r"]);
  expect(last).toMatchObject({ output: "ok", prompt: { name } });
});

test.each(["New password: ", "login: ", "Accept these terms? (y/n) ", "Press any key to continue"])(
  "%j at login is reported and not answered",
  (question) => {
    const { last, keys } = login(["Welcome\r\n", question]);
    expect(last).toMatchObject({ reason: "question", sent: false, output: `Welcome\n${question.trim()}` });
    expect(keys).toEqual([]);
  },
);

test.each(["admin@web1:~$ ", "[root@db /]# ", "Router>", "C:\\Users\\a>"])("%j is another system's shell", (prompt) => {
  const { last, keys } = login(["Last login: today\r\n", prompt]);
  expect(last).toMatchObject({ reason: "foreign-shell", output: `Last login: today\n${prompt.trim()}` });
  expect(keys).toEqual([]);
});

test("a log line does not hide the first prompt", () => {
  expect(login(["fw1:/> \r\nLOG: link up\r\n"])).toMatchObject({
    keys: [],
    last: { type: "ready" },
    unsolicited: "LOG: link up",
  });
});

test("a silent device times out", () => {
  expect(login([]).last).toMatchObject({ reason: "timeout", output: "", diagnostics: { elapsedMs: 20_000 } });
});

test("closing during the login returns what the device said", () => {
  const session = new CliSession(0);
  session.receive(Buffer.from("Too many sessions\r\n"), 1);
  expect(session.close(2)).toMatchObject({ reason: "closed", output: "Too many sessions" });
  expect(() => session.send("stats", 3)).toThrow("this one is closed");
});
