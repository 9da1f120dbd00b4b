import { setTimeout as sleep } from "node:timers/promises";
import { propertyOptions, waitUntil } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FirewallError } from "../src/index.ts";
import { startRig } from "./rig.ts";

const CONTEXTS = ["", "IPRuleSet main", "RoutingTable main", "OSPFProcess p1 > OSPFArea a1", "IPRuleSet nope"];
const pause = fc.constantFrom(0, 0, 1, 3, 20, 60);
const event = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      verb: fc.constantFrom("show", "set"),
      context: fc.constantFrom(...CONTEXTS),
      fault: fc.constantFrom("none", "none", "none", "slow", "close", "drop", "log"),
      cancelAfter: fc.option(pause, { freq: 2 }),
      pause,
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      trouble: fc.constantFrom("disconnect", "drop", "log", "prompt", "break the next cc"),
      pause,
    }),
  },
);
const resources = () => process.getActiveResourcesInfo().filter((name) => /Timeout|Immediate|TCP/.test(name));

async function play(history) {
  const faults = new Map();
  let breakNextCc = false;
  const intercept = (line, session) => {
    const fault = line.startsWith("cc ") && breakNextCc ? "close" : faults.get(line);
    if (!fault) return false;
    breakNextCc = false;
    if (fault === "slow") setTimeout(() => session.print([`answer to ${line}`]), 15);
    else if (fault === "close") session.close();
    else if (fault === "drop") rig.relay.drop();
    else session.print([...(fault === "log" ? ["LOG: noise"] : []), `answer to ${line}`]);
    return true;
  };
  await using rig = await startRig({ intercept, maxSessions: 50 });
  const troubles = {
    disconnect: () => void rig.firewall.disconnect(),
    drop: () => rig.relay.drop(),
    log: () => rig.simulator.broadcast("\r\nLOG: noise\r\n"),
    prompt: () => rig.simulator.broadcast("\x07"),
    "break the next cc": () => (breakNextCc = true),
  };
  const calls = [];
  for (const [index, { trouble, verb, context, fault, cancelAfter, pause }] of history.entries()) {
    if (pause) await sleep(pause);
    if (trouble) {
      troubles[trouble]();
      continue;
    }
    const command = `${verb} Thing n${index}`;
    faults.set(command, fault);
    const signal = cancelAfter === null ? undefined : AbortSignal.timeout(cancelAfter);
    calls.push(
      rig.firewall
        .run({ command, context }, { signal })
        .catch((error) => error)
        .then((result) => ({ command, context, result })),
    );
  }
  const settled = await Promise.all(calls);
  await rig.firewall.disconnect();
  await waitUntil(() => rig.relay.open === 0 && rig.simulator.openConnections === 0);

  for (const { command, context, result } of settled) {
    const ranIn = rig.simulator.commands.filter(({ line }) => line === command).map((each) => each.context);
    if (!(result instanceof Error)) expect([result.output, ranIn]).toEqual([`answer to ${command}`, [context]]);
    else if (!(result instanceof FirewallError)) throw result;
    else expect(result.outcome === "not sent" ? [[]] : [[], [context]]).toContainEqual(ranIn);
  }
}

test("over any history, each call settles, runs at most once in its own context, and leaves nothing open", {
  timeout: 3_600_000,
}, async () => {
  const before = resources().length;
  const property = fc.asyncProperty(fc.array(event, { minLength: 3, maxLength: 12 }), async (history) => {
    await play(history);
    // Sockets finish closing a moment later. A forgotten deadline would outlast these turns by seconds.
    for (let turn = 0; turn < 100 && resources().length > before; turn++) await sleep(5);
    expect(resources().length).toBeLessThanOrEqual(before);
  });
  await fc.assert(property, propertyOptions(6, 30));
});
