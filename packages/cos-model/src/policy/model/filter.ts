import { ALL_ADDRESSES, PRIVATE } from "../../sets/addresses.ts";
import { covers, has, intersect, NOTHING, overlaps, type Ranges, single, subtract } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES } from "../../sets/services.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import { ANY_INTERFACE, CORE, REAL_INTERFACES } from "../space/boxes.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { clientDoubt, roamingInterfaces } from "./clients.ts";
import { conditionDoubt, contentOf, type Doubt, doubtsOf, isSwitchedOff } from "./doubts.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { leaseDoubt, leasingInterfaces } from "./leases.ts";
import type { Match, Resolver } from "./resolver.ts";
import type { ServicePart } from "./service-objects.ts";

/** Packets that go elsewhere than their route says, if the destination is a leased address or a roaming client's. */
export interface Unrouted {
  inInterface: Ranges;
  destination: Ranges;
  doubt: Doubt;
}

export interface Filter {
  inInterface: Match;
  outInterface: Match;
  source: Match;
  destination: Match;
  service: Match<ServicePart[]>;
  /** What it may match whatever the outgoing interface. */
  unrouted?: readonly Unrouted[];
}

export type Field = Exclude<keyof Filter, "unrouted">;

export const FILTER_PROPERTIES: Record<Field, string> = {
  inInterface: "SourceInterface",
  source: "SourceNetwork",
  outInterface: "DestinationInterface",
  destination: "DestinationNetwork",
  service: "Service",
};

export function exactly<Value>(value: Value): Match<Value> {
  return { sure: value, maybe: value, doubts: [] };
}

export const EVERY_PACKET: Filter = {
  inInterface: exactly(ANY_INTERFACE),
  outInterface: exactly(ANY_INTERFACE),
  source: exactly(ALL_ADDRESSES),
  destination: exactly(ALL_ADDRESSES),
  service: exactly([{ services: ALL_SERVICES, sourcePorts: ALL_PORTS }]),
};

/** Turns the five fields of a rule into sets. */
export class Filters {
  readonly #catalogue: Catalogue;
  readonly #resolver: Resolver;
  readonly #leases: { line: Ranges; doubt: Doubt }[];
  readonly #roaming: { exit: number; doubt: Doubt }[];

  constructor(catalogue: Catalogue, resolver: Resolver, numbers: InterfaceNumbers) {
    this.#catalogue = catalogue;
    this.#resolver = resolver;
    this.#leases = leasingInterfaces(catalogue).map((line) => ({
      line: single(numbers.of(line.name)),
      doubt: leaseDoubt(line),
    }));
    this.#roaming = roamingInterfaces(catalogue, resolver).map((vpn) => ({
      exit: numbers.of(vpn.name),
      doubt: clientDoubt(vpn),
    }));
  }

  of(entry: Entry): Filter {
    const resolver = this.#resolver;
    const text = (field: Field): string => textOf(entry.object, FILTER_PROPERTIES[field]) ?? "";
    return this.withUnrouted({
      inInterface: resolver.interfaces(text("inInterface")),
      outInterface: resolver.interfaces(text("outInterface")),
      source: this.#inCountries(resolver.addresses(text("source")), entry, "source"),
      destination: this.#inCountries(resolver.addresses(text("destination")), entry, "destination"),
      service: resolver.services(text("service")),
    });
  }

  /**
   * No route is known for a leased address. What arrives on the leased line may be for it, and so may anything that
   * a rule names it for. Other packets that leave the site are taken to be for someone else.
   */
  withUnrouted(filter: Filter): Filter {
    const { inInterface, outInterface, destination } = filter;
    if (this.#leases.length + this.#roaming.length === 0 || covers(outInterface.sure, ANY_INTERFACE)) return filter;
    const named = destination.doubts.find(({ kind }) => kind === "dynamic-address");
    const leases = named ? [{ line: ANY_INTERFACE, doubt: named }] : this.#leases;
    const clients = this.#roaming.filter(({ exit }) => has(outInterface.maybe, exit));
    const outside = intersect(destination.maybe, this.#resolver.outside);
    const unrouted = [
      ...(has(outInterface.maybe, CORE) ? leases : []),
      ...clients.map(({ doubt }) => ({ line: ANY_INTERFACE, doubt })),
    ]
      .map(({ line, doubt }) => ({ inInterface: intersect(inInterface.maybe, line), destination: outside, doubt }))
      .filter((each) => outside.length > 0 && overlaps(each.inInterface, REAL_INTERFACES));
    return unrouted.length > 0 ? { ...filter, unrouted } : filter;
  }

  /** A private address is in no country. It matches only if the filter says so. */
  #inCountries(addresses: Match, rule: Entry, side: "source" | "destination"): Match {
    const property = side === "source" ? "SourceGeoFilter" : "DestinationGeoFilter";
    const name = textOf(rule.object, property);
    if (name === undefined || isSwitchedOff(name)) return addresses;
    const countries = this.#catalogue.find("countries", name);
    const isRead = countries !== undefined && !countries.off && doubtsOf(countries).length === 0;
    const takesPrivate = isRead && isOn(countries.object, "MatchPrivate");
    const why = conditionDoubt("geography", rule, property, countries ? contentOf(countries.object) : name);
    return {
      sure: takesPrivate ? intersect(addresses.sure, PRIVATE) : NOTHING,
      maybe: isRead && !takesPrivate ? subtract(addresses.maybe, PRIVATE) : addresses.maybe,
      doubts: [{ ...why, unless: `the ${side} is in a country of ${name}` }, ...addresses.doubts],
    };
  }
}
