import { differingProperties } from "../../compare/match.ts";
import { defaultOf, kindOf, propertyOf, roleOf } from "../../schema/schema.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { Secret } from "../../tree/tree.ts";
import type { Entry } from "../model/catalogue.ts";
import { takesLease } from "../model/leases.ts";
import type { Model } from "../model/model.ts";
import { interfacesOf } from "../model/route-sources.ts";
import type { LinkChange } from "../types.ts";
import { oneLine } from "../words.ts";
import { type Both, both } from "./both.ts";

const AGREED_WITH_PEER = new Set<string | undefined>(["psk", "certificate", "ike-proposal", "ipsec-proposal"]);

/** Whether a tunnel that names such an object needs its peer to have the same. */
export function isAgreedWithPeer(type: string): boolean {
  return AGREED_WITH_PEER.has(kindOf(type));
}

/** A tunnel's properties that hold another secret, or name a key or a proposal that was edited. */
function changedAgreements(entries: Both<Entry>, models: Both<Model>): string[] {
  const [{ object }, { object: other }] = entries;
  if (roleOf(object.type) !== "tunnel") return [];
  const secrets = differingProperties(object, other).filter((key) => other.properties[key] instanceof Secret);
  const edited = Object.keys(object.properties).filter((property) => {
    const { target } = propertyOf(object.type, property);
    if (!target || !AGREED_WITH_PEER.has(target)) return false;
    return itemsOf(object, property).some((name) => {
      const [old, current] = both(models, ({ catalogue }) => catalogue.find(target, name));
      if (!old || !current) return old !== current;
      const bears = (key: string): boolean => propertyOf(old.object.type, key).bearing !== "note";
      return old.off !== current.off || differingProperties(old.object, current.object).some(bears);
    });
  });
  return [...secrets, ...edited];
}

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
    // A first gateway, or the loss of the last, shows in the traffic itself. But a leased line is taken to have one.
    const isShown = !old.has("gateway") || (!current.has("gateway") && !takesLease(other));
    const differing = [...old.keys(), ...current.keys()].filter(
      (key) => old.get(key) !== current.get(key) && (key !== "gateway" || !isShown),
    );
    const properties = [...new Set([...differing, ...changedAgreements([entry, other], [before, after])])];
    const text = oneLine(`treats differently all that passes ${entry.name}: another ${properties.join(", ")}`);
    return properties.length > 0 ? { interface: entry.name, properties, text } : [];
  });
}
