// What a search looks for: the packets of a set that may get through, or those that may not.

import { ALL_ADDRESSES, parseNetwork } from "../../sets/addresses.ts";
import { covers, has, intersect, NOTHING, type Point, type Ranges, single, unite } from "../../sets/ranges.ts";
import { ALL_SERVICES, portOf, protocolOf, servicePoint, WITH_PORTS } from "../../sets/services.ts";
import type { End } from "../expectations.ts";
import { ITSELF } from "../model/built-in.ts";
import type { Delivery } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import { type Mapping, mappedInto } from "../model/rewrites.ts";
import {
  type Box,
  boxCovers,
  DESTINATION,
  EVERYTHING,
  onAnyExit,
  SERVICE,
  subtractBox,
  withAxis,
  within,
} from "../space/boxes.ts";
import { forwardsOf } from "../trace/published.ts";
import type { Outcome } from "../traffic/transitions.ts";
import { addressesOf, placeCalled } from "./names.ts";
import { type Arrivals, boxesOf, type PacketSet } from "./packet-set.ts";

/** Where to look. With a `lease`, the destination is the address that this line has leased. */
export interface Area {
  box: Box;
  lease?: string | undefined;
}

export interface Goal {
  wants: "allowed" | "denied";
  /** Some allowed packets count as denied. */
  mayBeAllowed?: true;
  /** The set itself. */
  direct: Area[];
  /** That, and what a translation may bring into the set. */
  areas: Area[];
  /** Whether the set holds a line's leased address, whatever that is. */
  holdsLease(lease: string): boolean;
  /** The packets of a box that are wanted, if they all have this outcome. */
  partsOf(box: Box, outcome: Outcome, lease: string | undefined): Box[];
}

const leasesOf = ({ destinations }: PacketSet): string[] => [...new Set(destinations.flatMap(({ leases }) => leases))];

function areasOf(model: Model, set: PacketSet, arrivals: Arrivals, to: Ranges, leased: () => Ranges): Area[] {
  return [
    ...boxesOf(model, set, arrivals, to).map((box) => ({ box })),
    ...leasesOf(set).flatMap((lease) => boxesOf(model, set, arrivals, leased()).map((box) => ({ box, lease }))),
  ];
}

function partsIn(areas: readonly Area[], box: Box, lease: string | undefined): Box[] {
  return within(
    box,
    areas.flatMap((area) => (area.lease === lease ? [area.box] : [])),
  );
}

/** The services that a new port takes into the set. */
function servicesInto(wanted: Ranges, port: Delivery["port"], box: Box): Ranges {
  const first = box[SERVICE][0] as Point;
  if (!port) return wanted;
  if (port.isTransposed) return wanted.map((edge) => Number(edge) - port.number + portOf(first));
  return has(wanted, servicePoint(protocolOf(first), port.number)) ? ALL_SERVICES : NOTHING;
}

/** With `translated`, a packet also counts if it ends up in the set. `loosely` then also takes the port as it was sent. */
export function allowedIn(model: Model, set: PacketSet, arrivals: Arrivals, translated?: "exactly" | "loosely"): Goal {
  // To reach the firewall's address on an interface is to reach that interface.
  const to = unite([addressesOf(set.destinations), ...set.destinations.map(({ own }) => own?.addresses ?? NOTHING)]);
  const direct = areasOf(model, set, arrivals, to, () => model.resolver.outside);
  const holdsLease = (lease: string): boolean =>
    set.destinations.some(
      ({ kind, own, leases }) => kind === "any" || own?.lines.includes(lease) || leases.includes(lease),
    );
  const hosts = unite(set.destinations.map((place) => place.hosts));
  const mayBeLeased = addressesOf(set.destinations.filter(({ kind }) => kind !== "internet" && kind !== "interface"));
  const forwards = translated ? forwardsOf(model) : [];
  const anywhere = forwards.length > 0 ? boxesOf(model, set, arrivals, ALL_ADDRESSES) : [];
  const sentTo = (mapping: Mapping): Ranges => mappedInto(mapping, { sure: to, maybe: to }).maybe;
  const forwarded = forwards.flatMap(({ rule, rewrite }) => {
    const wanted = anywhere.map((box) =>
      withAxis(withAxis(box, DESTINATION, sentTo(rewrite.to)), SERVICE, rewrite.port ? ALL_SERVICES : box[SERVICE]),
    );
    return rule.maybe.flatMap((box) => within(onAnyExit(box), wanted));
  });
  const isNew = (box: Box): boolean =>
    !direct.some((area) => !area.lease && boxCovers(area.box, box) && covers(mayBeLeased, box[DESTINATION]));

  const partsOf: Goal["partsOf"] = (box, { delivery, rule }, lease) => {
    if (!delivery) return [];
    // Its VPN, DHCP and routing servers answer on each of its addresses, and are no way into a network.
    const isServer = rule?.builtIn !== undefined && rule.builtIn !== "management" && rule.entry !== ITSELF;
    const counted = intersect(isServer ? hosts : to, lease === undefined || holdsLease(lease) ? to : mayBeLeased);
    const parts = partsIn(direct, withAxis(box, DESTINATION, intersect(box[DESTINATION], counted)), undefined);
    if (lease !== undefined) parts.push(...partsIn(direct, box, lease));
    const { destination, port } = delivery;
    if (!destination) return parts;
    const arriving = anywhere.map((each) => {
      const services = unite([
        servicesInto(each[SERVICE], port, box),
        translated === "loosely" ? each[SERVICE] : NOTHING,
      ]);
      return withAxis(withAxis(each, DESTINATION, sentTo(destination.to)), SERVICE, services);
    });
    return [...parts, ...within(box, arriving)];
  };
  return {
    wants: "allowed",
    direct,
    areas: [...direct, ...forwarded.filter(isNew).map((box) => ({ box }))],
    partsOf,
    holdsLease,
  };
}

/** It is kept for tests of equipment, so no rule is likely to name it. */
export const SOME_LEASE = parseNetwork("198.19.254.254") as Ranges;

/** With `endsAt`, a packet that ends up elsewhere counts too. */
export function deniedIn(model: Model, set: PacketSet, endsAt?: End): Goal {
  const areas = areasOf(model, set, "routed", addressesOf(set.destinations), () => SOME_LEASE);
  const partsOf: Goal["partsOf"] = (box, { delivery }, lease) => {
    const parts = partsIn(areas, box, lease);
    if (!delivery || !endsAt) return delivery ? [] : parts;
    const address = placeCalled(model, endsAt.address).addresses;
    const services =
      endsAt.port === undefined
        ? undefined
        : unite(WITH_PORTS.map(([start]) => single(Number(start) + Number(endsAt.port))));
    const arriving = withAxis(
      withAxis(EVERYTHING, DESTINATION, mappedInto(delivery.destination?.to, { sure: address, maybe: address }).sure),
      SERVICE,
      services ? servicesInto(services, delivery.port, box) : ALL_SERVICES,
    );
    return parts.flatMap((part) => subtractBox(part, arriving));
  };
  return {
    wants: "denied",
    direct: areas,
    areas,
    partsOf,
    holdsLease: (lease) => leasesOf(set).includes(lease),
    ...(endsAt && { mayBeAllowed: true }),
  };
}
