import { measureCli, timeCli } from "./cli-process.ts";
import { demoWith, type Lab, withLab } from "./devices.ts";
import { round, table, timed } from "./figures.ts";
import { mcpPeer } from "./peers/mcp.ts";
import { piPeer } from "./peers/pi.ts";
import { READ } from "./workloads.ts";

const ROUND_TRIP_MS = 20;
const LARGE = { rules: 10_000, addresses: 25_000 };

/** Each line, with text that its answer must hold. */
const QUESTIONS: Record<string, string> = {
  changes: "192.0.2.11",
  diff: "No difference",
  "uses web_server": "web_in",
  "trace 192.168.1.5 198.51.100.1 tcp/443": "lan_https",
  "reach internet": "nas_in",
  audit: "vendor_test",
  export: "add IP4Address",
  doctor: "of known types",
  log: "mcp ok",
  list: "127.0.0.1",
};

/** One row of times for each question, with a backup to compare with and one edit pending. */
async function measure(lab: Lab): Promise<string[][]> {
  await measureCli(lab, ["backup"], "config.sgs", 1, 1);
  await measureCli(lab, ["run", "set IP4Address web_server Address=192.0.2.11"], "Modified", 1, 1);
  const [pi, mcp] = [await piPeer(lab), await mcpPeer(lab)];
  try {
    await Promise.all([pi.run(READ), mcp.run(READ)]);
    const rows: string[][] = [];
    for (const [line, expected] of Object.entries(QUESTIONS)) {
      const args = [...line.split(" "), "--config", lab.settingsPath];
      const { cells, stdout } = await timeCli(args, { env: lab.env, code: line === "audit" ? 1 : 0 });
      const call = { command: `/${line}`, lines: [] };
      // Only a person can start `doctor`, so MCP does not have it.
      const warm =
        line === "doctor"
          ? [await timed(() => pi.slash(line)).then(({ ms, result }) => ({ ms, output: result }))]
          : [await pi.run(call), await mcp.run(call)];
      for (const output of [stdout, ...warm.map((answer) => answer.output)])
        if (!output.includes(expected)) throw new Error(`${line} lacks "${expected}":\n${output.slice(0, 2000)}`);
      rows.push([cells[0], ...[warm[0], warm[1]].map((answer) => (answer ? `${round(answer.ms)} ms` : ""))]);
    }
    return rows;
  } finally {
    await Promise.all([pi.close(), mcp.close()]);
  }
}

export async function benchSubcommands(): Promise<string> {
  const on = (size: typeof LARGE): Promise<string[][]> =>
    withLab(1, ROUND_TRIP_MS, measure, { simulator: { configuration: demoWith(size) } });
  const [small, large] = [await on({ rules: 0, addresses: 0 }), await on(LARGE)];
  return table(
    ["Subcommand", ...["Small", "Large"].flatMap((size) => [`${size}: CLI`, "Pi", "MCP"])],
    Object.keys(QUESTIONS).map((line, at) => [`\`${line.split(" ")[0]}\``, ...(small[at] ?? []), ...(large[at] ?? [])]),
  );
}
