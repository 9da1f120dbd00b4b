import { runScript, type ScriptLine } from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host, Visit, Work } from "../host.ts";
import { describeProgress } from "../present.ts";
import { readScript } from "../read-input.ts";
import { reportFields } from "../result.ts";

/** Without its quotes, `run help activate` would print the help and then activate. */
const TAKES_OPERANDS =
  /^(?:help|show|cc|add|set|delete|undelete|reject|pskgen|ping|traceroute|ifstat|echo|script|shutdown|lockdown|killsa)$/i;

/** Commands given as arguments are numbered like the lines of a file, and run the same way. */
async function linesOf({ operands, options: { file } }: Invocation, host: Host): Promise<ScriptLine[]> {
  if (operands.length > 0 === (file !== undefined)) throw new UsageError("give either commands or --file.");
  if (file !== undefined) return readScript(file, host);
  const bareVerb = operands.slice(0, -1).find((command) => TAKES_OPERANDS.test(command));
  if (bareVerb) {
    const problem = `each argument is a whole command, and "${bareVerb}" looks like the start of one.`;
    throw new UsageError(`${problem} Put each command in quotes.`);
  }
  return operands.map((command, index) => ({ number: index + 1, command }));
}

export const run: Work = async (invocation, host): Promise<Visit> => {
  const { context, "timeout-ms": timeout } = invocation.options;
  if (!/^\d*$/.test(timeout ?? "")) throw new UsageError("--timeout-ms takes whole milliseconds, such as 60000.");
  const lines = await linesOf(invocation, host);
  return async ({ firewall }, output) => {
    const results: object[] = [];
    output.json.results = results;
    await runScript(firewall, lines, {
      context,
      timeoutMs: timeout ? Number(timeout) : undefined,
      signal: host.signal,
      actor: host.starter,
      // A shell gets the output itself soon enough, and a log should not fill with its tail.
      onProgress: (progress) =>
        (progress.stage || host.starter !== "cli") && output.progress(describeProgress(progress)),
      onResult(result, { number, command }): void {
        results.push({ line: number, command, ...reportFields(result), headline: result.headline });
        if (lines.length > 1) output.write({ alert: result.alert, output: `> ${command}` });
        output.write(lines.length > 1 ? { ...result, alert: undefined } : result);
      },
    });
  };
};
