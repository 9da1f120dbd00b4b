// The firewalls, files and shell on which the manual's examples are run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import {
  branchOffice,
  CLI,
  headOffice,
  temporaryDirectory,
  unlinkedBranch,
  writeSettings,
} from "@pi-clavister/test-kit";

const FILTER = [
  "add FQDNAddress video_site Address=video.example.com",
  "cc IPRuleSet main",
  "add IPPolicy Index=1 Name=no_video SourceInterface=lan SourceNetwork=lan_net DestinationInterface=wan DestinationNetwork=video_site Service=https Action=Deny",
  "cc",
];

/** By the word after `console` in an example's fence. */
export const FIREWALLS = {
  demo: { default: { configuration: DEMO_CONFIGURATION } },
  filtered: { default: { configuration: [...DEMO_CONFIGURATION, ...FILTER] } },
  company: {
    hq: { configuration: headOffice([5]) },
    b05: { configuration: branchOffice(5), tags: ["branch"] },
    b29: { configuration: unlinkedBranch(29), tags: ["branch"] },
  },
  troubled: {
    hq: {},
    b07: { configuration: ["set HighAvailability Enabled=Yes"] },
    b12: { condition: { clockOffsetMs: -420_000 } },
  },
  none: {},
};

const DAY_MS = 86_400_000;
const OFFICE = { sourceInterface: "lan", sourceIp: "192.168.1.20", destinationIp: "198.51.100.9" };
const VISITOR = { sourceInterface: "wan", sourceIp: "198.51.100.9", destinationIp: "192.0.2.10" };
const DAILY_PACKETS = [
  { ...OFFICE, destinationPort: 443 },
  { ...OFFICE, destinationPort: 22 },
  { ...VISITOR, destinationPort: 443 },
];

/** Forty days of the simulator's own syslog, until yesterday. */
function syslogOf(simulator) {
  for (let day = 40; day > 0; day--) {
    const time = new Date(Date.now() - day * DAY_MS).toISOString();
    for (const packet of DAILY_PACKETS) simulator.send({ ...packet, sourcePort: 4000 + day }, { time });
  }
  return `${simulator.syslog.join("\n")}\n`;
}

export async function openSite(firewalls) {
  const stack = new AsyncDisposableStack();
  const { path: home } = stack.use(temporaryDirectory());
  const bin = join(home, ".local/bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(CLI, join(bin, "clavister"));
  const env = {
    PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    TMPDIR: home,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    CLAVISTER_KEYCHAIN: "off",
  };
  const simulators = {};
  for (const [name, { tags, ...options }] of Object.entries(firewalls)) {
    const simulator = stack.use(await startSimulator({ reconfigureMs: 20, ...options }));
    simulators[name] = simulator;
    const file = name === "default" ? "clavister.json" : `clavister.d/${name}.json`;
    Object.assign(env, writeSettings(join(home, ".pi/agent", file), simulator, { reconfigureWaitMs: 200, tags }));
    if (name === "default") writeFileSync(join(home, "fw1.log"), syslogOf(simulator));
  }

  /** Runs a line of shell. On a terminal, each question is answered with y. */
  async function run(line, { onTerminal = false } = {}) {
    const command = onTerminal ? ["script", "-qec", line, "/dev/null"] : ["sh", "-ec", `exec 2>&1\n${line}`];
    const child = spawn(command[0], command.slice(1), { cwd: home, env, timeout: 50_000 });
    let [screen, answered] = ["", 0];
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      screen += chunk;
      for (; answered < screen.split("[y/N]").length - 1; answered++) child.stdin.write("y\r");
    });
    const [code] = await once(child, "close");
    return { code, lines: stripVTControlCharacters(screen).split(/\r*\n|\r/) };
  }

  return { home, simulators, run, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}
