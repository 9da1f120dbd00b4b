import { propertiesOf, roleOf } from "../../schema/schema.ts";
import { holdsWholeFamily } from "../../sets/addresses.ts";
import { isOn, textOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { type Doubt, doubt } from "./doubts.ts";
import type { Piece, Resolver } from "./resolver.ts";

export const POOLS = ["IPPool", "IPAddressPool", "IPPoolAddress"];

/** The addresses that a VPN gives its clients, as lists of references. Each client gets a route while it is connected. */
export function poolsOf({ object }: Entry, catalogue: Catalogue): string[] {
  const configMode = catalogue.find("client-pool", textOf(object, "IKEConfigModePool") ?? "")?.object;
  const pools = [object, ...(configMode ? [configMode] : [])].flatMap((holder) =>
    POOLS.flatMap((property) => textOf(holder, property) ?? []),
  );
  const hasClients = isOn(object, "AddRouteToRemoteNet") || POOLS.some((pool) => propertiesOf(object.type).has(pool));
  if (pools.length > 0 || !hasClients) return pools;
  return [textOf(object, "RemoteNetwork") ?? "all-nets"];
}

/** The VPNs whose clients keep addresses of their own, which may be any outside the site's networks. */
export function roamingInterfaces(catalogue: Catalogue, resolver: Resolver): Entry[] {
  return catalogue
    .enabled((type) => roleOf(type) === "tunnel")
    .filter((entry) => poolsOf(entry, catalogue).some((pool) => resolver.networks(pool).some(isAnyAddress)));
}

export function isAnyAddress({ value, doubt }: Piece): boolean {
  return !doubt && holdsWholeFamily(value);
}

export function clientDoubt({ name }: Entry): Doubt {
  return {
    ...doubt("dynamic-route", `the clients that are connected to ${name}`),
    unless: `the address is that of a client of ${name}`,
  };
}
