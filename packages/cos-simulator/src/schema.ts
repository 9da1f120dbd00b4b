import { familyOf } from "./ip.ts";
import { named, no, number, numbers, oneOf, type Property, required, saved, secret, text, yes } from "./property.ts";

type Properties = Record<string, Property>;

interface ObjectType {
  category?: string;
  /** The types that may hold this one. The default is the root alone. */
  parents?: string[];
  /** By default an object has a unique name. Indexed ones go by position, and their names may repeat. */
  naming?: "indexed" | "singleton";
  properties: Properties;
  /** More properties, which get no column in a list of objects. */
  details?: Properties;
}

export const ROOT = "SecurityGateway";

const IP4_TYPES = ["IP4Address", "IP4Group"];
const IP6_TYPES = ["IP6Address", "IP6Group"];
const FQDN_TYPES = ["FQDNAddress", "FQDNGroup"];
export const ADDRESS_TYPES = [...IP4_TYPES, ...IP6_TYPES, ...FQDN_TYPES];
export const SERVICE_TYPES = ["ServiceTCPUDP", "ServiceICMP", "ServiceICMPv6", "ServiceIPProto", "ServiceGroup"];
export const INTERFACE_TYPES = ["Ethernet", "VLAN", "IPsecTunnel"];

const addressOf = (refers: string[], ...families: number[]): Property => ({
  literal: { test: (item) => families.includes(familyOf(item)) },
  refers,
  list: true,
});
const ip4 = addressOf(IP4_TYPES, 4);
const ip6 = addressOf(IP6_TYPES, 6);
const address = addressOf(ADDRESS_TYPES, 4, 6);
const iface: Property = { literal: /^(any|core)$/, refers: [...INTERFACE_TYPES, "InterfaceGroup"], list: true };
const service: Property = { refers: SERVICE_TYPES, list: true };
const names: Property = { list: true };
const date: Property = { literal: /^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$/ };
const action = (...choices: string[]): Property => ({ required: true, choices });
const each = (keys: string, property: Property): Properties =>
  Object.fromEntries(keys.split(" ").map((key) => [key, property]));

const addressType = (properties: Properties): ObjectType => ({
  category: "Address",
  parents: [ROOT, "AddressFolder"],
  properties,
  details: { UserAuthGroups: names },
});

const icmpService: ObjectType = {
  category: "Service",
  properties: { MessageTypes: saved(oneOf("All", "Specific")) },
  details: {
    ...each("EchoRequest EchoReply DestinationUnreachable TimeExceeded", no),
    EchoRequestCodes: numbers("0-255"),
  },
};

const rule = (first: Properties, details: Properties = {}): ObjectType => ({
  parents: ["IPRuleSet", "IPRuleFolder"],
  naming: "indexed",
  properties: {
    ...first,
    SourceInterface: required(iface),
    SourceNetwork: required(address),
    DestinationInterface: required(iface),
    DestinationNetwork: required(address),
    Service: required(service),
    LogEnabled: yes,
  },
  details: { Schedule: named("ScheduleProfile"), ...details },
});

const algorithms: ObjectType = {
  properties: {
    ...each("NULLEnabled DESEnabled DES3Enabled AESEnabled BlowfishEnabled", no),
    ...each("MD5Enabled SHA1Enabled SHA256Enabled SHA384Enabled SHA512Enabled", no),
  },
  details: { AESMinKeySize: number("128"), AESKeySize: number("128"), AESMaxKeySize: number("256") },
};

const autoRoute = (metric: string): Properties => ({ AutoInterfaceNetworkRoute: yes, Metric: number(metric) });
const management: Properties = { Interface: required(iface), Network: required(address) };
const userDatabase = saved({ refers: ["LocalUserDatabase"], default: "AdminUsers" });
const accessLevel = oneOf("Admin", "Audit");

/** Every type also has `Name` and `Comments`. */
export const TYPES: Record<string, ObjectType> = {
  Device: { naming: "singleton", properties: { Name: { required: true, literal: /^[^\s:,]+$/ } } },
  DateTime: { naming: "singleton", properties: { Timezone: text, TimeSyncEnable: saved(yes) } },
  RemoteMgmtSettings: {
    category: "Settings",
    naming: "singleton",
    // Fractions let a test scale the clock down.
    properties: { NetconBiDirTimeout: { required: true, literal: /^\d+(\.\d+)?$/ } },
  },
  HighAvailability: {
    naming: "singleton",
    properties: { Enabled: saved(no), Sync: yes, ClusterID: number("0"), SyncIface: iface },
  },
  AddressFolder: { category: "Address", properties: {} },
  IP4Address: addressType({ Address: required(ip4) }),
  IP4Group: addressType({ Members: required(ip4) }),
  IP6Address: addressType({ Address: required(ip6) }),
  IP6Group: addressType({ Members: required(ip6) }),
  FQDNAddress: addressType({ Address: required({ literal: /^(\*\.)?[\w.-]+$/ }) }),
  FQDNGroup: addressType({ Members: required({ refers: FQDN_TYPES, list: true }) }),
  ServiceTCPUDP: {
    category: "Service",
    properties: { DestinationPorts: required(numbers()), Type: oneOf("TCP", "UDP", "TCPUDP"), ForwardICMPErrors: no },
    details: { SourcePorts: numbers("0-65535") },
  },
  ServiceICMP: icmpService,
  ServiceICMPv6: icmpService,
  ServiceIPProto: { category: "Service", properties: { IPProto: saved(numbers("0-255")) } },
  ServiceGroup: { category: "Service", properties: { Members: required(service) } },
  ScheduleProfile: {
    properties: { ...each("Mon Tue Wed Thu Fri Sat Sun", numbers()), StartDate: date, EndDate: date },
  },
  Ethernet: {
    category: "Interface",
    properties: { IP: required(ip4), Network: ip4, MTU: number("1500") },
    details: autoRoute("100"),
  },
  VLAN: {
    category: "Interface",
    properties: { Ethernet: required(iface), VLANID: required(number()), IP: ip4, Network: ip4 },
    details: autoRoute("100"),
  },
  InterfaceGroup: { category: "Interface", properties: { Members: required(iface) } },
  PSK: { properties: { Type: saved(oneOf("ASCII", "HEX")), PSKAscii: secret, PSKHex: secret } },
  IKEAlgorithms: algorithms,
  IPsecAlgorithms: algorithms,
  IPsecTunnel: {
    category: "Interface",
    properties: {
      LocalNetwork: address,
      RemoteNetwork: address,
      RemoteEndpoint: address,
      AuthMethod: oneOf("PSK", "Certificate"),
      PSK: named("PSK"),
      AESKeySize: number("256"),
    },
    details: {
      LocalEndpoint: address,
      IKEVersion: { choices: ["1", "2"] },
      IKEAlgorithms: named("IKEAlgorithms"),
      IPsecAlgorithms: named("IPsecAlgorithms"),
      DHGroup: numbers(),
      PFSDHGroup: { literal: /^(\d+|None)$/, list: true },
      IKELifeTimeSeconds: number("28800"),
      IPsecLifeTimeSeconds: number("3600"),
      ProxyARPInterfaces: iface,
      ...autoRoute("90"),
    },
  },
  RoutingTable: { properties: { Ordering: saved(oneOf("Only", "First", "Default")) } },
  Route: {
    parents: ["RoutingTable"],
    naming: "indexed",
    properties: {
      Interface: required(iface),
      Network: required(address),
      Gateway: address,
      Metric: saved(number("100")),
    },
    details: { LocalIP: address, ProxyARPInterfaces: iface },
  },
  Access: {
    naming: "indexed",
    properties: { Action: action("Drop", "Accept", "Expect"), Interface: required(iface), Network: required(address) },
  },
  IPRuleSet: { properties: {} },
  IPRuleFolder: { parents: ["IPRuleSet"], naming: "indexed", properties: {} },
  IPPolicy: rule(
    { Action: oneOf("Allow", "Deny") },
    {
      Reject: no,
      SourceAddressTranslation: oneOf("None", "Auto", "NAT", "SAT"),
      NATSourceAddressAction: oneOf("OutgoingInterfaceIP", "SingleIP"),
      SourceAddressAction: oneOf("SingleIP", "Transposed"),
      SourceNewIP: address,
      SourceBaseIP: address,
      DestAddressTranslation: oneOf("None", "SAT"),
      DestAddressAction: { choices: ["SingleIP", "Transposed"] },
      DestNewIP: address,
      DestBaseIP: address,
      DestPortAction: oneOf("None", "SinglePort"),
      DestNewSinglePort: number(),
    },
  ),
  IPRule: rule(
    { Action: action("Allow", "NAT", "FwdFast", "SAT", "Drop", "Reject") },
    {
      NATAction: oneOf("UseInterfaceAddress", "SpecifySenderAddress"),
      NATSenderAddress: address,
      SATTranslate: oneOf("DestinationIP", "SourceIP"),
      SATTranslateToIP: address,
      SATTranslateToPort: number(),
      SATAllToOne: no,
    },
  ),
  GotoRule: rule({ RuleSet: required(named("IPRuleSet")) }),
  ReturnRule: rule({}),
  OSPFProcess: { properties: { RouterID: ip4, AuthPassphrase: secret } },
  OSPFArea: { parents: ["OSPFProcess"], properties: { AreaID: required({ literal: ip4.literal }) } },
  OSPFInterface: { parents: ["OSPFArea"], properties: { Network: ip4, HelloInterval: number("10") } },
  LocalUserDatabase: { properties: { MinPasswordLength: number("8") } },
  User: { parents: ["LocalUserDatabase"], properties: { Password: required(secret), Groups: names } },
  RadiusServer: { properties: { IPAddress: required(address), Port: number("1812"), SharedSecret: secret } },
  RemoteMgmtSSH: {
    category: "RemoteManagement",
    properties: { ...management, Port: number("22"), LocalUserDatabase: userDatabase },
    details: { AccessLevel: accessLevel },
  },
  RemoteMgmtHTTP: {
    category: "RemoteManagement",
    properties: { ...management, HTTP: no, HTTPS: no, LocalUserDatabase: userDatabase },
    details: { AccessLevel: accessLevel },
  },
  RemoteMgmtSNMP: { category: "RemoteManagement", properties: { ...management, SNMPGetCommunity: secret } },
};

const PROPERTIES = new Map<string, Properties>(
  Object.entries(TYPES).map(([type, { properties, details }]) => [
    type,
    { Name: text, ...properties, ...details, Comments: text },
  ]),
);

export function propertiesOf(type: string): Properties {
  return PROPERTIES.get(type) ?? {};
}

const REFERRED_TYPES = new Set([
  "AddressFolder",
  ...[...PROPERTIES.values()].flatMap((properties) => Object.values(properties).flatMap(({ refers = [] }) => refers)),
]);

/** Whether a property can name an object of this type, or one inside it. */
export function canBeReferredTo(type: string): boolean {
  return REFERRED_TYPES.has(type);
}

const CHILD_TYPES = new Map<string, string[]>(
  [ROOT, ...Object.keys(TYPES)].map((parent) => [
    parent,
    Object.keys(TYPES).filter((type) => (TYPES[type]?.parents ?? [ROOT]).includes(parent)),
  ]),
);

export function typesWithin(parent: string): string[] {
  return CHILD_TYPES.get(parent) ?? [];
}

export function defaultsOf(type: string): Record<string, string> {
  const defaults: Record<string, string> = {};
  for (const [name, property] of Object.entries(propertiesOf(type))) {
    if (property.default) defaults[name] = property.default;
  }
  return defaults;
}
