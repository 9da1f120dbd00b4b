import { itemsOf, textOf } from "../../schema.ts";
import { MANAGEMENT } from "../model/built-in.ts";
import type { Catalogue, Entry } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import type { References } from "../references.ts";
import { FAMILIES, holdsWholeFamily } from "../space/addresses.ts";
import { covers, has, unite } from "../space/ranges.ts";
import { ALL_PORTS, onPorts, PROTOCOLS } from "../space/services.ts";
import type { Finding } from "../types.ts";
import { finding } from "./finding.ts";
import { isPredefined } from "./predefined.ts";

const EVERY_PORT = unite([PROTOCOLS.tcp, PROTOCOLS.udp].map((protocol) => onPorts(protocol, [1, 65_536])));

export function findAnyAny({ sets }: Model): Finding[] {
  return sets
    .flatMap(({ rules }) => rules)
    .flatMap(({ entry, action, builtIn, filter: { source, destination, service } }) => {
      if (builtIn || (action !== "allow" && action !== "either")) return [];
      const text = (property: string): string => textOf(entry.object, property) ?? "";
      if (action === "either" && !/^(?:allow|nat|fwdfast)$/i.test(text("Action"))) return [];
      const isOpen =
        FAMILIES.some((family) => covers(source.sure, family) && covers(destination.sure, family)) &&
        service.sure.some(
          ({ services, sourcePorts }) => covers(services, EVERY_PORT) && covers(sourcePorts, ALL_PORTS),
        );
      if (!isOpen) return [];
      const path = `from ${text("SourceInterface")} to ${text("DestinationInterface")}`;
      return finding("any-any", entry, `Allows any source to any destination on ${text("Service")}, ${path}`);
    });
}

export function findOpenManagement({ catalogue, resolver, routing, admission }: Model): Finding[] {
  return catalogue.enabled(MANAGEMENT).flatMap((entry) => {
    const [on = "", network = ""] = ["Interface", "Network"].map((property) => textOf(entry.object, property));
    if (!holdsWholeFamily(resolver.addresses(network).sure)) return [];
    const isOn = (exit: number): boolean => has(resolver.interfaces(on).maybe, exit);
    const acceptsStrangers = (arrival: number): boolean =>
      admission.accessOn(arrival).steps.some(({ sources, outcomes }) => outcomes & ALLOW && holdsWholeFamily(sources));
    // On an inner interface, the reverse-path check lets in only the networks behind it, unless an Access rule overrides it.
    if (on !== "any" && !routing.hasDefaultRoute(isOn) && ![...routing.interfaces].filter(isOn).some(acceptsStrangers))
      return [];
    return finding(
      "open-management",
      entry,
      `Takes management from any address on ${on === "any" ? "any interface" : on}`,
    );
  });
}

const WEAK_ALGORITHMS = {
  NULL: "no encryption",
  DES: "DES",
  DES3: "3DES",
  Blowfish: "Blowfish",
  CAST128: "CAST128",
  MD5: "MD5",
  SHA1: "SHA-1",
};
/** Those below 2048 bits. */
const WEAK_GROUPS = /^0?(?:1|2|5|22)$/;

export function findWeakIpsec(catalogue: Catalogue, references: References): Finding[] {
  const report = (entry: Entry, weak: string[]): Finding[] =>
    weak.length === 0 ? [] : [finding("weak-ipsec", entry, `Accepts ${weak.join(", ")}`)];
  const proposals = catalogue
    .enabled(/^(?:IKE|IPsec)Algorithms$/)
    .filter((entry) => !isPredefined(entry) || references.to(entry).length > 0)
    .flatMap((entry) => {
      const enabled = Object.entries(WEAK_ALGORITHMS).filter(
        ([name]) => textOf(entry.object, `${name}Enabled`) === "True",
      );
      return report(
        entry,
        enabled.map(([, label]) => label),
      );
    });
  const tunnels = catalogue.enabled(/^IPsecTunnel$/).flatMap((entry) => {
    const groups = ["DHGroup", "PFSDHGroup"].flatMap((property) =>
      itemsOf(entry.object, property).flatMap((group) => (WEAK_GROUPS.test(group) ? `${property} ${group}` : [])),
    );
    const isAggressive = /^aggressive$/i.test(textOf(entry.object, "IKEMode") ?? "");
    return report(entry, isAggressive ? [...groups, "aggressive mode"] : groups);
  });
  return [...proposals, ...tunnels];
}
