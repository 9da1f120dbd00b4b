import type { LogSource } from "@pi-clavister/cos-client";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";

/** What `--log` and `--host` say. `more` are further files, as a shell makes them of a pattern. */
export function logSourceOf(invocation: Pick<Invocation, "options">, front: Host, more: string[] = []): LogSource {
  const { log, host } = invocation.options;
  const files = [...(log?.split("\n") ?? []), ...more];
  if (isForFleet(invocation) && host !== undefined)
    throw new UsageError("--host names one firewall's lines. For several, set trafficLogHost for each.");
  if (isForFleet(invocation) && files.includes("-"))
    throw new UsageError("standard input can be read only once. With --all or --tag, give --log a path.");
  const stdin = files.includes("-") ? front.stdin : undefined;
  return { files: files.length > 0 ? files : undefined, host, stdin, isForFleet: isForFleet(invocation) };
}
