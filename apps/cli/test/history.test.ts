import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const PRINTING = `add IP4Address printer1 Address=192.0.2.31
add IP4Group printers Members=printer1,web_server
add IPPolicy Name=printing SourceInterface=lan SourceNetwork=lan_net DestinationInterface=dmz DestinationNetwork=printers Service=http`;

test("the change that stopped the printer is found and undone, and a later one stays", async () => {
  await using rig = await startRig();
  rig.write("change.sgs", PRINTING);
  await rig.cli("deploy", "--file", "change.sgs", "--yes", "--message", "CHG-12 \u001b[31m");
  await rig.cli("deploy", "--file", "change.sgs", "--yes", "--message", "CHG-12");
  await rig.cli("backup");
  rig.simulator.console(["set IP4Group printers Members=web_server", "activate", "commit"]);
  await rig.cli("run", "add IP4Address later Address=192.0.2.77", "activate", "commit");
  const time = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d`;
  expect((await rig.cli("history")).stdout.split("\n")).toEqual([
    expect.stringMatching(`^3  ${time}  \\S+ .* 1 added: IP4Address later was added$`),
    expect.stringMatching(`^2  ${time}  colleague \\(Local\\) +1 changed: closes lan_net → printer1 `),
    expect.stringMatching(/^1 .* 3 added: opens lan_net → printers tcp\/80 \(printing\) \["CHG-12/),
    "",
  ]);
  expect((await rig.cli("history", "--flow", "192.168.1.5 printer1 tcp/80")).stdout).toMatch(
    /^2 .* allow → deny: printers lost printer1\n1 .* deny → allow/,
  );
  expect((await rig.cli("history", "2")).stdout).toMatch(
    /^Version 2.*Members: printer1,web_server → web_server\nTraffic:/s,
  );
  expect(await rig.cli("diff", "--outside")).toMatchObject({ code: 1, stdout: expect.not.stringContaining("later") });
  expect((await rig.cli("revert", "2", "--dry-run")).stdout).toBe(
    "set IP4Group printers Members=printer1,web_server -force\n",
  );
  expect(await rig.cli("revert", "2", "--yes")).toMatchObject({ code: 0 });
  expect(JSON.parse((await rig.cli("diff", "@1", "--json")).stdout).changes).toMatchObject([{ name: "later" }]);
  expect(await rig.cli("revert", "9", "--yes")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("The newest is 4"),
  });
});

test("processes that back up and commit at once leave one whole history", async () => {
  await using rig = await startRig();
  await rig.cli("backup");
  rig.simulator.console(["add IP4Address theirs Address=192.0.2.76", "activate", "commit"]);
  rig.write("change.sgs", PRINTING);
  const results = await Promise.all([
    rig.cli("backup"),
    rig.cli("deploy", "--file", "change.sgs", "--yes"),
    rig.cli("backup"),
    rig.cli("history"),
  ]);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  await rig.cli("backup");
  expect(JSON.parse((await rig.cli("history", "--json")).stdout).versions).toMatchObject([
    { number: 2, how: "deploy", counts: { added: 3 } },
    { number: 1, how: "elsewhere", changes: [{ name: "theirs" }] },
  ]);
});
