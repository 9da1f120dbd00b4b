import { type LogSource, readOwnNames } from "@pi-clavister/cos-client";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";

/** Each firewall must know the others' names before it takes a host's lines for its own. */
async function namesInFleet(tag: string | undefined, host: Host): Promise<LogSource["fleet"]> {
  const { signal, actor } = host;
  const fleet = await host.fleet();
  const targets = await fleet.all(tag);
  const names: LogSource["fleet"] = new Map();
  await fleet.forEach(async ({ name, firewall }) => {
    const isNeeded = targets.length > 1 && !(await firewall.settings().catch(() => undefined))?.trafficLogHost;
    // The work that follows meets the same failure, and reports it.
    const read = isNeeded ? await readOwnNames(firewall, { signal, actor }).catch(() => undefined) : undefined;
    names.set(name, read?.names);
  }, targets);
  return names;
}

/** What `--log` and `--host` say. `more` are further files, as a shell makes them of a pattern. */
export async function logSourceOf(
  invocation: Pick<Invocation, "options">,
  front: Host,
  more: string[] = [],
): Promise<LogSource> {
  const { log, host, tag, from } = invocation.options;
  const files = [...(log?.split("\n") ?? []), ...more];
  if (isForFleet(invocation) && host !== undefined)
    throw new UsageError("--host names one firewall's lines. For several, set trafficLogHost for each.");
  if (isForFleet(invocation) && files.includes("-"))
    throw new UsageError("standard input can be read only once. With --all or --tag, give --log a path.");
  const stdin = files.includes("-") ? front.stdin : undefined;
  if (files.length === 0) return { host };
  return { files, host, stdin, fleet: isForFleet(invocation) && !from ? await namesInFleet(tag, front) : undefined };
}
