import { join } from "node:path";
import { writeSettings } from "@pi-clavister/test-kit";
import { expect, it } from "vitest";
import { startRig } from "./rig.ts";

it("masks in a new process, with only a backup, a key that a comment repeats", async () => {
  await using rig = await startRig();
  await rig.cli("backup");
  rig.simulator.console(['set IP4Address lan_net Comments="is Glacier-Lynx-9035"']);
  expect((await rig.cli("run", "show IP4Address lan_net")).stdout).toContain("is [REDACTED]");
});

it("masks a key that was logged before it was known, and still takes the edit for ours", async () => {
  await using rig = await startRig();
  await rig.cli("run", 'set IP4Address lan_net Comments="is Glacier-Lynx-9035"');
  expect((await rig.cli("changes")).stdout).not.toContain("Not ours");
  await rig.cli("backup");
  expect((await rig.cli("log", "--changes")).stdout).toContain("Comments=[REDACTED]");
});

it("plans with the names of PSK objects, and without their values", async () => {
  await using rig = await startRig();
  const script = [
    "add PSK hq_key Type=ASCII PSKAscii=Sesame-1",
    "set PSK hq_key PSKAscii=Sesame-2",
    "set IPsecTunnel branch_vpn PSK=lost_psk",
    "delete PSK branch_psk",
  ];
  rig.write("keys.sgs", script.join("\n"));
  const [text, json] = await Promise.all([[], ["--json"]].map((more) => rig.cli("plan", "--file=keys.sgs", ...more)));
  expect(text.stdout).toMatch(/PSK: branch_psk → lost_psk.*- PSK branch_psk.*\+ PSK hq_key.*PSK names lost_psk/s);
  const { commands, findings } = JSON.parse(json.stdout);
  expect(commands.toSorted()).toEqual([
    "add PSK hq_key Type=ASCII PSKAscii=[REDACTED] -force",
    "delete PSK branch_psk -force",
    "set IPsecTunnel branch_vpn PSK=lost_psk -force",
  ]);
  expect(findings).toMatchObject([
    { reference: { property: "PSK", name: "lost_psk" } },
    { kind: "unused", name: "hq_key" },
  ]);
  expect(JSON.stringify([text, json])).not.toMatch(/Sesame|Glacier/);
});

it("repeats no password that was saved as a variable's name", async () => {
  await using rig = await startRig();
  const auth = { type: "password", passwordEnv: "WINTER_2027" };
  writeSettings(join(rig.agent, "clavister.json"), rig.simulator, { auth });
  const runs = await Promise.all([rig.cli("run", "about"), rig.cli("doctor", "--json")]);
  expect(runs[0].stderr).toContain('clavister.json needs the environment variable that "auth.passwordEnv" names');
  expect(JSON.stringify(runs)).not.toContain("WINTER");
});
