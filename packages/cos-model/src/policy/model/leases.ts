// A file does not tell which address DHCP or PPPoE will bring. We take it to lie outside the networks that the file routes.

import { leasedNameServers, MATCH_ALL } from "../../schema/predefined.ts";
import { kindOf, propertiesWhere, roleOf, typeOf } from "../../schema/schema.ts";
import { ALL_IPV4, MULTICAST } from "../../sets/addresses.ts";
import { type Ranges, sizeOf, subtract, unite } from "../../sets/ranges.ts";
import { isOn, itemsOf, textOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { type Doubt, doubt } from "./doubts.ts";
import { isDown } from "./links.ts";

const WIDEST_INNER_NETWORK = 2 ** 24;

export function takesLease({ object }: Entry): boolean {
  const { lease } = typeOf(object.type);
  return typeof lease === "string" ? isOn(object, lease) : lease === true;
}

export function leasingInterfaces(catalogue: Catalogue): Entry[] {
  return catalogue
    .enabled((type) => typeOf(type).lease !== undefined)
    .filter((entry) => takesLease(entry) && !isDown(entry, catalogue));
}

export function leaseDoubt(line: Entry): Doubt {
  const why = doubt("dynamic-address", `the address that ${line.name} has leased`);
  return { ...why, unless: `the address is the one that ${line.name} has leased`, leaseOf: line.name };
}

/** The address objects that a lease fills, each with the doubt that this leaves. */
export function leasedObjects(catalogue: Catalogue): Map<Entry | undefined, Doubt> {
  const leased = new Map<Entry | undefined, Doubt>();
  for (const line of leasingInterfaces(catalogue)) {
    const { object, name } = line;
    const named = propertiesWhere(object.type, ({ isLeased }) => isLeased).flatMap((key) => itemsOf(object, key));
    for (const reference of [...named, ...leasedNameServers(name)]) {
      const entry = MATCH_ALL.has(reference) ? undefined : catalogue.find("address", reference);
      if (!entry) continue;
      const isOwn = reference === textOf(object, "IP");
      leased.set(entry, isOwn ? leaseDoubt(line) : doubt("dynamic-address", `${entry.name}, which is set by a lease`));
    }
  }
  return leased;
}

/** The IPv4 addresses in none of the site's own networks. `fixedNetworks` leaves out those that are in doubt. */
export function outsideAddresses(catalogue: Catalogue, fixedNetworks: (list: string) => Ranges[]): Ranges {
  const lines = new Set(leasingInterfaces(catalogue).map(({ name }) => name));
  const inner = catalogue
    .enabled((type) => kindOf(type) === "interface" || kindOf(type) === "client-pool" || roleOf(type) === "route")
    .filter(({ object, name }) => !lines.has(textOf(object, "Interface") ?? name))
    .flatMap(({ object }) =>
      propertiesWhere(object.type, ({ bearing, target }) => bearing === "routing" && target === "address")
        .flatMap((property) => textOf(object, property) ?? [])
        .flatMap(fixedNetworks),
    );
  return subtract(ALL_IPV4, unite([MULTICAST, ...inner.filter((each) => sizeOf(each) <= WIDEST_INNER_NETWORK)]));
}
