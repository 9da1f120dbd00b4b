import { createInterface } from "node:readline/promises";
import {
  applyChanges,
  backUp,
  type Changes,
  type DiffOptions,
  diffConfiguration,
  examine,
  formatAsides,
  formatBackup,
  formatChanges,
  formatChecks,
  formatDiff,
  readChanges,
  runScript,
  type ScriptLine,
  type ScriptOptions,
} from "@pi-clavister/cos-client";
import { EXIT, raiseExitCode } from "./exit-codes.ts";
import type { Action } from "./targets.ts";

export function run(lines: ScriptLine[], options: Omit<ScriptOptions, "onResult">): Action {
  return (firewall, output) => {
    const results: object[] = [];
    output.data.results = results;
    return runScript(firewall, lines, {
      ...options,
      actor: "cli",
      onProgress: (text) => output.progress(text),
      onResult(result, { number, command }): void {
        output.endProgress();
        results.push({
          line: number,
          command,
          output: result.output,
          lateOutput: result.lateOutput,
          notes: [result.alert, result.headline, ...result.notes].filter(Boolean),
        });
        output.remark(result.alert ?? "");
        if (lines.length > 1) output.result(`> ${command}`);
        output.result(result.headline ?? "");
        output.result(result.output);
        output.remark(formatAsides(result));
      },
    });
  };
}

export function changes(signal: AbortSignal): Action {
  return async (firewall, output) => {
    const found = await readChanges(firewall, signal, "cli");
    for (const [name, { holds, result }] of Object.entries(found)) {
      output.data[name] = { holds, output: result.output, lateOutput: result.lateOutput };
    }
    output.result(formatChanges(found));
  };
}

/** Ctrl-C and the end of input mean no. */
async function askToActivate(signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Activate these changes, then commit? [y/N] ", { signal }).catch(() => "");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

export function apply(yes: boolean, newSettings: string | undefined, signal: AbortSignal): Action {
  return async (firewall, output) => {
    const confirm = async (pending: Changes): Promise<boolean> => {
      output.remark(formatChanges(pending));
      return yes || askToActivate(signal);
    };
    const result = await applyChanges(firewall, {
      confirm,
      newSettings,
      actor: "cli",
      signal,
      onProgress: (text) => output.progress(text),
    }).finally(() => output.endProgress());
    Object.assign(output.data, result);
    output.result(result.text);
    if (result.status === "declined") raiseExitCode(EXIT["not sent"]);
  };
}

export function backup(signal: AbortSignal): Action {
  return async (firewall, output) => {
    const saved = await backUp(firewall, signal);
    Object.assign(output.data, saved);
    output.result(formatBackup({ ...saved, warnings: [] }));
    output.remark(saved.warnings.join("\n"));
  };
}

export function diff(options: DiffOptions): Action {
  return async (firewall, output) => {
    const compared = await diffConfiguration(firewall, options);
    Object.assign(output.data, { drift: compared.diff !== "" }, compared);
    output.result(formatDiff({ ...compared, warnings: [] }));
    output.remark(compared.warnings.join("\n"));
    if (compared.diff) raiseExitCode(EXIT.found);
  };
}

export function doctor(version: string, signal: AbortSignal): Action {
  return async (firewall, output) => {
    const checks = await examine(firewall, signal);
    const healthy = checks.every(({ status }) => status !== "failed");
    Object.assign(output.data, { healthy, checks });
    output.result(formatChecks(checks, version));
    if (!healthy) raiseExitCode(EXIT.found);
  };
}
