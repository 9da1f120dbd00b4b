import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

test("a host is published and retired, and a name that is absent is no failure", async () => {
  await using rig = await startRig();
  const publish = ["publish", "192.0.2.30", "tcp/8443", "--as", "tcp/443", "--source", "8.8.8.0/24,1.1.1.1", "--yes"];
  expect(await rig.cli(...publish)).toMatchObject({ code: 0 });
  expect((await rig.cli(...publish)).stdout).toContain("already published by");
  expect(await rig.cli("publish", "192.0.2.31,192.0.2.32", "tcp/80")).toMatchObject({
    stderr: expect.stringContaining("not a list"),
  });
  expect(await rig.cli("retire", "192.0.2.30", "--yes")).toMatchObject({ code: 0 });
  expect(rig.simulator.committedXml).not.toContain("192.0.2.30");
  expect(await rig.cli("retire", "oldfile", "--all", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No address here is called"),
  });
});
