import { propertiesWhere, roleOf } from "../../schema/schema.ts";
import { formatNetworks, holdsWholeFamily } from "../../sets/addresses.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import { internetLines } from "../model/internet.ts";
import { takesLease } from "../model/leases.ts";
import { isDown } from "../model/links.ts";
import type { Model } from "../model/model.ts";
import { interfacesOf } from "../model/route-sources.ts";
import type { ListedInterface } from "./types.ts";

export function listInterfaces(model: Model): ListedInterface[] {
  const { catalogue, resolver, routing, numbers } = model;
  const lines = internetLines(model);
  const routes = new Set(routing.tables.flatMap(({ stretches }) => stretches.flatMap(({ route }) => route ?? [])));
  const narrow = Map.groupBy(
    [...routes].filter(({ network }) => !holdsWholeFamily(network)),
    ({ exit }) => exit,
  );
  const addressesIn = (list: string): string[] => formatNetworks(resolver.addresses(list).sure);
  return interfacesOf(catalogue)
    .filter((entry) => !isDown(entry, catalogue))
    .map((entry) => {
      const { object, name } = entry;
      const number = numbers.find(name);
      const named = (test: Parameters<typeof propertiesWhere>[1]): string[] =>
        propertiesWhere(object.type, test).flatMap((property) => itemsOf(object, property));
      const peer = textOf(object, "RemoteEndpoint");
      const peers = peer ? resolver.addresses(peer).sure : [];
      return {
        name,
        type: object.type,
        kind: lines.includes(number) ? "line" : roleOf(object.type) === "tunnel" ? "tunnel" : "port",
        addresses: named(({ isOwnAddress }) => isOwnAddress).flatMap(addressesIn),
        isLeased: takesLease(entry),
        networks: [...new Set(narrow.get(number)?.flatMap(({ network }) => formatNetworks(network)))],
        hasDefaultRoute: routing.defaultExits.has(number),
        over: named(({ isCarrier }) => isCarrier),
        ...(peer && { peer: holdsWholeFamily(peers) ? "any address" : formatNetworks(peers).join() || peer }),
        comment: textOf(object, "Comments") ?? "",
      };
    });
}
