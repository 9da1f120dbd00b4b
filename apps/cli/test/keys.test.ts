import { spawn } from "node:child_process";
import { once } from "node:events";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { lacks, waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { MAIN, startRig } from "./rig.ts";

const SET = "set PSK branch_psk PSKAscii={{random:site}}";
const keyOn = (simulator) => /PSKAscii: +(.*)/.exec(simulator.console(["show PSK branch_psk"]))[1];

async function startThree() {
  const rig = await startRig();
  const [b, c] = [await startSimulator(), await startSimulator()];
  rig.addFirewall("b", b, { tags: ["branch"] });
  rig.addFirewall("c", c, { tags: ["branch"] });
  rig.processOptions.env.CLAVISTER_KEYCHAIN = "off";
  const close = () => Promise.all([rig[Symbol.asyncDispose](), b.close(), c.close()]);
  return { ...rig, a: rig.simulator, b, c, [Symbol.asyncDispose]: close };
}

test("two processes give both ends one key, which can be listed, shown, rotated and forgotten", async () => {
  await using rig = await startThree();
  expect((await rig.cli("secret")).stdout).toBe("No keys are kept.\n");
  const both = await Promise.all([rig.cli("run", SET), rig.cli("run", "--firewall", "b", SET)]);
  const first = keyOn(rig.a);
  expect([both.map(({ code }) => code), keyOn(rig.b)]).toEqual([[0, 0], first]);
  expect(JSON.stringify(both)).not.toContain(first);
  expect(await rig.cli("secret", "site", "--show")).toMatchObject({ code: 0, stdout: `${first}\n`, stderr: "" });
  expect(await rig.cli("run", "--firewall", "c", SET)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("key-in-use"),
  });
  expect((await rig.cli("run", SET)).stderr).toMatch(/not rotated.*--new-key site/);
  expect([(await rig.cli("run", "--new-key", "Site", SET)).code, keyOn(rig.a)]).toEqual([2, first]);

  expect((await rig.cli("run", "--tag", "branch", "--new-key", "site", SET)).code).toBe(0);
  expect([keyOn(rig.b) === first, keyOn(rig.b)]).toEqual([false, keyOn(rig.c)]);
  expect((await rig.cli("secret")).stdout).toMatch(
    /^site \(PSK\): made for [bc], [bc]; written to [bc], [bc]\n {2}earlier 1: written to .*default/,
  );
  expect((await rig.cli("secret", "site", "--show", "--earlier", "1")).stdout).toBe(`${first}\n`);
  expect((await rig.cli("secret", "site", "--forget")).code).toBe(0);
  expect(await rig.cli("secret", "site", "--show")).toMatchObject({ code: 2, stdout: "" });
});

test.skipIf(lacks("script")).each([
  ["\r", 3],
  ["yes\r", 0],
])("on a terminal, a further use answered with %j exits with %i", async (keys, code) => {
  await using rig = await startThree();
  await rig.cli("run", SET);
  await rig.cli("run", "--firewall", "b", SET);
  const command = `exec "${process.execPath}" "${MAIN}" run --firewall c "${SET}"`;
  const child = spawn("script", ["-qec", command, "/dev/null"], rig.processOptions);
  const exited = once(child, "exit");
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  await waitUntil(
    () => /written to default, b.*\[y\/N\]/s.test(screen),
    () => screen,
  );
  child.stdin.write(keys);
  expect([await exited, keyOn(rig.c) === keyOn(rig.a)]).toEqual([[code, null], code === 0]);
});
