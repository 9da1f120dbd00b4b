// What a job costs a model that makes the calls which the tool's text teaches. The model is a script.
import { join } from "node:path";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { createPiHome, repositoryRoot, runPi, writeSettings } from "@pi-clavister/test-kit";
import { demoWith } from "./devices.ts";
import { table } from "./figures.ts";

interface Job {
  name: string;
  configuration?: readonly string[];
  /** The commands of each turn, sent as one batch. */
  turns: string[][];
  /** What the results must tell the model. */
  told: string[];
  /** What the simulator must have committed at the end. */
  committed?: RegExp[];
}

const COMMIT = ["activate", "commit"];

function change(command: string, told: string, committed: RegExp): Job {
  return {
    name: command,
    configuration: DEMO_CONFIGURATION,
    turns: [[command], COMMIT],
    told: [told, "Committed"],
    committed: [committed],
  };
}

const JOBS: Job[] = [
  change("/allow web_server nas tcp/445", "opens web_server", /Name="web_server_to_nas"/),
  change("/deny office_low dmz_net any", "closes office_low", /Name="no_office_low_to_dmz_net"/),
  change("/publish 192.0.2.30 tcp/8443 --as tcp/9443", "192.0.2.30:8443", /DestNewSinglePort="8443"/),
  change("/block 45.1.2.3", "45.1.2.3", /Address="45.1.2.3"/),
  change("/retire nas", "closes internet", /^(?!.*nas_in)/s),
  change("/tidy", "old_printer", /^(?!.*old_printer)/s),
  { name: "Explain a drop", turns: [["/trace 192.168.1.5 198.51.100.1 tcp/22"]], told: ["Denied by block_ssh"] },
  {
    name: "Audit 400 rules",
    // The seed has four rules, and the demo six.
    configuration: demoWith({ rules: 390, addresses: 800 }),
    turns: [["/audit"]],
    told: ["vendor_test", "no_plain_http", "www", "legacy_ike", "unused"],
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
