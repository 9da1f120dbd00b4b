import { itemsOf } from "../../tree/properties.ts";
import type { Catalogue } from "./catalogue.ts";

/** The names that rules, groups and routes use and that can only be Ethernet ports. */
export function namedPorts(catalogue: Catalogue): string[] {
  const names = new Set<string>();
  for (const { object, off } of catalogue.entries) {
    const properties =
      object.type === "InterfaceGroup" ? ["Members"] : ["SourceInterface", "DestinationInterface", "Interface"];
    for (const property of off ? [] : properties) for (const name of itemsOf(object, property)) names.add(name);
  }
  const isPort = (name: string): boolean =>
    name !== "any" && name !== "core" && (catalogue.find("interface", name)?.object.type ?? "Ethernet") === "Ethernet";
  return [...names].filter(isPort);
}

/** A firewall has two ports or more. Its XML lists them all, but a script may set one and leave the rest out. */
export function describesEveryPort(catalogue: Catalogue): boolean {
  const ports = catalogue.ofType("Ethernet");
  if (catalogue.configuration.source === "xml") return ports.length > 0;
  const described = new Set(ports.flatMap(({ object, name }) => ("IP" in object.properties ? name : [])));
  return described.size > 1 && namedPorts(catalogue).every((name) => described.has(name));
}
