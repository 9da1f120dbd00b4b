// What a job costs a model that makes the calls which the tool's text teaches. The model is a script.
import { join } from "node:path";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { createPiHome, repositoryRoot, runPi, writeSettings } from "@pi-clavister/test-kit";
import { demoWith } from "./devices.ts";
import { table } from "./figures.ts";

interface Job {
  name: string;
  configuration?: string[];
  /** The commands of each turn, sent as one batch. */
  turns: string[][];
  /** What the results must tell the model. */
  told: string[];
  /** What the simulator must have committed at the end. */
  committed?: RegExp[];
}

const COMMIT = ["activate", "commit"];
const policy = (name: string, [from, source]: string[], [to, destination]: string[], service: string): string =>
  `add IPPolicy Name=${name} SourceInterface=${from} SourceNetwork=${source} DestinationInterface=${to} DestinationNetwork=${destination} Service=${service}`;

const JOBS: Job[] = [
  {
    name: "Publish a server",
    turns: [
      [
        "add IP4Address shop Address=192.0.2.20",
        "add ServiceTCPUDP shop_web DestinationPorts=8443",
        policy("shop_in", ["wan", "all-nets"], ["dmz", "shop"], "shop_web"),
        "/changes",
      ],
      COMMIT,
    ],
    told: ["192.0.2.20 tcp/8443", "Committed"],
    committed: [/Name="shop" Address="192.0.2.20"/, /Name="shop_in".* Service="shop_web"/],
  },
  { name: "Explain a drop", turns: [["/trace 192.168.1.5 198.51.100.1 tcp/22"]], told: ["Denied by block_ssh"] },
  {
    name: "Audit 400 rules",
    // The seed has four rules, and the demo six.
    configuration: demoWith({ rules: 390, addresses: 800 }),
    turns: [["/audit"]],
    told: ["vendor_test", "no_plain_http", "www", "legacy_ike", "unused"],
  },
  {
    name: "Set up a tunnel",
    turns: [
      [
        "add IP4Address depot_net Address=10.40.0.0/24",
        "add PSK depot_psk Type=ASCII PSKAscii={{random:depot}}",
        "add IPsecTunnel depot_vpn LocalNetwork=lan_net RemoteNetwork=depot_net RemoteEndpoint=198.51.100.40 PSK=depot_psk",
        policy("to_depot", ["lan", "lan_net"], ["depot_vpn", "depot_net"], "all_services"),
        policy("from_depot", ["depot_vpn", "depot_net"], ["lan", "lan_net"], "all_services"),
        "/changes",
      ],
      COMMIT,
    ],
    told: ["10.40.0.0/24", "Committed"],
    committed: [/Name="depot_psk".* PSKAscii="[^"{[]{20,}"/, /Name="depot_vpn".* PSK="depot_psk"/, /Name="from_depot"/],
  },
];

async function measure({ name, configuration, turns, told, committed = [] }: Job): Promise<string[]> {
  const [simulator, home] = await Promise.all([startSimulator({ configuration, reconfigureMs: 0 }), createPiHome()]);
  try {
    const settingsPath = join(home.path, "clavister.json");
    Object.assign(home.env, writeSettings(settingsPath, simulator, { reconfigureWaitMs: 0 }));
    const { toolResults } = await runPi(home, {
      args: ["-e", repositoryRoot, "--clavister-config", settingsPath, "--mode", "json", "-p", "go"],
      turns: turns.map((batch) => batch.map((command) => ({ tool: "clavister_command", args: { command } }))),
    });
    const text = toolResults.map((result) => result.text).join("");
    const missing = [
      ...told.filter((part) => !text.includes(part)),
      ...committed.filter((pattern) => !pattern.test(simulator.committedXml)),
    ];
    if (missing.length > 0 || toolResults.some(({ isError }) => isError))
      throw new Error(`"${name}" failed. Missing: ${missing.join(", ") || "nothing"}. The results were:\n${text}`);
    return [name, ...[home.model.requests.length, toolResults.length, text.length].map(String)];
  } finally {
    await Promise.all([simulator.close(), home[Symbol.asyncDispose]()]);
  }
}

export async function benchJobs(): Promise<string> {
  const rows: string[][] = [];
  for (const job of JOBS) rows.push(await measure(job));
  return table(["Job", "Turns, with the answer", "Calls", "Characters returned"], rows);
}
