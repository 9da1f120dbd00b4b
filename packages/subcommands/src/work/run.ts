import { type ConfirmKey, isKnownVerb, keepMatching, runScript, type ScriptLine } from "@pi-clavister/cos-client/core";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host, Visit, Work } from "../host.ts";
import { describeProgress } from "../present.ts";
import { readScript } from "../read-input.ts";
import { reportFields } from "../result.ts";
import { keyRunOf } from "./key-run.ts";

/** Without its quotes, `run help activate` would print the help and then activate. */
const TAKES_OPERANDS =
  /^(?:help|show|cc|add|set|delete|undelete|reject|pskgen|ping|traceroute|ifstat|echo|script|shutdown|lockdown|killsa)$/i;

/** Windows PowerShell 5 drops the inner quotes of `Key="two words"`, and passes the later words as arguments. */
function findCutValue(commands: string[]): number {
  const firstAssignment = commands.findIndex((command) => /=\S*$/.test(command));
  return commands.findIndex((command, index) => {
    const [verb = ""] = command.trim().split(/\s/);
    const followsValue = firstAssignment >= 0 && index > firstAssignment;
    return index > 0 && (/^-|=/.test(verb) || (followsValue && !isKnownVerb(verb)));
  });
}

/** Commands given as arguments are numbered like the lines of a file, and run the same way. */
async function linesOf({ operands, options }: Invocation, host: Host): Promise<ScriptLine[]> {
  const { file } = options;
  if (operands.length > 0 === (file !== undefined)) throw new UsageError("give either commands or --file.");
  if (file !== undefined) return readScript(file, host);
  const bareVerb = operands.slice(0, -1).find((command) => TAKES_OPERANDS.test(command));
  if (bareVerb) {
    const problem = `each argument is a whole command, and "${bareVerb}" looks like the start of one.`;
    throw new UsageError(`${problem} Put each command in quotes.`);
  }
  const [first = "", second = ""] = operands[0]?.split(/\s+/) ?? [];
  if (host.actor === "person" && options.firewall === undefined && !isKnownVerb(first) && isKnownVerb(second)) {
    throw new UsageError(
      "The first word is neither a firewall's name nor a known command. Name the firewall with --firewall.",
    );
  }
  const cut = findCutValue(operands);
  if (cut >= 0) {
    const problem = `each argument is a whole command, and argument ${cut + 1} looks like the rest of an earlier one.`;
    throw new UsageError(
      `${problem} Your shell may have dropped its quotes. Put the commands in a file, and use --file.`,
    );
  }
  return operands.map((command, index) => ({ number: index + 1, command }));
}

function askAboutKeys(host: Host): ConfirmKey {
  return async ({ name, holders, firewall }) => {
    const details = `The key ${name} was written to ${holders.join(", ")}. Whoever has it can pose as any of them.`;
    return (await host.confirm?.(details, `Should ${firewall} have it too?`, "Share the key", host.signal)) ?? false;
  };
}

async function askAboutNames(host: Host, firewall: string, narrowed: string[]): Promise<boolean> {
  const details = ["The change takes something out of a name in the standing rules:", ...narrowed].join("\n");
  return (await host.confirm?.(details, `${firewall}: Activate it all the same?`, "Activate", host.signal)) ?? false;
}

export const run: Work = async (invocation, host): Promise<Visit> => {
  const { context, match, message, json, "timeout-ms": timeout } = invocation.options;
  if (!/^\d*$/.test(timeout ?? "")) throw new UsageError("--timeout-ms takes whole milliseconds, such as 60000.");
  const lines = await linesOf(invocation, host);
  const keyRun = await keyRunOf(lines, invocation, host);
  return async ({ name, firewall }, output) => {
    const results: object[] = [];
    output.json.results = results;
    await runScript(firewall, lines, {
      context,
      timeoutMs: timeout ? Number(timeout) : undefined,
      signal: host.signal,
      withRows: json !== undefined,
      actor: host.actor,
      message,
      keyRun,
      confirmKey: askAboutKeys(host),
      confirmNames: (narrowed) => askAboutNames(host, name, narrowed),
      // A shell gets the output itself soon enough, and a log should not fill with its tail.
      onProgress: (progress) => (progress.stage || host.actor !== "cli") && output.progress(describeProgress(progress)),
      onResult(whole, { number, command }): void {
        const result = keepMatching(whole, match);
        results.push({ line: number, command, ...reportFields(result), headline: result.headline, rows: result.rows });
        if (lines.length > 1) output.write({ alert: result.alert, output: `> ${command}` });
        output.write(lines.length > 1 ? { ...result, alert: undefined } : result);
      },
    });
  };
};
