import {
  type ExpectedFlow,
  formatPath,
  ModelError,
  parseEnd,
  parseFlow,
  parseScript,
  type Trace,
} from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Host } from "../host.ts";
import { readInput } from "../read-input.ts";

export function toFlow(text: string, place = ""): ExpectedFlow {
  const [, expected, rest = ""] = /^(?:((?:allow|deny)\??)\s+)?(.*?)(?:\s+#.*)?$/is.exec(text) ?? [];
  try {
    const [flow = "", end] = rest.split(/\s*(?:=>|⇒)\s*/, 2);
    const verdict = expected?.toLowerCase() as ExpectedFlow["expected"];
    if (end === undefined) return { flow: parseFlow(flow), expected: verdict };
    if (verdict?.startsWith("deny")) throw new ModelError("Only an allow line can say where it ends up.");
    return { flow: parseFlow(flow), expected: verdict ?? "allow", endsAt: parseEnd(end) };
  } catch (error) {
    throw error instanceof ModelError ? new UsageError(place + error.message) : error;
  }
}

/** One flow on each line, optionally after the verdict that is expected. */
export async function readFlows(file: string, host: Host): Promise<ExpectedFlow[]> {
  const lines = parseScript(await readInput("flows file", file, host));
  if (lines.length === 0)
    throw new UsageError(`${file} has no flow. Write one on each line, as in: allow 192.168.1.5 192.0.2.10 tcp/443`);
  return lines.map(({ number, command }) => ({ ...toFlow(command, `${file}, line ${number}: `), line: number }));
}

export function describeVerdict({ verdict, path }: Trace): string {
  return path ? `${verdict} by ${formatPath(path)}` : verdict;
}
