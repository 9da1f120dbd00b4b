import { expect, test } from "vitest";
import { parseScript, runScript } from "../src/index.ts";
import { failureOf, startRig } from "./rig.ts";

const play = (rig, text, options) => runScript(rig.firewall, parseScript(text), { onResult() {}, ...options });

test("comments, blank lines, indentation, a BOM and any line end are fine, and lines keep their numbers", () => {
  expect(parseScript('\ufeff# set-up\r\n\r\n\tstats \r\n  # note\rset X y Comments="#1"\n')).toEqual([
    { number: 3, command: "stats" },
    { number: 5, command: 'set X y Comments="#1"' },
  ]);
});

test("a script keeps its own cc lines, at one round trip a line", async () => {
  await using rig = await startRig();
  await play(rig, "set DateTime Timezone=CET");
  rig.relay.roundTrips = 0;
  rig.simulator.commands = [];
  await play(rig, "cc OSPFArea a1\nset OSPFInterface lan Comments=x\ncc ..\nshow\ncc\ncc ..\nha", {
    context: "OSPFProcess p1",
  });
  const area = "OSPFProcess p1 > OSPFArea a1";
  expect(rig.simulator.commands.slice(2).map(({ context }) => context)).toEqual([
    "OSPFProcess p1",
    area,
    area,
    "OSPFProcess p1",
    "OSPFProcess p1",
    "",
    "",
  ]);
  expect(rig.relay.roundTrips).toBe(9);
});

test.each([
  ["an error", "nonsense", {}, "rejected"],
  ["a cc that fails in unknown wording", "cc IPRuleSet nope", { quirks: { errors: "unknown-wording" } }, "rejected"],
  ["a lost link", "logout", {}, "outcome unknown"],
])("it stops at %s, names the line and does not reconnect", async (_, line, options, outcome) => {
  await using rig = await startRig(options);
  const error = await failureOf(play(rig, `# first\nstats\n${line}\ndelete IP4Address web_server`));
  expect(error).toMatchObject({ outcome, reason: expect.stringMatching(/^Line 3: .* 1 of 3 commands ran before it/) });
  expect([rig.lines(), rig.relay.accepted]).toEqual([["cc /", "show NoSuchType", "stats", line], 1]);
});

test.each([
  ["wording with a fixed opening", {}],
  [
    "wording with nothing in common",
    {
      "show NoSuchType": "Type NoSuchType?\r\nfw1:/> ",
      "add IP4Address lan_ip Address=192.0.2.7": "lan_ip is already there\r\nfw1:/> ",
    },
  ],
])("it stops at a failed add in unknown %s, which it learns once", async (_, answers) => {
  await using rig = await startRig({ quirks: { errors: "unknown-wording" }, answers });
  await play(rig, "stats\nshow IP4Address");
  expect(rig.lines()).not.toContain("show NoSuchType");
  await play(rig, 'add IP4Address new Address=192.0.2.7 Comments="not bad"');
  const error = await failureOf(play(rig, "add IP4Address lan_ip Address=192.0.2.7\ndelete IP4Address new"));
  expect([error.outcome, error.details.line]).toEqual(["rejected", 1]);
  expect(rig.lines().filter((line) => /NoSuchType|delete/.test(line))).toEqual(["show NoSuchType"]);
});

test("one command that fails in unknown wording is rejected too, and one that works costs nothing more", async () => {
  await using rig = await startRig({ quirks: { errors: "unknown-wording" } });
  await rig.run("add IP4Address new Address=192.0.2.7");
  expect(rig.lines()).not.toContain("show NoSuchType");
  expect((await failureOf(rig.run("add IP4Address new Address=192.0.2.7"))).code).toBe("device-error");
});

test("a script takes a group that is too long for the tool", async () => {
  await using rig = await startRig();
  const group = `add IP4Group big Members=${Array(3000).fill("web_server").join(",")}`;
  expect((await failureOf(rig.run(group))).message).toContain("limit is 2048");
  await play(rig, group);
  expect(rig.lines().at(-1)).toBe(group);
});

test("it stops when the device leaves the context by itself", async () => {
  await using rig = await startRig({ answers: { reconf: (session) => session.execute("cc") } });
  expect((await failureOf(play(rig, "cc IPRuleSet main\nreconf\ndelete IPPolicy 1"))).code).toBe("context-failed");
  expect(rig.lines().at(-1)).toBe("reconf");
});

test("a bad line anywhere stops it before anything is sent", async () => {
  await using rig = await startRig();
  const error = await failureOf(play(rig, "stats\nset PSK a PSKAscii=[REDACTED]"));
  expect(error.message).toMatch(/^not sent \(placeholder\): Line 2: .*No line was sent/);
  expect(rig.relay.accepted).toBe(0);
});

test("the commands that it reports are redacted", async () => {
  await using rig = await startRig();
  const commands = [];
  await play(rig, "set PSK branch_psk PSKAscii=typed-key-77", { onResult: (_, { command }) => commands.push(command) });
  expect(commands).toEqual(["set PSK branch_psk PSKAscii=[REDACTED]"]);
});
