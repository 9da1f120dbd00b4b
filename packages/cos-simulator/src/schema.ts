export interface Property {
  required?: boolean;
  default?: string;
  secret?: boolean;
  /** Each item of the value must match this or name an object of a type in `refers`. Neither means free text. */
  literal?: RegExp;
  refers?: string[];
}

export interface ObjectType {
  category?: string;
  /** The types that may hold this one. The default is the root alone. */
  parents?: string[];
  /** By default an object has a unique name. Indexed ones go by position, and their names may repeat. */
  naming?: "indexed" | "singleton";
  properties: Record<string, Property>;
}

export const ROOT = "SecurityGateway";

const OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
const IP = `${OCTET}(\\.${OCTET}){3}`;
export const IP_RANGE = new RegExp(`^${IP}(/(3[0-2]|[12]?\\d)|-${IP})?$`);

const text: Property = {};
const secret: Property = { secret: true };
const address: Property = { literal: IP_RANGE, refers: ["IP4Address", "IP4Group"] };
const iface: Property = { literal: /^(any|core)$/, refers: ["Ethernet", "VLAN", "IPsecTunnel"] };
const required = (property: Property): Property => ({ ...property, required: true });
const number = (fallback?: string): Property => ({ literal: /^\d+$/, default: fallback });
const oneOf = (...values: string[]): Property => ({
  literal: new RegExp(`^(${values.join("|")})$`, "i"),
  default: values[0],
});
const flag = oneOf("Yes", "No", "True", "False");

const rule = (action: Property): ObjectType => ({
  parents: ["IPRuleSet", "IPRuleFolder"],
  naming: "indexed",
  properties: {
    Action: action,
    SourceInterface: required(iface),
    SourceNetwork: required(address),
    DestinationInterface: required(iface),
    DestinationNetwork: required(address),
    Service: required({ refers: ["ServiceTCPUDP", "ServiceICMP", "ServiceIPProto"] }),
    LogEnabled: flag,
  },
});

/** Every type also has `Name` and `Comments`. */
export const TYPES: Record<string, ObjectType> = {
  Device: { naming: "singleton", properties: { Name: { required: true, literal: /^[^\s:,]+$/ } } },
  DateTime: { naming: "singleton", properties: { Timezone: text, TimeSyncEnable: flag } },
  RemoteMgmtSettings: {
    category: "Settings",
    naming: "singleton",
    // Fractions let a test scale the clock down.
    properties: { NetconBiDirTimeout: { required: true, literal: /^\d+(\.\d+)?$/ } },
  },
  AddressFolder: { category: "Address", properties: {} },
  IP4Address: { category: "Address", parents: [ROOT, "AddressFolder"], properties: { Address: required(address) } },
  IP4Group: { category: "Address", parents: [ROOT, "AddressFolder"], properties: { Members: required(address) } },
  ServiceTCPUDP: {
    category: "Service",
    properties: {
      DestinationPorts: required({ literal: /^\d+(-\d+)?$/ }),
      Type: oneOf("TCP", "UDP", "TCPUDP"),
      ForwardICMPErrors: { ...flag, default: "No" },
    },
  },
  ServiceICMP: { category: "Service", properties: { MessageTypes: { default: "All" } } },
  ServiceIPProto: { category: "Service", properties: { IPProto: { default: "0-255" } } },
  Ethernet: { category: "Interface", properties: { IP: required(address), Network: address, MTU: number("1500") } },
  VLAN: {
    category: "Interface",
    properties: { Ethernet: required(iface), VLANID: required(number()), IP: address, Network: address },
  },
  PSK: { properties: { Type: oneOf("ASCII", "HEX"), PSKAscii: secret, PSKHex: secret } },
  IPsecTunnel: {
    category: "Interface",
    properties: {
      LocalNetwork: address,
      RemoteNetwork: address,
      RemoteEndpoint: address,
      AuthMethod: oneOf("PSK", "Certificate"),
      PSK: { refers: ["PSK"] },
      AESKeySize: number("256"),
    },
  },
  RoutingTable: { properties: { Ordering: oneOf("Only", "First", "Default") } },
  Route: {
    parents: ["RoutingTable"],
    naming: "indexed",
    properties: { Interface: required(iface), Network: required(address), Gateway: address, Metric: number("100") },
  },
  IPRuleSet: { properties: {} },
  IPRuleFolder: { parents: ["IPRuleSet"], naming: "indexed", properties: {} },
  IPPolicy: rule(oneOf("Allow", "Deny")),
  IPRule: rule({ required: true, literal: /^(Allow|NAT|Drop|Reject)$/i }),
  OSPFProcess: { properties: { RouterID: address, AuthPassphrase: secret } },
  OSPFArea: { parents: ["OSPFProcess"], properties: { AreaID: required({ literal: IP_RANGE }) } },
  OSPFInterface: { parents: ["OSPFArea"], properties: { Network: address, HelloInterval: number("10") } },
  LocalUserDatabase: { properties: { MinPasswordLength: number("8") } },
  User: { parents: ["LocalUserDatabase"], properties: { Password: required(secret), Groups: text } },
  RadiusServer: { properties: { IPAddress: required(address), Port: number("1812"), SharedSecret: secret } },
  RemoteMgmtSSH: {
    category: "RemoteManagement",
    properties: {
      Interface: required(iface),
      Network: required(address),
      Port: number("22"),
      LocalUserDatabase: { refers: ["LocalUserDatabase"], default: "AdminUsers" },
    },
  },
  RemoteMgmtSNMP: {
    category: "RemoteManagement",
    properties: { Interface: required(iface), Network: required(address), SNMPGetCommunity: secret },
  },
};

export function propertiesOf(type: string): Record<string, Property> {
  return { Name: text, ...TYPES[type]?.properties, Comments: text };
}

const REFERRED_TYPES = new Set([
  "AddressFolder",
  ...Object.values(TYPES).flatMap(({ properties }) => Object.values(properties).flatMap(({ refers = [] }) => refers)),
]);

/** Whether a property can name an object of this type, or one inside it. */
export function canBeReferredTo(type: string): boolean {
  return REFERRED_TYPES.has(type);
}

export function typesWithin(parent: string): string[] {
  return Object.keys(TYPES).filter((type) => (TYPES[type]?.parents ?? [ROOT]).includes(parent));
}
