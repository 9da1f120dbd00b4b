import type { ConfigObject } from "./tree.ts";

/** What a property can name. Objects of different kinds may share a name. */
export type Kind =
  | "address"
  | "service"
  | "interface"
  | "psk"
  | "schedule"
  | "rule-set"
  | "routing-table"
  | "user-database"
  | "certificate"
  | "ike-proposal"
  | "ipsec-proposal"
  | "nat-pool";

/** `named` has a unique name. `indexed` goes by position, and its name may repeat. There is one of a `singleton`. */
export type Naming = "named" | "indexed" | "singleton";

export interface TypeDefinition {
  naming?: Naming;
  /** The kind of reference that can name it. */
  kind?: Kind;
  /** The properties that name other objects. */
  refers?: Record<string, Kind>;
  /** Its other known properties, beside `Name` and `Comments`, each with its default or "". */
  plain?: Record<string, string>;
  secrets?: string[];
}

const each = <Value>(value: Value, names: string): Record<string, Value> =>
  Object.fromEntries(names.split(" ").map((name) => [name, value]));

const FILTER: Record<string, Kind> = {
  ...each<Kind>("interface", "SourceInterface DestinationInterface"),
  ...each<Kind>("address", "SourceNetwork DestinationNetwork"),
  Service: "service",
  Schedule: "schedule",
};
const LOGGING = { LogEnabled: "True", LogSeverity: "Default" };
const rule = (plain: Record<string, string> = {}, refers: Record<string, Kind> = {}): TypeDefinition => ({
  naming: "indexed",
  refers: { ...FILTER, ...refers },
  plain: { ...LOGGING, ...plain },
});
const address: TypeDefinition = { kind: "address", refers: { Address: "address" }, plain: { UserAuthGroups: "" } };
const addressPair: TypeDefinition = { kind: "address", refers: each<Kind>("address", "Address.0 Address.1") };
const group = (kind: Kind): TypeDefinition => ({ kind, refers: { Members: kind } });
const iface = (refers: Record<string, Kind> = {}, plain: Record<string, string> = {}): TypeDefinition => ({
  kind: "interface",
  refers: {
    ...each<Kind>("address", "IP Network DefaultGateway PrivateIP IPv6IP IPv6Network IPv6DefaultGateway"),
    ...refers,
  },
  plain: { MTU: "1500", ...plain },
});
const management = (plain: Record<string, string>, refers: Record<string, Kind> = {}): TypeDefinition => ({
  refers: { Interface: "interface", Network: "address", LocalUserDatabase: "user-database", ...refers },
  plain: { AccessLevel: "", ...plain },
});
const route: TypeDefinition = {
  naming: "indexed",
  refers: {
    ...each<Kind>("interface", "Interface ProxyARPInterfaces"),
    ...each<Kind>("address", "Network Gateway LocalIP"),
  },
  plain: { Metric: "100", RouteMonitor: "False" },
};
const icmp: TypeDefinition = { kind: "service", plain: { MessageTypes: "All" } };
const PROPOSAL = each(
  "",
  "NULLEnabled DESEnabled DES3Enabled AESEnabled AESGCMEnabled BlowfishEnabled TwofishEnabled CAST128Enabled AESMinKeySize AESKeySize AESMaxKeySize MD5Enabled SHA1Enabled SHA256Enabled SHA384Enabled SHA512Enabled XCBCEnabled",
);

/** What public material tells of cOS Core's types. Any other type or property is kept, and treated as unknown. */
export const TYPES: Record<string, TypeDefinition> = {
  Device: { naming: "singleton" },
  DateTime: { naming: "singleton" },
  HighAvailability: { naming: "singleton", refers: { SyncIface: "interface" } },
  RemoteMgmtSettings: { naming: "singleton", plain: { NetconBiDirTimeout: "30" } },

  AddressFolder: {},
  IP4Address: address,
  IP6Address: address,
  IP4HAAddress: addressPair,
  IP6HAAddress: addressPair,
  IP4Group: group("address"),
  IP6Group: group("address"),
  FQDNGroup: group("address"),
  FQDNAddress: { kind: "address", plain: { Address: "" } },

  ServiceTCPUDP: {
    kind: "service",
    plain: {
      Type: "TCP",
      DestinationPorts: "",
      SourcePorts: "0-65535",
      ForwardICMPErrors: "False",
      ALG: "",
      Protocol: "",
    },
  },
  ServiceICMP: icmp,
  ServiceICMPv6: icmp,
  ServiceIPProto: { kind: "service", plain: { IPProto: "0-255" } },
  ServiceGroup: group("service"),

  DefaultInterface: { kind: "interface" },
  Ethernet: iface(
    {},
    { DHCPEnabled: "False", AutoSwitchRoute: "False", ...each("", "EthernetDevice EthernetDevice.0 EthernetDevice.1") },
  ),
  VLAN: iface(each<Kind>("interface", "BaseInterface Ethernet"), { VLANID: "" }),
  LinkAggregation: iface({ Members: "interface" }),
  LoopbackInterface: iface(),
  InterfaceGroup: group("interface"),
  IPsecTunnel: {
    kind: "interface",
    refers: {
      ...each<Kind>("address", "LocalNetwork RemoteNetwork LocalEndpoint RemoteEndpoint"),
      ...each<Kind>("certificate", "GatewayCertificate RootCertificates"),
      PSK: "psk",
      IKEAlgorithms: "ike-proposal",
      IPsecAlgorithms: "ipsec-proposal",
      ProxyARPInterfaces: "interface",
    },
    plain: each(
      "",
      "AuthMethod IKEVersion DHGroup PFSDHGroup IKELifeTimeSeconds IPsecLifeTimeSeconds AutoInterfaceNetworkRoute",
    ),
  },
  IKEAlgorithms: { kind: "ike-proposal", plain: PROPOSAL },
  IPsecAlgorithms: { kind: "ipsec-proposal", plain: PROPOSAL },
  PSK: { kind: "psk", plain: { Type: "" }, secrets: ["PSKAscii", "PSKHex"] },
  Certificate: { kind: "certificate", plain: { CertificateData: "" }, secrets: ["PrivateKey"] },
  SSHHostKey: { secrets: ["Key"] },

  RoutingTable: { kind: "routing-table", plain: { Ordering: "Only" } },
  Route: route,
  Route6: route,
  RoutingRule: rule({}, each<Kind>("routing-table", "ForwardRoutingTable ReturnRoutingTable")),
  Access: {
    naming: "indexed",
    refers: { Interface: "interface", Network: "address" },
    plain: { Action: "Drop", ...LOGGING },
  },

  IPRuleSet: { kind: "rule-set" },
  IPRuleFolder: { naming: "indexed" },
  IPRule: rule(
    {
      Action: "",
      NATAction: "UseInterfaceAddress",
      SATTranslate: "DestinationIP",
      SATTranslateToPort: "",
      SATAllToOne: "False",
    },
    { ...each<Kind>("address", "NATSenderAddress SATTranslateToIP"), NATPool: "nat-pool", RuleSet: "rule-set" },
  ),
  IPPolicy: rule(
    {
      Action: "Allow",
      Reject: "False",
      NATSourceAddressAction: "OutgoingInterfaceIP",
      DestAddressTranslation: "None",
      // The default of the first differs between versions 14 and 15.
      ...each("", "SourceAddressTranslation SourcePortAction DestAddressAction DestPortAction"),
    },
    { ...each<Kind>("address", "SourceNewIP SourceBaseIP DestNewIP DestBaseIP"), SourceNATPool: "nat-pool" },
  ),
  StatelessPolicy: rule({ Action: "Allow", Reject: "False" }),
  SLBPolicy: rule(),
  MulticastPolicy: rule(),
  FallbackPolicy: rule(),
  GotoRule: rule({}, { RuleSet: "rule-set" }),
  ReturnRule: rule(),
  ScheduleProfile: { kind: "schedule" },
  AdvancedScheduleProfile: { kind: "schedule" },
  NATPool: { kind: "nat-pool" },

  LocalUserDatabase: { kind: "user-database" },
  User: { plain: { Groups: "", SSHKeys: "" }, secrets: ["Password"] },
  RemoteMgmtSSH: management({ Port: "22" }),
  RemoteMgmtHTTP: management({ HTTP: "", HTTPS: "" }, { HTTPSCertificate: "certificate" }),
  RemoteMgmtSNMP: { ...management({}), secrets: ["SNMPGetCommunity"] },
  RemoteMgmtNetcon: management({}, { Key: "psk" }),
};

/** The entries of a rule set. They share one order. */
export const RULE_TYPES: ReadonlySet<string> = new Set([
  "IPRuleFolder",
  "IPRule",
  "IPPolicy",
  "StatelessPolicy",
  "SLBPolicy",
  "MulticastPolicy",
  "FallbackPolicy",
  "GotoRule",
  "ReturnRule",
]);

/** Properties of any type that say nothing about traffic. */
export const COMMON_PROPERTIES: ReadonlySet<string> = new Set([
  "Name",
  "Comments",
  "CommentGroup",
  "readOnly",
  "Inherited",
]);

const DEFINITIONS = new Map(Object.entries(TYPES));

export function definitionOf(type: string): TypeDefinition | undefined {
  return DEFINITIONS.get(type);
}

export function namingOf({ type, properties }: Pick<ConfigObject, "type" | "properties">): Naming {
  const definition = definitionOf(type);
  if (definition) return definition.naming ?? "named";
  if (type.endsWith("Settings")) return "singleton";
  return "Name" in properties && !/(?:Rule|Policy|Route6?)$/.test(type) ? "named" : "indexed";
}

/** A property's text, or its known default. Undefined for a secret. */
export function textOf({ type, properties }: ConfigObject, property: string): string | undefined {
  const value = properties[property];
  return typeof value === "string"
    ? value
    : (value === undefined && definitionOf(type)?.plain?.[property]) || undefined;
}

/** The items of a list property. */
export function itemsOf(object: ConfigObject, property: string): string[] {
  return textOf(object, property)?.split(",") ?? [];
}

const CATEGORIES: Partial<Record<Kind, string>> = { address: "Address", service: "Service", interface: "Interface" };

/** The optional word before a type. It is empty for a rule, which has none, and undefined where it is not known. */
export function categoryOf(type: string): string | undefined {
  const kind = definitionOf(type)?.kind;
  return RULE_TYPES.has(type) ? "" : kind && CATEGORIES[kind];
}

/** False where `cc` surely cannot enter an object of this type. */
export function mayHoldObjects(type: string): boolean {
  const kind = definitionOf(type)?.kind ?? "";
  return type === "IPRuleFolder" || !(RULE_TYPES.has(type) || ["address", "service", "psk"].includes(kind));
}

export function isKnownProperty(type: string, property: string): boolean {
  const { refers = {}, plain = {}, secrets = [] } = definitionOf(type) ?? {};
  return COMMON_PROPERTIES.has(property) || property in refers || property in plain || secrets.includes(property);
}
