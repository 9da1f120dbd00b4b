import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import type { Fleet } from "@pi-clavister/cos-client/core";
import type { WrittenCall } from "./call-history.ts";
import { UsageError } from "./definition.ts";
import {
  firewallsMeantBy,
  isSubcommand,
  namesIn,
  onlyFirewallOf,
  operandFirewallsOf,
  parseCall,
  type SubcommandCall,
} from "./model-subcommand.ts";

async function targetsOfSubcommand(call: SubcommandCall, fleet: Fleet, names: string[]): Promise<string[]> {
  try {
    const parsed = parseCall(call, names);
    // The list reads only settings, so it need not wait for any firewall.
    if ("help" in parsed || parsed.name === "list") return [];
    const operands = operandFirewallsOf(parsed);
    if (operands) return operands.every((name) => names.includes(name)) ? [...new Set(operands)] : names;
    const only = onlyFirewallOf(parsed);
    if (only !== undefined) return [only];
    const { tag, firewall: start } = parsed.options;
    const chosen = await namesIn(fleet, tag);
    return start === undefined || chosen.includes(start) ? chosen : [...chosen, start];
  } catch (error) {
    if (error instanceof UsageError) return firewallsMeantBy(call, names);
    throw error;
  }
}

/** The firewalls among whose calls this one must keep its place. */
export async function targetsOf(call: WrittenCall | { args: string[] }, fleet: Fleet): Promise<string[]> {
  const names = await namesIn(fleet);
  if ("args" in call) return targetsOfSubcommand(call, fleet, names);
  const { command } = call;
  const firewall = call.firewall ? String(call.firewall) : undefined;
  if (typeof command === "string" && isSubcommand(command)) {
    return targetsOfSubcommand({ command, firewall }, fleet, names);
  }
  // A command that names no known firewall may have been meant for any.
  const name = firewall ?? DEFAULT_FIREWALL;
  return names.includes(name) ? [name] : names;
}
