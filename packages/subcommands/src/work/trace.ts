import {
  counted,
  formatFlow,
  formatPath,
  parseExpected,
  shorten,
  type Trace,
  traceFlows,
} from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Job, Work } from "../host.ts";
import { describeVerdict, parsed, readFlows } from "./flows.ts";
import { onConfiguration, writeAnswer } from "./source.ts";
import { parseAt } from "./times.ts";

const NEAR_MISSES = 5;
const ASK_SENDS = "a real packet with a forged source, if the rules allow it";

function suggest(ask: string): string {
  return `To ask the firewall, which sends ${ASK_SENDS}: ${ask}`;
}

const EXAMPLE_TITLES = { allow: "Allowed", deny: "Denied", unknown: "Unknown", partly: "Partly" };

function examplesOf({ examples = [] }: Trace): string[] {
  return examples.map(({ verdict, flow, reason }) => `${EXAMPLE_TITLES[verdict]}, such as ${flow}: ${reason}`);
}

function explain(trace: Trace): string[] {
  const { reason, inInterface, outInterface, route, translation, inspection, nearMisses, ask } = trace;
  return [
    reason,
    ...examplesOf(trace),
    ...(inInterface || outInterface ? [`Path: ${inInterface ?? "?"} → ${trace.leavesBy ?? outInterface ?? "?"}`] : []),
    ...(route ? [`Route: ${route.network} on ${route.interface}${route.gateway ? ` via ${route.gateway}` : ""}`] : []),
    ...(translation ? [`Translation: ${translation.text}`] : []),
    ...(inspection ? [`Inspection: ${inspection.join(", ")}`] : []),
    ...(trace.isUnlogged ? ["Logging: off"] : []),
    ...(trace.incompleteSat
      ? [`The SAT rule ${trace.incompleteSat} matches, but no later rule allows the packet.`]
      : []),
    ...(trace.published ?? []).map(
      ({ flow, rule, verdict }) => `Published: ${flow} ${verdict === "allow" ? "ends" : "may end"} up there (${rule}).`,
    ),
    ...nearMisses.map(({ path, why }) => `Near miss: ${formatPath(path)}: ${why}`),
    ...(ask ? [suggest(ask)] : []),
  ];
}

export const trace: Work = async (invocation, host): Promise<Job> => {
  const { operands, options } = invocation;
  const { from, file } = options;
  if (file && (operands.length > 0 || options.in)) throw new UsageError("give either one flow, or --file.");
  if (!file && operands.length === 0) throw new UsageError("give a flow, as in 192.168.1.5 192.0.2.10 tcp/443.");
  const at = options.at === undefined ? undefined : parseAt(options.at);
  const flows = file
    ? await readFlows(file, host)
    : [parsed(() => parseExpected([...operands, ...(options.in ? ["--in", options.in] : [])].join(" ")))];
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const nearMisses = file ? 0 : NEAR_MISSES;
    const answer = await traceFlows(firewall, flows, {
      from,
      pending: "pending" in options,
      nearMisses,
      at,
      signal: host.signal,
      actor: host.actor,
    });
    const results = flows.map(({ flow, expected, line }, position) => ({
      flow: formatFlow(flow),
      line,
      expected,
      ...(answer.traces[position] as Trace & { miss?: string }),
      askSends: answer.traces[position]?.ask && ASK_SENDS,
    }));
    output.json.flows = results;
    const misses = results.filter(({ miss }) => miss);
    const brief = (result: (typeof results)[number]): string => `${result.flow}: ${describeVerdict(result)}`;
    const reasoned = (result: (typeof results)[number]): string =>
      `${brief(result)}. ${result.miss ?? [result.reason, ...examplesOf(result)].join(" ")}${result.ask ? ` ${suggest(result.ask)}` : ""}`;
    const open = results.filter(({ expected }) => !expected);
    const counts = [...Map.groupBy(results, ({ verdict }) => verdict)].map(
      ([verdict, { length }]) => `${length} ${verdict}`,
    );
    const full = "full" in options;
    const lines = file
      ? [
          `${counted(results.length, "flow")}: ${counts.join(", ")}. ${misses.length} not as expected.`,
          ...shorten(
            misses.map((miss) => `Line ${miss.line}, expected ${miss.expected}: ${reasoned(miss)}`),
            { full },
          ),
          ...shorten(
            open.map((result) =>
              result.verdict === "unknown" || result.verdict === "partly" ? reasoned(result) : brief(result),
            ),
            { full },
          ),
        ]
      : results.flatMap((result) => [`${result.flow}: ${result.verdict}`, ...explain(result)]);
    writeAnswer(output, answer, lines);
    return misses.length > 0 ? "found" : undefined;
  });
};
