import { join } from "node:path";
import { runProcess } from "@pi-clavister/test-kit";
import { dotted, type Packet, prefix, protocolName, type Rule, ruleName } from "../policy/rules.ts";
import { hasPythonModule, PYTHON } from "./python.ts";

interface Matches {
  /** For one flow, without reading the policy. */
  ms: number;
  rules: (string | null)[];
}

/** The rule that Capirca's `aclcheck` finds for each packet, where it is installed. */
export async function askCapirca(rules: Rule[], packets: Packet[]): Promise<Matches | undefined> {
  if (!hasPythonModule("capirca")) return undefined;
  const input = JSON.stringify({
    rules: rules.map(([source, destination, sourcePorts, ports, [protocol]], index) => [
      ruleName(index),
      prefix(source),
      prefix(destination),
      sourcePorts.join("-"),
      ports.join("-"),
      protocolName(protocol),
    ]),
    flows: packets.map(([from, to, sourcePort, port, protocol]) => [
      dotted(from),
      dotted(to),
      sourcePort,
      port,
      protocolName(protocol),
    ]),
  });
  const { code, stdout, stderr } = await runProcess(PYTHON, [join(import.meta.dirname, "capirca_peer.py")], { input });
  if (code !== 0) throw new Error(`Capirca failed: ${stderr}`);
  return JSON.parse(stdout) as Matches;
}
