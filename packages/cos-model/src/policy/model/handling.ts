import type { Packet } from "../space/boxes.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { inspectionOf, type Treatment } from "./inspection.ts";
import type { Rule } from "./rule.ts";
import { partFor } from "./service-objects.ts";

const STATELESS: Treatment = { words: "passed without state", basis: "stateless" };
const REJECTED: Treatment = { words: "rejected with a reply", basis: "rejected" };
const NOT_LOGGED: Treatment = { words: "not logged", basis: "not logged" };

export function isStateless({ object }: Entry): boolean {
  return object.type === "StatelessPolicy" || object.properties.Action === "FwdFast";
}

/** What a rule does to all that it decides. The usual logged drop, or logged connection, has none. */
export function treatmentsOf({ entry, action, builtIn }: Rule, catalogue: Catalogue): Treatment[] {
  if (builtIn) return [];
  const { properties } = entry.object;
  const treatments = action === "deny" ? [] : inspectionOf(entry, catalogue);
  if (action !== "deny" && isStateless(entry)) treatments.push(STATELESS);
  if (action === "deny" && (properties.Action === "Reject" || properties.Reject === "True")) treatments.push(REJECTED);
  const severity = properties.LogSeverity ?? "Default";
  if (properties.LogEnabled === "False") treatments.push(NOT_LOGGED);
  else if (severity !== "Default") treatments.push({ words: `logged as ${severity}`, basis: `${severity}` });
  return treatments;
}

/** With those of the service that the packet matches. */
export function treatmentsFor(rule: Rule, packet: Packet, catalogue: Catalogue): Treatment[] {
  const part = partFor(rule.filter.service.maybe, packet);
  return [...treatmentsOf(rule, catalogue), ...((rule.action !== "deny" && part?.inspection) || [])];
}
