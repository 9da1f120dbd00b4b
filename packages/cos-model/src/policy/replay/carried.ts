// A tunnel's traffic is logged on the tunnel, and yet depends on the line that carries it.

import { typeOf } from "../../schema/schema.ts";
import { ALL_IPV4, holdsWholeFamily } from "../../sets/addresses.ts";
import { has, intersect, overlaps, sizeOf } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import type { Model } from "../model/model.ts";
import { interfacesOf } from "../model/route-sources.ts";
import { SOURCE } from "../space/boxes.ts";
import type { Shift } from "../traffic/shifts.ts";

/** The tunnels whose line is among `relinked`, or whose peers' own packets are among `closed`. */
export function tunnelsCutOff(
  { catalogue, resolver, routing, numbers }: Model,
  relinked: ReadonlySet<string>,
  closed: readonly Shift[],
): string[] {
  const ofServers = closed.filter(({ outcomes: [{ rule }] }) => rule?.builtIn === "vpn");
  if (relinked.size + ofServers.length === 0) return [];
  return interfacesOf(catalogue).flatMap((entry) => {
    const { object, name, off } = entry;
    const { server } = typeOf(object.type);
    if (!server || off) return [];
    const endpoints = resolver.addresses(textOf(object, "RemoteEndpoint") ?? "").sure;
    const isForAnyone = endpoints.length === 0 || holdsWholeFamily(endpoints);
    const outer = server.on && resolver.interfaces(textOf(object, server.on) ?? "").sure;
    const lines = outer
      ? [...routing.interfaces].filter((each) => has(outer, each))
      : routing.main.stretches.flatMap(({ addresses, exits, route }) =>
          route && (isForAnyone ? holdsWholeFamily(route.network) : overlaps(addresses, endpoints)) ? exits : [],
        );
    // One rule stands for all the tunnels that take IKE.
    const isClosed = ofServers.some(({ box, outcomes: [{ rule }] }) => {
      const isItsServer = server.on ? rule?.entry === entry : rule && typeOf(rule.entry.object.type).server === server;
      // Blocking some addresses does not take down a VPN that is open to anyone.
      const isOfPeers = isForAnyone
        ? 2 * sizeOf(intersect(box[SOURCE], ALL_IPV4)) > sizeOf(ALL_IPV4)
        : overlaps(box[SOURCE], endpoints);
      return isItsServer && isOfPeers;
    });
    return isClosed || lines.some((line) => relinked.has(numbers.names[line] as string)) ? name : [];
  });
}
