import { roleOf, typeOf } from "../../schema/schema.ts";
import { holdsWholeFamily, PUBLIC } from "../../sets/addresses.ts";
import { type Ranges, subtract, unite } from "../../sets/ranges.ts";
import { CORE } from "../space/boxes.ts";
import type { Network } from "./network.ts";

export function isVpn({ catalogue, numbers }: Network, exit: number): boolean {
  const type = catalogue.find("interface", numbers.names[exit] ?? "")?.object.type ?? "";
  return roleOf(type) === "tunnel" && typeOf(type).server?.beforeRules !== undefined;
}

/** The interfaces with a default route in some table that are no VPN, backup lines too. */
export function internetLines(network: Network): number[] {
  return [...network.routing.defaultExits].filter((exit) => exit > CORE && !isVpn(network, exit));
}

/** The addresses for which some table has a narrower route than a default one, to an interface that passes the test. */
export function routedAddresses(
  { routing }: Network,
  isAmong: (exit: number) => boolean = (): boolean => true,
): Ranges {
  return unite(
    routing.tables.flatMap(({ stretches }) =>
      stretches.flatMap(({ addresses, route }) =>
        route && !holdsWholeFamily(route.network) && isAmong(route.exit) ? [addresses] : [],
      ),
    ),
  );
}

/** Every public unicast address that is neither ours nor behind a tunnel. */
export function internetOf(network: Network, lines: ReadonlySet<number>): Ranges {
  return subtract(
    PUBLIC,
    routedAddresses(network, (exit) => !lines.has(exit)),
  );
}
