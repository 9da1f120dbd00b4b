import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Firewall } from "@pi-clavister/cos-client";
import { type Lab, withLab } from "./devices.ts";
import { round, table } from "./figures.ts";
import { checkOutput, READ, WORKLOADS } from "./workloads.ts";

const IDLE_CONNECTIONS = 50;

async function liveKilobytes(): Promise<number> {
  setFlagsFromString("--expose-gc");
  // Buffers are given back a moment after their owners are collected.
  for (let pass = 0; pass < 3; pass++) await sleep(50).then(() => runInNewContext("gc()"));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1000;
}

async function longestBlock(firewall: Firewall): Promise<number> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(10);
  for (let turn = 0; turn < 10; turn++) {
    await firewall.disconnect();
    for (const workload of WORKLOADS) checkOutput("cos-client", workload, (await firewall.run(workload)).output);
  }
  delays.disable();
  return delays.max / 1e6;
}

async function idleConnection({ settingsPath, env }: Lab): Promise<number> {
  const before = await liveKilobytes();
  const firewalls = Array.from({ length: IDLE_CONNECTIONS }, () => new Firewall(settingsPath, { env }));
  for (const firewall of firewalls) await firewall.run({ command: "show Big" });
  const each = ((await liveKilobytes()) - before) / IDLE_CONNECTIONS;
  await Promise.all(firewalls.map((firewall) => firewall.disconnect()));
  return each;
}

async function growth(firewall: Firewall): Promise<number> {
  const repeat = async (count: number): Promise<number> => {
    for (let turn = 0; turn < count; turn++) checkOutput("cos-client", READ, (await firewall.run(READ)).output);
    return liveKilobytes();
  };
  const warm = await repeat(3000);
  return (await repeat(10_000)) - warm;
}

export function benchFootprint(): Promise<string> {
  return withLab(1, 0, async (lab) => {
    const firewall = new Firewall(lab.settingsPath, { env: lab.env });
    const rows = [
      ["Longest block of the event loop, over 10 logins and 50 commands", `${round(await longestBlock(firewall))} ms`],
      ["An idle connection, after a 200 KB reply", `${round(await idleConnection(lab))} KB`],
      ["Growth over 10,000 commands", `${round(await growth(firewall))} KB`],
    ];
    await firewall.disconnect();
    return table(["Measure", "Result"], rows);
  });
}
