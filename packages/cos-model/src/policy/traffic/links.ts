import { defaultOf, propertyOf, roleOf } from "../../schema/schema.ts";
import { textOf } from "../../tree/properties.ts";
import type { Entry } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { interfacesOf } from "../model/route-sources.ts";
import type { LinkChange } from "../types.ts";
import { oneLine } from "../words.ts";
import type { Both } from "./both.ts";

/** What an interface needs in order to carry anything, and whose effect no file shows: its link, its peer, its gateways. */
function linkOf({ object, name }: Entry, { resolver, routing, numbers }: Model): Map<string, string> {
  const link = new Map<string, string>();
  for (const property in object.properties) {
    const { bearing, target, isCarrier } = propertyOf(object.type, property);
    const value = textOf(object, property);
    const isLink = isCarrier || property === "VLANID" || (bearing === "none" && roleOf(object.type) === "tunnel");
    if (!isLink || value === undefined || value === defaultOf(object.type, property)) continue;
    link.set(property, (target === "address" && resolver.addresses(value).sure.join()) || value);
  }
  const gateways = routing.main.stretches.flatMap(({ route }) =>
    route?.exit === numbers.find(name) && route.gateway ? resolver.addresses(route.gateway).sure.join() : [],
  );
  return gateways.length > 0 ? link.set("gateway", [...new Set(gateways)].sort().join(" ")) : link;
}

/** The interfaces that stay, and are connected in another way. */
export function changedLinks([before, after]: Both<Model>): LinkChange[] {
  return interfacesOf(before.catalogue).flatMap((entry) => {
    const other = after.catalogue.find("interface", entry.name);
    if (!other || entry.off || other.off) return [];
    const [old, current] = [linkOf(entry, before), linkOf(other, after)];
    // A first gateway, or the loss of the last, shows in the traffic itself.
    const properties = [...new Set([...old.keys(), ...current.keys()])].filter(
      (key) => old.get(key) !== current.get(key) && (key !== "gateway" || (old.has(key) && current.has(key))),
    );
    const text = oneLine(`treats differently all that passes ${entry.name}: another ${properties.join(", ")}`);
    return properties.length > 0 ? { interface: entry.name, properties, text } : [];
  });
}
