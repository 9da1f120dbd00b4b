import {
  address,
  documented,
  flag,
  iface,
  keyword,
  number,
  off,
  on,
  oneOf,
  type Properties,
  secret,
  someAddress,
  someInterface,
  type TypeDefinition,
  type Types,
  text,
  to,
  undocumented,
  unread,
  type ValueDefinition,
} from "../definition.ts";

export const ownAddress: ValueDefinition = { ...address, isOwnAddress: true };
export const carrier: ValueDefinition = { ...iface, isCarrier: true };
const leased: ValueDefinition = { ...address, isLeased: true };

/** What every interface has. */
export const anInterface = (role: "port" | "tunnel", metric: string, properties: Properties): TypeDefinition => ({
  kind: "interface",
  category: "Interface",
  role,
  // The rest of a tunnel's properties say how it is set up.
  ...(role === "tunnel" && { unlisted: "none" }),
  properties: {
    ...undocumented("routing", {
      Metric: number(metric),
      AutoInterfaceNetworkRoute: on,
      MemberOfRoutingTable: keyword("All Specific"),
      RoutingTable: to("routing-table", "main"),
    }),
    ...undocumented("matching", { Zone: unread }),
    ...undocumented("none", { MTU: number(role === "port" ? "1500" : undefined), SNMPIndex: number() }),
    ...properties,
  },
});

const aPort = (properties: Properties): TypeDefinition => ({
  ...anInterface("port", "100", {
    ...undocumented("routing", {
      IP: { ...ownAddress, isLeased: true },
      "PrivateIP IPv6IP": ownAddress,
      "Network DefaultGateway": leased,
      "IPv6Network IPv6DefaultGateway": address,
      "DHCPEnabled AutoSwitchRoute EnableIPv6": off,
      AutoDefaultGatewayRoute: on,
    }),
    ...undocumented("none", {
      "DHCPDNS1 DHCPDNS2": leased,
      Broadcast: address,
      NOCHB: off,
      "Broadcast* DHCP* MAC* Prio* LinkSpeed Duplex ReceiveMulticastTraffic": unread,
    }),
    ...properties,
  }),
  lease: "DHCPEnabled",
});

const route: TypeDefinition = {
  role: "route",
  naming: "indexed",
  parents: ["RoutingTable"],
  properties: {
    ...documented("routing", { Interface: iface, Network: someAddress, "Gateway LocalIP": address }),
    ...undocumented("routing", { Metric: number("100"), RouteMonitor: off }),
    ...undocumented("none", {
      "ProxyARPInterfaces ProxyNDInterfaces": iface,
      "ProxyARP* ProxyND* Monitor* Reachability* MTU BroadcastFwd": unread,
    }),
  },
};

const ospfPart = (parent: string, properties: Properties): TypeDefinition => ({
  role: "setup",
  parents: [parent],
  properties,
});

export const NETWORK: Types = {
  DefaultInterface: { kind: "interface", category: "Interface", isFixed: true },
  EthernetDevice: { role: "setup", isFixed: true, isPerNode: true },
  Ethernet: {
    ...aPort(undocumented("none", { "EthernetDevice EthernetDevice.0 EthernetDevice.1": text })),
    isFixed: true,
  },
  COMPortDevice: { role: "setup", isFixed: true },
  VLAN: aPort(undocumented("routing", { "BaseInterface Ethernet": carrier, VLANID: number("", 4095) })),
  LinkAggregation: aPort({
    ...undocumented("routing", { Members: carrier }),
    ...undocumented("none", { "LACP* Mode Distribution*": unread }),
  }),
  LoopbackInterface: aPort(documented("routing", { LoopTo: iface })),
  PPPoETunnel: {
    ...anInterface("tunnel", "90", {
      // The provider gives the interface its own address, and nothing else that bears on routes.
      ...undocumented("routing", {
        EthernetInterface: carrier,
        IP: { ...ownAddress, isLeased: true },
        Network: someAddress,
      }),
      ...undocumented("none", { "DNS1 DNS2": leased, "Username ServiceName": text, Password: secret }),
    }),
    lease: true,
  },
  InterfaceGroup: {
    kind: "interface",
    category: "Interface",
    role: "group",
    properties: { ...documented("matching", { Members: iface }), ...undocumented("none", { Equivalent: off }) },
  },

  RoutingTable: {
    kind: "routing-table",
    properties: {
      ...documented("routing", { Ordering: oneOf("Default First Only", "Only") }),
      ...undocumented("routing", { RemoveInterfaceIPRoutes: off }),
    },
  },
  Route: route,
  Route6: route,
  SwitchRoute: route,
  MonitoredHost: {
    role: "setup",
    naming: "indexed",
    parents: ["Route", "Route6"],
    properties: undocumented("none", { IPAddress: address }),
  },
  RouteBalancingInstance: {
    properties: undocumented("routing", { RoutingTable: to("routing-table"), Algorithm: unread }),
  },
  DynamicRoutingRule: {
    role: "route-learner",
    naming: "indexed",
    properties: undocumented("routing", { "DestinationNetworkIn DestinationNetworkExactly": address }),
  },
  DynamicRoutingRuleAddRoute: {
    role: "route-learner",
    naming: "indexed",
    parents: ["DynamicRoutingRule"],
    properties: undocumented("routing", { Destination: to("routing-table") }),
  },
  DynamicRoutingRuleExportOSPF: { role: "setup", naming: "indexed", parents: ["DynamicRoutingRule"] },
  BGPProcess: { role: "route-learner" },
  OSPFProcess: {
    server: { protocols: "89" },
    unlisted: "none",
    properties: undocumented("none", { RouterID: address, AuthPassphrase: secret }),
  },
  OSPFArea: ospfPart("OSPFProcess", undocumented("none", { AreaID: text })),
  OSPFInterface: ospfPart("OSPFArea", undocumented("none", { Network: address, HelloInterval: number() })),

  DHCPServer: {
    server: { udp: "67", on: "Interface" },
    unlisted: "none",
    properties: {
      ...undocumented("matching", { Interface: someInterface }),
      ...undocumented("none", {
        "IPAddressPool DefaultGateway DNS1 DNS2 NBNS1 NBNS2": address,
        "Netmask Domain LeaseTime": unread,
      }),
    },
  },
  DHCPv6Server: {
    server: { udp: "547", on: "Interface" },
    unlisted: "none",
    properties: undocumented("matching", { Interface: someInterface }),
  },
  DHCPRelay: {
    server: { udp: "67" },
    unlisted: "none",
    properties: undocumented("none", {
      SourceInterface: someInterface,
      "TargetDHCPServer TargetDHCPServer2": address,
      IPOfferFilter: someAddress,
    }),
  },
  IPSettings: { naming: "singleton", category: "Settings", properties: undocumented("routing", { EnableIPv6: flag }) },
};
