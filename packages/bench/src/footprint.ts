import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Firewall } from "@pi-clavister/cos-client";
import { beginEntry } from "../../cos-client/src/safety/log.ts";
import { type Lab, withLab } from "./devices.ts";
import { median, round, table, timed } from "./figures.ts";
import { checkOutput, READ, WORKLOADS } from "./workloads.ts";

const IDLE_CONNECTIONS = 50;
const LOGGED_COMMANDS = 100;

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

/** The log cannot be turned off, so its writer is timed alone. A change is written twice. */
async function logging(directory: string, change: boolean): Promise<string> {
  const subject = { firewall: "fw1", account: "admin@127.0.0.1:22", context: "", command: READ.command, change };
  const fail = (text: string): never => {
    throw new Error(text);
  };
  const times: number[] = [];
  while (times.length < LOGGED_COMMANDS) {
    // Without the pause of a round trip, the processor's caches would make it look far cheaper.
    await sleep(20);
    times.push((await timed(() => beginEntry(directory, { ...subject, actor: "cli" }, fail)({ outcome: "ok" }))).ms);
  }
  return `${median(times).toFixed(2)} ms`;
}

export function benchFootprint(): Promise<string> {
  return withLab(1, 0, async (lab) => {
    const firewall = new Firewall(lab.settingsPath, { env: lab.env });
    const rows = [
      ["Longest block of the event loop, over 10 logins and 50 commands", `${round(await longestBlock(firewall))} ms`],
      ["An idle connection, after a 200 KB reply", `${round(await idleConnection(lab))} KB`],
      ["Growth over 10,000 commands", `${round(await growth(firewall))} KB`],
      ["Logging a read", await logging(lab.directory, false)],
      ["Logging a change", await logging(lab.directory, true)],
    ];
    await firewall.disconnect();
    return table(["Measure", "Result"], rows);
  });
}
