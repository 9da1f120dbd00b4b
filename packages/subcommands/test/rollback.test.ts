import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { execute, Fleet } from "../src/index.ts";

const ADD = "add IP4Address n1 Address=10.0.0.1";
const move = (last) => `set IP4Address web_server Address=192.0.2.${last}`;

/** Two firewalls, of which `b` refuses edits while `rig.failing` is set. */
async function startTwo() {
  const directory = temporaryDirectory();
  const intercept = (line, session) => rig.failing && /^(add|set|delete)/.test(line) && !session.print(["Error: no"]);
  const [a, b] = await Promise.all([
    startSimulator({ reconfigureMs: 0 }),
    startSimulator({ reconfigureMs: 0, intercept }),
  ]);
  const [env] = Object.entries({ a, b }).map(([name, simulator]) =>
    writeSettings(join(directory.path, `clavister.d/${name}.json`), simulator, { reconfigureWaitMs: 10 }),
  );
  const fleet = new Fleet(join(directory.path, "clavister.json"), {
    env: { ...env, CLAVISTER_STATE_DIR: directory.path },
  });
  const open = () => ({ write() {}, notice() {}, progress() {}, end() {} });
  const host = { actor: "cli", signal: new AbortController().signal, nextSteps: {}, fleet: async () => fleet, open };
  const rig = {
    a,
    failing: false,
    deploy(script, options = { all: "" }) {
      const file = join(directory.path, "script.sgs");
      writeFileSync(file, script);
      return execute({ name: "deploy", operands: [], options: { file, yes: "", ...options } }, host);
    },
    async stopAtB(script) {
      rig.failing = true;
      await rig.deploy(script);
      rig.failing = false;
    },
    async rollBack(confirm) {
      const endings = await execute(
        { name: "rollback", operands: [], options: { all: "", ...(!confirm && { yes: "" }) } },
        { ...host, confirm },
      );
      return endings.map(({ firewall, status, verdict = "" }) => `${firewall} ${status} ${verdict}`.trim()).sort();
    },
    async [Symbol.asyncDispose]() {
      await Promise.all([fleet.close(), a.close(), b.close()]);
      directory[Symbol.dispose]();
    },
  };
  return rig;
}

test.each([
  [`${ADD}\n${move(11)}`, `${ADD}\n${move(12)}`, "a committed found"],
  [move(11), move(12), "a committed found"],
  [`delete IPPolicy block_ssh\n${ADD}`, "delete IPPolicy block_ssh", "a unchanged found"],
])("after %j stopped and %j followed, the first firewall is named", async (first, second, ending) => {
  await using rig = await startTwo();
  await rig.stopAtB(first);
  await rig.deploy("add IP4Address unrelated Address=10.0.0.2", { firewall: "b" });
  await rig.deploy(second);
  expect(await rig.rollBack()).toEqual([ending, "b committed"]);
});

test("an earlier, finished change of the same object is not what was undone", async () => {
  await using rig = await startTwo();
  await rig.deploy(move(11), { firewall: "a" });
  await rig.deploy(move(12));
  expect(await rig.rollBack()).toEqual(["a committed", "b committed"]);
});

test("after a run that committed nothing, only a person can undo the one before it", async () => {
  await using rig = await startTwo();
  await rig.deploy(ADD);
  rig.a.commitAlone([move(11)]);
  await rig.stopAtB(move(11));
  rig.a.commitAlone([move(10)]);
  expect([await rig.rollBack(), rig.a.committedXml.includes('"n1"')]).toEqual([["a unchanged", "b unchanged"], true]);
  expect([await rig.rollBack(async () => true), rig.a.committedXml.includes('"n1"')]).toEqual([
    ["a committed", "b committed"],
    false,
  ]);
});
