import { familyOf } from "../ip.ts";
import type { Property } from "../property.ts";

export type Properties = Record<string, Property>;

export interface ObjectType {
  category?: string;
  /** The types that may hold this one. The default is the root alone. */
  parents?: string[];
  /** By default an object has a unique name. Indexed ones go by position, and their names may repeat. */
  naming?: "indexed" | "singleton";
  /** A singleton that backups and scripts leave out until it has a value. */
  savedOnceSet?: boolean;
  properties: Properties;
  /** More properties, which get no column in a list of objects. */
  details?: Properties;
}

export const ROOT = "SecurityGateway";

const IP4_TYPES = ["IP4Address", "IP4Group"];
const IP6_TYPES = ["IP6Address", "IP6Group"];
export const FQDN_TYPES = ["FQDNAddress", "FQDNGroup"];
export const ADDRESS_TYPES = [...IP4_TYPES, ...IP6_TYPES, ...FQDN_TYPES];
export const SERVICE_TYPES = ["ServiceTCPUDP", "ServiceICMP", "ServiceICMPv6", "ServiceIPProto", "ServiceGroup"];
export const PORT_TYPES = ["Ethernet", "VLAN"];
export const IPSEC_TYPES = ["IPsecTunnel", "RoamingVPN"];
export const SSL_VPN_TYPES = ["SSLVPNInterface", "OneConnectInterface"];
export const INTERFACE_TYPES = [...PORT_TYPES, "PPPoETunnel", ...IPSEC_TYPES, ...SSL_VPN_TYPES];

const addressOf = (refers: string[], ...families: number[]): Property => ({
  literal: { test: (item) => families.includes(familyOf(item)) },
  refers,
  list: true,
});
export const ip4 = addressOf(IP4_TYPES, 4);
export const ip6 = addressOf(IP6_TYPES, 6);
export const address = addressOf(ADDRESS_TYPES, 4, 6);
export const iface: Property = { literal: /^(any|core)$/, refers: [...INTERFACE_TYPES, "InterfaceGroup"], list: true };
export const service: Property = { refers: SERVICE_TYPES, list: true };
export const names: Property = { list: true };
export const action = (...choices: string[]): Property => ({ required: true, choices });
export const each = (keys: string, property: Property): Properties =>
  Object.fromEntries(keys.split(" ").map((key) => [key, property]));
