import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unlinkedBranch } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { demoWith, type Lab, withLab } from "../devices.ts";
import { round, table, timed } from "../figures.ts";
import { mcpPeer } from "../peers/mcp.ts";
import { piPeer } from "../peers/pi.ts";
import { READ } from "../workloads.ts";
import { campus } from "./campus.ts";
import { missingFrom, offeredTo, STEPS, type Step, subcommandOf } from "./steps.ts";

const ROUND_TRIP_MS = 20;
const LOG_LINES = 10_000;
const SETTINGS = { reconfigureWaitMs: 0, trafficLog: "firewall.log" };

/** The far end of `tunnel`. The demo already routes 10.20.0.0/16, where the branches are. */
const BRANCH = unlinkedBranch(100).map((line) => line.replaceAll("10.20.", "10.99."));

type Answer = { ms: number; output: string };
/** Undefined if it does not offer the subcommand. */
type FrontEnd = (step: Step) => ((words: string[]) => Promise<Answer>) | undefined;

function writeLog({ directory }: Lab): void {
  const opened = (_: unknown, n: number): string =>
    `${new Date(Date.now() - (LOG_LINES - n) * 1000).toISOString()} fw1 EFW: CONN: prio=1 id=00600001 rev=1 event=conn_open rule=lan_https conn=open connipproto=TCP connrecvif=lan connsrcip=192.168.1.${5 + (n % 200)} connsrcport=${1024 + n} conndestif=wan conndestip=198.51.100.${1 + (n % 7)} conndestport=443\n`;
  writeFileSync(join(directory, SETTINGS.trafficLog), Array.from({ length: LOG_LINES }, opened).join(""));
}

/** Each turn has a new rule and a new firewall, so that `deploy` and `import` have something to do. */
function writeInputs({ directory, device: { port, admin, fingerprints } }: Lab, turn: number): void {
  rmSync(join(directory, "clavister.d/imported.json"), { force: true });
  writeFileSync(
    join(directory, "fleet.csv"),
    `name,host,port,username,fingerprint,passwordEnv\nimported,127.0.0.1,${port},${admin.username},${fingerprints[0]},env:FIREWALL_PASSWORD\n`,
  );
  writeFileSync(
    join(directory, "change.sgs"),
    `add ServiceTCPUDP bench${turn} DestinationPorts=${7000 + turn}
cc IPRuleSet main
add IPPolicy Name=bench${turn} Index=1 SourceInterface=lan SourceNetwork=lan_net DestinationInterface=dmz DestinationNetwork=web_server Service=bench${turn}\n`,
  );
}

/** The times of one step, for each front end in turn. */
async function timeStep(lab: Lab, step: Step, frontEnds: FrontEnd[]): Promise<string[]> {
  const words = step.line.split(" ").map((word) => word.replace(/^@(.*)/, (_, name) => join(lab.directory, name)));
  const cells: string[] = [];
  for (const [turn, frontEnd] of frontEnds.entries()) {
    const run = frontEnd(step);
    writeInputs(lab, turn);
    if (run && step.first) await timeCli([...step.first(turn), "--config", lab.settingsPath], lab);
    const answer = await run?.(words);
    if (answer && !answer.output.includes(step.holds))
      throw new Error(`${step.line} lacks "${step.holds}":\n${answer.output.slice(0, 2000)}`);
    cells.push(answer ? `${round(answer.ms)} ms` : "");
  }
  return cells;
}

/** A row for each step and one for the start of `mcp`, with a cell each for the CLI, Pi and MCP. */
async function measure(lab: Lab): Promise<string[][]> {
  writeLog(lab);
  const { ms: startMs, result: mcp } = await timed(() => mcpPeer(lab));
  const pi = await piPeer(lab);
  const isFor = (step: Step, starter: "cli" | "person" | "model"): boolean =>
    offeredTo(starter).includes(subcommandOf(step));
  // A model's `run` is the tool itself.
  const asModel =
    ({ run }: typeof mcp): FrontEnd =>
    (step) => {
      if (subcommandOf(step) === "run") return ([, command = ""]) => run({ command, lines: [] });
      return isFor(step, "model") ? (words) => run({ command: `/${words.join(" ")}`, lines: [] }) : undefined;
    };
  const inShell = async (words: string[], code = 0): Promise<Answer> => {
    const { ms, stdout } = await timeCli([...words, "--config", lab.settingsPath], { env: lab.env, code });
    return { ms, output: stdout };
  };
  const typed = async (words: string[]): Promise<Answer> => {
    const { ms, result } = await timed(() => pi.slash(words.join(" ")));
    return { ms, output: result };
  };
  const frontEnds: FrontEnd[] = [
    (step) => (isFor(step, "cli") ? (words) => inShell(words, step.code) : undefined),
    (step) => asModel(pi)(step) ?? (isFor(step, "person") ? typed : undefined),
    asModel(mcp),
  ];
  try {
    await Promise.all([pi.run(READ), mcp.run(READ)]);
    const rows: string[][] = [];
    for (const step of STEPS) rows.push(await timeStep(lab, step, frontEnds));
    return [...rows, [`${round(startMs)} ms`, "", ""]];
  } finally {
    await Promise.all([pi.close(), mcp.close()]);
  }
}

export async function measureOn(sites: Record<string, string[]>): Promise<string> {
  const missing = missingFrom(STEPS);
  if (missing.length > 0) throw new Error(`No step times ${missing.join(", ")}. Add one to subcommands/steps.ts.`);
  const results: string[][][] = [];
  for (const site of Object.values(sites))
    results.push(await withLab(2, ROUND_TRIP_MS, measure, { settings: SETTINGS, configurations: [site, BRANCH] }));
  const names = [...STEPS.map((step) => `\`${step.name ?? subcommandOf(step)}\``), "`mcp`, until it answers"];
  return table(
    ["Subcommand", ...Object.keys(sites).flatMap((site) => [`${site}: CLI`, "Pi", "MCP"])],
    names.map((name, at) => [name, ...results.flatMap((rows) => rows[at] ?? [])]),
  );
}

export function benchSubcommands(): Promise<string> {
  return measureOn({
    Small: demoWith({ rules: 0, addresses: 0 }),
    Large: demoWith({ rules: 10_000, addresses: 25_000 }),
  });
}

export function benchCampus(): Promise<string> {
  return measureOn({ Campus: campus() });
}
