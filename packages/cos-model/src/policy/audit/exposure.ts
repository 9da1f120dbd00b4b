import { kindOf, propertiesOf } from "../../schema/schema.ts";
import { WEAK_ALGORITHMS } from "../../schema/types/vpn.ts";
import { FAMILIES, holdsWholeFamily } from "../../sets/addresses.ts";
import { covers, has, type Ranges, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, onPorts, PROTOCOLS } from "../../sets/services.ts";
import { isOn, itemsOf, textOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import type { Rule } from "../model/rule.ts";
import { actionOf } from "../model/rule-sets.ts";
import type { References } from "../references.ts";
import { finding } from "./finding.ts";
import type { Finding } from "./kinds.ts";
import { isPredefined } from "./predefined.ts";

const EVERY_PORT = unite([PROTOCOLS.tcp, PROTOCOLS.udp].map((protocol) => onPorts(protocol, [1, 65_536])));

/** The families in which a rule takes any source to any destination on every port. */
export function openFamilies({ filter: { source, destination, service } }: Rule): Ranges[] {
  const isAnyService = service.sure.some(
    ({ services, sourcePorts }) => covers(services, EVERY_PORT) && covers(sourcePorts, ALL_PORTS),
  );
  return isAnyService
    ? FAMILIES.filter((family) => covers(source.sure, family) && covers(destination.sure, family))
    : [];
}

export function findAnyAny({ main, sets }: Model): Finding[] {
  // A catch-all in another set is only as wide as the Goto rules that lead to it.
  const entered = FAMILIES.map((family) => {
    const reached = new Set([main]);
    for (const { rules } of reached)
      for (const rule of rules) if (rule.target && openFamilies(rule).includes(family)) reached.add(rule.target);
    return reached;
  });
  return sets.flatMap((set) =>
    set.rules.flatMap((rule) => {
      const { entry, builtIn } = rule;
      if (builtIn || actionOf(entry) !== "allow") return [];
      if (!openFamilies(rule).some((family) => entered[FAMILIES.indexOf(family)]?.has(set))) return [];
      const text = (property: string): string => textOf(entry.object, property) ?? "";
      const path = `from ${text("SourceInterface")} to ${text("DestinationInterface")}`;
      return finding("any-any", entry, `Allows any source to any destination on ${text("Service")}, ${path}`);
    }),
  );
}

export function findOpenManagement({ catalogue, resolver, routing, admission }: Model): Finding[] {
  return catalogue.withRole("management").flatMap((entry) => {
    const [on = "", network = ""] = ["Interface", "Network"].map((property) => textOf(entry.object, property));
    if (!holdsWholeFamily(resolver.addresses(network).sure)) return [];
    const listensOn = (exit: number): boolean => has(resolver.interfaces(on).maybe, exit);
    const acceptsStrangers = (arrival: number): boolean =>
      admission.accessOn(arrival).steps.some(({ sources, outcomes }) => outcomes & ALLOW && holdsWholeFamily(sources));
    // On an inner interface, the reverse-path check lets in only the networks behind it, unless an Access rule overrides it.
    if (
      on !== "any" &&
      !routing.hasDefaultRoute(listensOn) &&
      ![...routing.interfaces].filter(listensOn).some(acceptsStrangers)
    )
      return [];
    return finding(
      "open-management",
      entry,
      `Takes management from any address on ${on === "any" ? "any interface" : on}`,
    );
  });
}

/** Those below 2048 bits. */
const WEAK_GROUPS = /^0?(?:1|2|5|22)$/;

export function findWeakIpsec(catalogue: Catalogue, references: References): Finding[] {
  const report = (entry: Entry, weak: string[]): Finding[] =>
    weak.length === 0 ? [] : [finding("weak-ipsec", entry, `Accepts ${weak.join(", ")}`)];
  const proposals = catalogue
    .enabled((type) => kindOf(type) === "ike-proposal" || kindOf(type) === "ipsec-proposal")
    .filter((entry) => !isPredefined(entry) || references.to(entry).length > 0)
    .flatMap((entry) => {
      const enabled = Object.entries(WEAK_ALGORITHMS).filter(([property]) => isOn(entry.object, property));
      return report(
        entry,
        enabled.map(([, label]) => label),
      );
    });
  const tunnels = catalogue
    .enabled((type) => propertiesOf(type).has("DHGroup"))
    .flatMap((entry) => {
      const groups = ["DHGroup", "PFSDHGroup"].flatMap((property) =>
        itemsOf(entry.object, property).flatMap((group) => (WEAK_GROUPS.test(group) ? `${property} ${group}` : [])),
      );
      const isAggressive = textOf(entry.object, "IKEMode") === "Aggressive";
      return report(entry, isAggressive ? [...groups, "aggressive mode"] : groups);
    });
  return [...proposals, ...tunnels];
}
