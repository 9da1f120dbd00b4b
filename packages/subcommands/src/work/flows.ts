import {
  type ExpectedFlow,
  formatPath,
  ModelError,
  parseFlows,
  parseScript,
  type Trace,
} from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Host } from "../host.ts";
import { readInput } from "../read-input.ts";

/** What was typed wrongly is a mistake in the arguments. */
export function parsed<Value>(parse: () => Value, file?: string): Value {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw new UsageError(error.line ? `${file}, line ${error.line}: ${error.problem}` : error.problem);
  }
}

/** One flow on each line, optionally after the verdict that is expected. */
export async function readFlows(file: string, host: Host): Promise<ExpectedFlow[]> {
  const text = await readInput("flows file", file, host);
  if (parseScript(text).length === 0)
    throw new UsageError(`${file} has no flow. Write one on each line, as in: allow 192.168.1.5 192.0.2.10 tcp/443`);
  return parsed(() => parseFlows(text), file);
}

export function describeVerdict({ verdict, path }: Trace): string {
  return path ? `${verdict} by ${formatPath(path)}` : verdict;
}
