import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { branchOffice, headOffice, listenOnLoopback, writeSettings } from "@pi-clavister/test-kit";
import { CLI, measureCli, timeCli } from "./cli-process.ts";
import { type Lab, withLab } from "./devices.ts";
import { round, table } from "./figures.ts";

/** In the simulator, a tunnel to an address that ends in .99 is down. */
const BRANCHES = Array.from({ length: 100 }, (_, at) => at + 1).filter((branch) => branch !== 99);
const ALL = BRANCHES.length + 1;
const SILENT = 40;
const ROUND_TRIP_MS = 20;
const SAMPLES = 3;

/** The time until every firewall that answers has its line, and until the end. The silent ones are tried first. */
async function amongSilent({ directory, device, settingsPath, env }: Lab): Promise<string[][]> {
  const server = createServer((socket) => socket.on("error", () => {}).resume());
  const port = await listenOnLoopback(server);
  for (let at = 0; at < SILENT; at++) writeSettings(join(directory, `clavister.d/dead${at}.json`), { ...device, port });
  const startedAt = performance.now();
  const child = spawn(process.execPath, [CLI, "health", "--json", "--config", settingsPath], { env });
  const closed = once(child, "close");
  const times: number[] = [];
  for await (const line of createInterface(child.stdout))
    if (JSON.parse(line).status === "ok") times.push(performance.now() - startedAt);
  await closed;
  server.close();
  if (times.length !== ALL) throw new Error(`health found ${times.length} of ${ALL} firewalls well.`);
  return [
    [
      `\`health --json\` with ${SILENT} silent hosts more, until the others are done`,
      `${round(Math.max(...times))} ms`,
      "",
    ],
    ["The same, until the silent ones have timed out", `${round(performance.now() - startedAt)} ms`, ""],
  ];
}

async function measure(lab: Lab): Promise<string> {
  await timeCli(["backup", "--all", "--config", lab.settingsPath], { env: lab.env });
  return table(
    [`${ALL} firewalls, ${ROUND_TRIP_MS} ms away`, "Time", "Memory"],
    [
      ["`health`", ...(await measureCli(lab, ["health"], `${ALL} firewalls are well.`, 1, SAMPLES))],
      ...(await amongSilent(lab)),
    ],
  );
}

export function benchHealth(): Promise<string> {
  const configurations = [headOffice(BRANCHES), ...BRANCHES.map(branchOffice)];
  return withLab(ALL, ROUND_TRIP_MS, measure, { configurations });
}
