import type { DeployOptions } from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";
import { readFlows } from "./flows.ts";
import { logSourceOf } from "./log-source.ts";

/** What `--expect`, `--check`, `--without-peer`, `--log` and `--message` ask of a change. */
export async function conditionsOf(
  { options }: Invocation,
  host: Host,
): Promise<Pick<DeployOptions, "expect" | "checks" | "withoutPeer" | "message" | "log">> {
  const checks = options.check?.split("\n").map((check) => {
    const [, command = "", text = ""] = /^(.*?)=>(.*)$/.exec(check)?.map((part) => part.trim()) ?? [];
    if (!command || !text)
      throw new UsageError(
        '--check takes a read and the text that it must give, as in "ping 192.0.2.1 => Received:1".',
      );
    return { command, text };
  });
  return {
    checks,
    message: options.message,
    log: "log" in options || "host" in options ? await logSourceOf({ options }, host) : undefined,
    withoutPeer: "without-peer" in options,
    expect: options.expect ? await readFlows(options.expect, host) : undefined,
  };
}
