import { readdirSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { waitUntil } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const heap = () => {
  collectGarbage();
  return process.memoryUsage().heapUsed;
};
const descriptors = () => readdirSync("/dev/fd").length;

const FAULTS = [
  ["link-lost", (session) => session.close()],
  ["link-lost", (_, rig) => rig.relay.drop()],
  ["too-many-bytes", (session) => session.write("x".repeat(20_000))],
  ["device-error", (session) => session.print(["Error: injected"])],
  ["cancelled", (_, __, controller) => controller.abort()],
];

test("10,000 commands with a fault in every 50 give no wrong result, in flat memory", {
  timeout: 240_000,
}, async () => {
  let inject;
  let ran = 0;
  const intercept = (line, session) => {
    if (line.startsWith("cc ")) return false;
    ran++;
    if (inject) inject(session);
    else session.print([`answer to ${line}`]);
    return true;
  };
  await using rig = await startRig({ intercept, record: false, settings: { maxResponseBytes: 16_384 } });
  const descriptorsBefore = descriptors();
  const wrong = [];
  let heapWhenWarm;
  for (let index = 1; index <= 10_000; index++) {
    const command = `show Thing n${index}`;
    const controller = new AbortController();
    const [expected = `answer to ${command}`, fault] = index % 50 === 0 ? FAULTS[(index / 50) % FAULTS.length] : [];
    inject = fault && ((session) => fault(session, rig, controller));
    const got = await rig.firewall.run({ command }, { signal: controller.signal }).then(
      ({ output, lateOutput }) => output + lateOutput,
      ({ code }) => code,
    );
    if (got !== expected) wrong.push({ command, got });
    if (index === 3000) heapWhenWarm = heap();
  }
  expect({ wrong, ran }).toEqual({ wrong: [], ran: 10_000 });
  expect(heap() - heapWhenWarm).toBeLessThan(1_500_000);
  await rig.firewall.disconnect();
  await waitUntil(() => descriptors() <= descriptorsBefore);
});
