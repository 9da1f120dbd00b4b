// Each run is a process of its own, so it knows a key only from what is stored.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const [FIRST, SECOND, GONE, AS_NAME] = ["k7-first-Qx92mm", "k8-second-Zr41pp", "k9-gone-Lw55tt", "Uppsala2019"];

test("a key that was replaced or removed is masked where a comment still has it", async () => {
  await using rig = await startRig();
  const elsewhere = async (...lines) => {
    rig.simulator.console([...lines, "activate", "commit"]);
    return JSON.parse((await rig.cli("backup", "--json")).stdout).path;
  };
  const psk = (name, key) => `add PSK ${name} Type=ASCII PSKAscii=${key}`;
  const first = await elsewhere(psk("site", FIRST), psk("old", GONE), psk("town", AS_NAME));
  const rotation = await elsewhere(`set PSK site PSKAscii=${SECOND}`, "delete PSK old", "delete PSK town");
  await elsewhere(
    "set PSK site PSKAscii=k0-third-Hb17vv",
    `add IP4Address ${AS_NAME}_net Address=192.0.2.0/24 Comments="was ${FIRST} and then ${SECOND}"`,
    `add IP4Address peer Address=192.0.2.9 Comments="their side still has ${GONE}"`,
  );

  const [exported, report] = await Promise.all([rig.cli("export"), rig.cli("report", "--json", "--since", "1h")]);
  for (const { stdout } of [exported, report]) {
    expect(stdout).toContain("was [REDACTED] and then [REDACTED]");
    expect(stdout).toContain(`${AS_NAME}_net`);
    expect(stdout).not.toMatch(new RegExp([FIRST, SECOND, GONE].join("|")));
  }

  const firstKeys = new RegExp([FIRST, GONE].join("|"));
  rmSync(rotation, { recursive: true });
  for (const words of [["export"], ["diff", first]]) {
    const { stdout } = await rig.cli(...words);
    expect([stdout, stdout]).toEqual([expect.stringContaining("still has"), expect.not.stringMatching(firstKeys)]);
  }

  rig.write("fw.sgs", exported.stdout.replace("192.0.2.9", "192.0.2.10"));
  const deployed = await rig.cli("deploy", "--desired", "fw.sgs", "--yes");
  expect([deployed.code, deployed.stdout + deployed.stderr]).toEqual([0, expect.not.stringContaining(GONE)]);
  expect(rig.simulator.committedXml).toMatch(new RegExp(`192.0.2.10[^>]*still has ${GONE}`));
});
