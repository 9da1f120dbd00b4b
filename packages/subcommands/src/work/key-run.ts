import { type KeyRun, keyNamesIn, keyRunFor, type ScriptLine } from "@pi-clavister/cos-client/core";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";

/** Only commands that use a key need to know all the firewalls of their run. */
export async function keyRunOf(lines: ScriptLine[], invocation: Invocation, host: Host): Promise<KeyRun | undefined> {
  const { options } = invocation;
  const names = lines.flatMap(({ command }) => keyNamesIn(command));
  const rotate = options["new-key"]?.split("\n") ?? [];
  if (rotate.some((name) => !names.includes(name))) {
    throw new UsageError("--new-key takes the NAME of a {{random:NAME}} in the commands, in the same case.");
  }
  if (names.length === 0) return undefined;
  const fleet = await host.fleet();
  return keyRunFor(isForFleet(invocation) ? await fleet.all(options.tag) : [await fleet.get(options.firewall)], {
    rotate,
  });
}
