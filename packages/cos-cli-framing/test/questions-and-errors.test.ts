import { describe, expect, test } from "vitest";
import { playAllWays, send } from "./player.ts";

const QUESTIONS = [
  "Continue? [y/N] ",
  "Are you sure (yes/no)? ",
  "Overwrite (y/n) [n]: ",
  "Really reboot?",
  "Password: ",
  "Enter new name: ",
  "Press any key to continue...",
  "Press Enter to continue",
  "Press Space to continue the upgrade",
  "Proceed? [y/N]\r\n",
];

describe.each(QUESTIONS)("the question %j", (question) => {
  test("is quoted back without waiting for the deadline", () => {
    const { last, keys, waited } = playAllWays([send("reset -unit"), `reset -unit\r\nWarning\r\n${question}`]);
    expect(last).toMatchObject({ reason: "question", sent: true, output: `Warning\n${question.trim()}` });
    expect(keys).toEqual(["reset -unit\r"]);
    expect(waited).toBe(250);
  });

  test("between two commands stops the second from being typed", () => {
    const { last, keys, unsolicited } = playAllWays([`\r\n${question}`, send("cc /")]);
    expect(last).toMatchObject({ reason: "not-at-prompt", sent: false });
    expect(keys).toEqual([]);
    expect(unsolicited).toBe(question.trim());
  });
});

test.each([
  "\r\n--- More (1/2) ---",
  "\r\nContinue? [y/N]\r\nLOG: link up\r\n",
  "\r\nAre you sure? \r\nLOG: x\r\n",
  "\r\nPassword: LOG: x\r\n",
  "\r\nReboot? [y/N] LOG: x\r\n",
  "\r\nConti",
  "Sure?",
])("nothing is typed after the idle text %j", (text) =>
  expect(playAllWays([text, send("cc /")])).toMatchObject({ keys: [], last: { reason: "not-at-prompt" } }),
);

test("only the reset is typed at a prompt that has moved by itself", () => {
  const moved = [send("cc X y"), "cc X y\r\nfw1:/y> ", 100, "\r\nfw1:/> "];
  expect(playAllWays([...moved, send("delete Z z")])).toMatchObject({
    keys: ["cc X y\r"],
    last: { reason: "not-at-prompt" },
  });
  for (const after of ["\r\nLOG: x\r\n", "\r\nother text\r\n"]) {
    expect(playAllWays([...moved, after, send("delete Z z")]).keys).toEqual(["cc X y\r"]);
  }
  expect(playAllWays([...moved, send("cc /")]).keys).toEqual(["cc X y\r", "cc /\r"]);
});

test("a stall after a label in a read is not a question", () => {
  const { last } = playAllWays([send("show User a"), "show User a\r\nPassword: ", 2000, "x\r\nfw1:/> "]);
  expect(last.output).toBe("Password: x");
});

const errorOf = (command, output) => playAllWays([send(command), `${command}\r\n${output}\r\nfw1:/> `]).last.error;

test.each([
  ["cc IPRuleset nope", "Error: not found"],
  ["frobnicate", "Unknown command: frobnicate"],
  ["show Nope", "ERROR - no such type"],
  ["set X y", "% Access denied"],
  ["delete X y", "Could not delete y: it is in use."],
  ["show -errors -x", "Error: Unknown option -x"],
])("%s is refused by %j", (command, line) => expect(errorOf(command, line)).toBe(line));

test.each(["act", "del X y", "ha -activate", "reconf", "script -create -name=a", "time -sync"])(
  "an error is found below the first line of %s",
  (command) => {
    expect(errorOf(command, "Working...\r\nError: it failed")).toBe("Error: it failed");
  },
);

test.each([
  ["show Nope", "Error: Unknown object type"],
  ["show IP4Address x", 'Error: IP4Address "x" not found'],
  ["ifstat nope", "Error: no such interface"],
  ["routes x", "Invalid argument: x"],
  ["script -show -name=a", "Error: Script not found"],
  ["show -errors -x", "Error: Unknown option -x"],
  ["help nope", 'Error: Unknown help topic "nope".'],
])("log lines of an unknown shape do not hide the failure of %s", (command, line) => {
  expect(errorOf(command, `Notice: link up on lan\r\n12:00:01 dhcp lease renewed\r\n${line}`)).toBe(line);
});

test("an error is found below other lines of a change, and below a caret", () => {
  expect(errorOf("activate", "Checking...\r\nError: 2 objects have errors")).toBe("Error: 2 objects have errors");
  expect(errorOf("show Nope", "       ^\r\nError: bad type")).toBe("Error: bad type");
});

test.each([
  ["show IPPolicy", "1 web  Error: see ticket 7"],
  ["show IPPolicy", "link up\r\n#  Name  Comments\r\n-  ----  --------\r\n1  web\r\nError: see ticket 7"],
  ["show IPPolicy 1", "Name: web\r\nComments: broken.\r\nError: see ticket 7"],
  ["show -errors", "link up\r\nError: web refers to a deleted address"],
  ["show -errors", "Error: web refers to a deleted address"],
  ["help add", "COMMAND\r\nError: is printed when it fails"],
  ["ifstat if1", "Errors: 3\r\nError : 0"],
  ["ifstat if1", "Error: 0"],
  ["stats", "Failed to send     : 0"],
  ["dconsole", "Crash log\r\nError: watchdog"],
  ['set X y Comments="Error: x"', "Modified X y."],
  ["show X", "ForwardICMPErrors: Yes\r\nRequest timed out"],
])("%s is not refused by %j", (command, output) => expect(errorOf(command, output)).toBeUndefined());
