import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readChanges } from "../src/index.ts";
import { startRig } from "./rig.ts";

test.each([
  ['set IP4Address lan_net Comments="CHG-12, for the accounts department"', "CHG-12, for the accounts department"],
  ['set PSK branch_psk Comments="key is Aspen-Wolverine-5310"', "Comments=[REDACTED]"],
  ['set IPsecTunnel branch_vpn comments="a \\" Aspen-Wolverine-5311" -disable', "comments=[REDACTED] -disable"],
  ["set PSK branch_psk Comments=key is Aspen-Wolverine-5312 Type=ASCII", "Comments=[REDACTED] Type=ASCII"],
  ['set PSK branch_psk Comments="never closed Aspen-Wolverine-5313', "Comments=[REDACTED]"],
])("a key that is not known yet does not reach the log file by %s", async (command, stored) => {
  await using rig = await startRig();
  await rig.run(command).catch(() => {});
  const folder = join(rig.directory, "clavister-log");
  const log = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(log.join()).not.toContain("Wolverine");
  expect(log.join()).toContain(stored);
});

test("a comment of ours is still told from another administrator's", async () => {
  await using rig = await startRig();
  await rig.run('set IPPolicy web_in Comments="ticket 8"');
  rig.simulator.console(['set IPPolicy lan_ping Comments="ticket 9"']);
  expect((await readChanges(rig.firewall)).effects.changes).toMatchObject([
    { name: "lan_ping", ours: false },
    { name: "web_in", ours: true },
  ]);
});
