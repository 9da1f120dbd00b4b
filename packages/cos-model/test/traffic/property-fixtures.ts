// For each type an object that matters, and for each property an edit that should.
import { ICMP_MESSAGES, WEEKDAYS } from "../../src/schema/types/objects.ts";
import { filter, inMain, NAT, NETWORK, policy } from "./office.ts";

const PROFILES = {
  AntiVirusPolicy: ["AntiVirus", "AV_Policy"],
  WebProfile: ["WebControl", "Web_Policy"],
  FileControlPolicy: ["FileControl", "FC_Policy"],
  EmailControlProfile: ["EmailControl", "EC_Policy"],
  DNSProfile: ["DNS", "DNS_Policy"],
  VoIPProfile: ["VoIP", "VoIP_Policy"],
  ApplicationRuleSet: ["AppControl", "AC_RuleSet"],
};
const each = (names, value) =>
  Object.fromEntries(names.split(" ").map((name) => [name, typeof value === "function" ? value(name) : value]));

export const OBJECTS = [
  ...NETWORK,
  "set Ethernet lan EnableIPv6=Yes IPv6IP=2001:db8:1::1 IPv6Network=2001:db8:1::/64",
  "set Ethernet dmz EnableIPv6=Yes IPv6IP=2001:db8:2::1 IPv6Network=2001:db8:2::/64",
  "add Ethernet spare -disable",
  "add Ethernet bridged Network=10.5.0.0/24 AutoSwitchRoute=Yes Metric=10",
  "add RoutingTable second",
  "cc RoutingTable second",
  "add Route Interface=dmz Network=all-nets",
  "cc",
  ...["drops", "passes"].map((name) => `add IPRuleSet ${name}`),
  "cc IPRuleSet drops",
  policy("drop", "any all-nets", "any all-nets", "all_services", "Action=Deny"),
  "cc",
  "cc IPRuleSet passes",
  policy("pass", "any all-nets", "any all-nets", "all_services"),
  "cc",
  "add ScheduleProfile mondays Mon=8-17",
  "add GeolocationFilter nordic Countries=SE,NO",
  "add NATPool pool IPRange=192.0.2.4-192.0.2.5",
  "add ConfigModePool clients IPPoolAddress=10.7.0.0/24",
  "add ALG_HTTP alg",
  "add FQDNAddress host_a Address=a.example.com",
  "add FQDNAddress host_b Address=b.example.com",
  ...Object.keys(PROFILES).map((type) => `add ${type} a_${type}`),
];

/** All else passes unlogged, so that routes matter, and so does every rule above. */
export const LAST_RULES = [
  policy("rest", "any all-nets", "any all-nets", "all_services", `${NAT} LogEnabled=No`),
  policy("rest6", "any all-nets6", "any all-nets6", "all_services", "LogEnabled=No"),
];

const OUT = filter("lan lan_net", "wan all-nets", "https");
const usedBy = (more) => ["@", `add IPPolicy Name=user ${OUT}`, `set IPPolicy user ${more}`];
const asSource = usedBy("SourceNetwork=it");
const asSource6 = usedBy("SourceNetwork=it DestinationInterface=dmz DestinationNetwork=all-nets6");
const asService = usedBy("Service=it");
const PORT =
  "IP=10.3.0.1 Network=10.3.0.0/24 EnableIPv6=True IPv6IP=2001:db8:3::1 IPv6Network=2001:db8:3::/64 Metric=50";
/** With a zone to join, and a rival route for a metric to lose against. */
const rivalled = [
  "@",
  "add Zone inside",
  policy("zoned", "inside all-nets", "dmz shop", "rdp"),
  ...inMain("add Route Interface=dmz Network=10.3.0.0/24 Metric=150"),
];
const IPSEC = "LocalNetwork=lan_net RemoteNetwork=10.3.0.0/24 RemoteEndpoint=198.51.100.20";
const SSL = "OuterInterface=wan ServerIP=wan_ip InnerIP=10.3.0.1 IPAddressPool=10.3.0.0/24";
const MANAGEMENT = "Interface=lan Network=lan_net";
const route = (type, network) => [
  `Interface=lan Network=${network} Metric=50`,
  inMain("@", `add ${type} Interface=dmz Network=${network} Metric=150`),
];

/** Its properties, and the lines around it, where `@` stands for it. It is named `it`. */
export const FIXTURES = {
  IP4Address: ["Address=10.1.0.5", asSource],
  IP6Address: ["Address=2001:db8:1::5", asSource6],
  IP4HAAddress: ["Address.0=10.1.0.5 Address.1=10.1.0.6", asSource],
  IP6HAAddress: ["Address.0=2001:db8:1::5 Address.1=2001:db8:1::6", asSource6],
  IP4Group: ["Members=files", asSource],
  IP6Group: ["Members=2001:db8:1::5", asSource6],
  FQDNGroup: ["Members=host_a", asSource],
  FQDNAddress: ["Address=a.example.com", asSource],
  ServiceTCPUDP: ["DestinationPorts=80", asService],
  ServiceICMP: ["MessageTypes=Specific EchoRequest=True", asService],
  ServiceICMPv6: [
    "MessageTypes=Specific EchoRequest=True",
    [...asSource6, "set IPPolicy user Service=it SourceNetwork=all-nets6"],
  ],
  ServiceIPProto: ["IPProto=47", asService],
  ServiceGroup: ["Members=http", asService],
  ScheduleProfile: ["Mon=8-17", usedBy("Schedule=it")],
  GeolocationFilter: ["Countries=SE", usedBy("DestinationGeoFilter=it")],
  NATPool: ["IPRange=192.0.2.4", usedBy(`${NAT} NATSourceAddressAction=NATPool SourceNATPool=it`)],
  ...each(Object.keys(PROFILES).join(" "), (type) => ["", usedBy(`${PROFILES[type][0]}=Yes ${PROFILES[type][1]}=it`)]),
  ...each("ALG_HTTP ALG_FTP ALG_TFTP ALG_SMTP ALG_POP3 ALG_SIP ALG_H323 ALG_TLS ALG_PPTP", [
    "",
    ["add ServiceTCPUDP scanned DestinationPorts=80 ALG=it", ...usedBy("Service=scanned")],
  ]),

  ...each("IPPolicy StatelessPolicy MulticastPolicy", [OUT]),
  IPRule: [`${OUT} Action=Allow`],
  SLBPolicy: [`${OUT} SLBAddresses=shop,relay`],
  FallbackPolicy: [`${OUT} DestPrimaryAddress=shop DestFallbackAddress=relay`],
  GotoRule: [`${OUT} RuleSet=drops`],
  ReturnRule: [
    OUT,
    [
      "add IPRuleSet own",
      "cc IPRuleSet own",
      "@",
      policy("no", "any all-nets", "any all-nets", "all_services", "Action=Deny"),
      "cc",
      `add GotoRule RuleSet=own ${filter("any all-nets", "any all-nets", "all_services")}`,
    ],
  ],
  Access: ["Action=Drop Interface=lan Network=lan_net"],
  RoutingRule: [`${OUT} ForwardRoutingTable=second ReturnRoutingTable=main`],

  Ethernet: [PORT, rivalled],
  VLAN: [`${PORT} BaseInterface=lan VLANID=3`, rivalled],
  LinkAggregation: [`${PORT} Members=dmz`, rivalled],
  LoopbackInterface: [`${PORT} LoopTo=dmz`, rivalled],
  PPPoETunnel: [
    "EthernetInterface=wan IP=dsl_ip Network=10.3.0.0/24",
    ["add IP4Address dsl_ip Address=0.0.0.0", ...rivalled],
  ],
  InterfaceGroup: ["Members=lan", usedBy("SourceInterface=it")],
  RoutingTable: ["Ordering=Only", ["@", "set Ethernet lan RoutingTable=it"]],
  Route: route("Route", "10.3.0.0/24"),
  Route6: route("Route6", "2001:db8:3::/64"),
  SwitchRoute: route("Route", "10.3.0.0/24"),
  RouteBalancingInstance: [
    "RoutingTable=main",
    ["@", ...inMain("add Route Interface=dmz Network=all-nets Metric=100")],
  ],
  DynamicRoutingRule: ["DestinationNetworkIn=10.3.0.0/24"],
  DynamicRoutingRuleAddRoute: [
    "Destination=main",
    ["add DynamicRoutingRule Name=learn", "cc DynamicRoutingRule learn", "@", "cc"],
  ],
  DHCPServer: ["Interface=lan"],
  DHCPv6Server: ["Interface=lan"],
  IPSettings: ["EnableIPv6=True"],

  ...each("IPsecTunnel LANtoLANVPN", [IPSEC, rivalled]),
  RoamingVPN: ["IPPoolAddress=10.3.0.0/24", rivalled],
  ConfigModePool: [
    "IPPoolAddress=10.3.0.0/24",
    [
      "@",
      "add IPsecTunnel phones LocalNetwork=all-nets RemoteNetwork=all-nets AutoInterfaceNetworkRoute=No IKEConfigModePool=it",
    ],
  ],
  ...each("SSLVPNInterface OneConnectInterface", [SSL, rivalled]),
  L2TPServer: ["Interface=wan ServerIP=wan_ip IP=10.3.0.1 IPPool=10.3.0.0/24", rivalled],
  GRETunnel: ["IP=10.3.0.1 Network=10.3.0.0/24", rivalled],
  IPsecTunnelSettings: [
    "",
    [
      "@",
      `add IPsecTunnel depot ${IPSEC}`,
      policy("no", "wan all-nets", "core all-nets", "all_services", "Action=Deny"),
    ],
  ],
  SSLVPNSettings: ["", ["@", `add SSLVPNInterface portal ${SSL}`]],

  RemoteMgmtSettings: [
    "SSHBeforeRules=True",
    ["@", `add RemoteMgmtSSH ssh ${MANAGEMENT}`, `add RemoteMgmtHTTP web ${MANAGEMENT} HTTP=Yes HTTPS=Yes`],
  ],
  RemoteMgmtHTTP: [`${MANAGEMENT} HTTP=True HTTPS=True`],
  ...each("RemoteMgmtSSH RemoteMgmtSNMP RemoteMgmtNetcon", [MANAGEMENT]),
};

const SOURCE_SAT = "SourceAddressTranslation=SAT SourceNewIP=192.0.2.4";
const DEST_SAT = "DestAddressTranslation=SAT DestNewIP=shop";
const SAT = "Action=SAT SATTranslateToIP=shop";
const MESSAGES = Object.keys({ ...ICMP_MESSAGES.icmp, ...ICMP_MESSAGES.icmpv6 });

/** By `Property` or `Type.Property`: the new value, and after `with` what both sides need. A switch is just flipped. */
export const EDITS = {
  ...each("Address Address.0 Address.1 Members", "10.1.0.9"),
  ...each("IP6Address.Address IP6HAAddress.Address.0 IP6HAAddress.Address.1 IP6Group.Members", "2001:db8:1::9"),
  "FQDNAddress.Address": "b.example.com",
  "FQDNGroup.Members": "host_b",
  "ServiceGroup.Members": "smtp",
  "InterfaceGroup.Members": "dmz",
  ...each("UserAuthGroups SourceUserGroup DestinationUserGroup", "staff"),
  ...each("DestinationPorts SourcePorts IPProto FTPServerPorts FTPClientPorts", "99"),
  "ServiceTCPUDP.Type": "UDP",
  ALG: "alg",
  Protocol: "FTP",
  MessageTypes: "All",
  ...Object.fromEntries(MESSAGES.map((message) => [`${message}Codes`, `1 with ${message}=True`])),
  ...each(WEEKDAYS.join(" "), "9-12"),
  ...each("StartDate EndDate", "2030-01-01"),
  Countries: "DK",
  IPRange: "192.0.2.5",

  ...each("SourceInterface DestinationInterface Interface OuterInterface", "dmz"),
  ...each("SourceNetwork Network LocalNetwork", "10.1.0.0/25"),
  DestinationNetwork: "198.51.100.0/24",
  Service: "smtp",
  Schedule: "mondays",
  Action: "Deny",
  "IPRule.Action": "Drop",
  "Access.Action": "Accept",
  Reject: "with Action=Deny",
  RuleSet: "passes",
  "IPRule.RuleSet": "passes with Action=GOTO RuleSet=drops",
  ...Object.fromEntries(Object.entries(PROFILES).map(([type, [, property]]) => [property, `a_${type}`])),
  AppFilterList: "skype",
  SourceGeoFilter: "nordic",
  DestinationGeoFilter: "nordic",
  SourceAddressTranslation: "NAT",
  NATSourceAddressAction: `SingleIP with ${NAT} SourceNewIP=192.0.2.4`,
  SATSourceAddressAction: `Transposed with ${SOURCE_SAT} SATSourceAddressAction=SingleIP SourceBaseIP=10.9.0.0`,
  SourceNewIP: `192.0.2.5 with ${SOURCE_SAT}`,
  SourceBaseIP: `10.9.1.0 with ${SOURCE_SAT} SourceBaseIP=10.9.0.0`,
  SourceNATPool: `pool with ${NAT} NATSourceAddressAction=NATPool`,
  SourcePortAction: `SinglePort with ${SOURCE_SAT} SourceNewSinglePort=9`,
  SourceNewSinglePort: `7 with ${SOURCE_SAT} SourcePortAction=SinglePort SourceNewSinglePort=9`,
  SourceBasePort: `7 with ${SOURCE_SAT} SourcePortAction=Transposed SourceBasePort=9`,
  DestAddressTranslation: "SAT with DestNewIP=shop",
  DestAddressAction: `Transposed with ${DEST_SAT} DestBaseIP=relay`,
  DestNewIP: `relay with ${DEST_SAT}`,
  DestBaseIP: `files with ${DEST_SAT} DestAddressAction=Transposed DestBaseIP=relay`,
  DestPortAction: `SinglePort with ${DEST_SAT} DestNewSinglePort=9`,
  ...each("DestNewSinglePort IPPolicy.DestNewPort", `with ${DEST_SAT} DestPortAction=SinglePort`),
  DestBasePort: `with ${DEST_SAT} DestPortAction=Transposed`,
  ...each("DestPrimaryAddress DestFallbackAddress SLBAddresses", "files"),
  AppRouting: "with AppRoutingTable=second",
  AppRoutingTable: "second with AppRouting=True",
  NATAction: "SpecifySenderAddress with Action=NAT NATSenderAddress=192.0.2.4",
  NATSenderAddress: "192.0.2.5 with Action=NAT NATAction=SpecifySenderAddress NATSenderAddress=192.0.2.4",
  NATPool: "pool with Action=NAT NATAction=UseNATPool",
  SATTranslateToIP: `relay with ${SAT}`,
  SATTranslate: `SourceIP with ${SAT}`,
  SATTranslateToPort: `with ${SAT}`,
  SATAllToOne: `with ${SAT} DestinationNetwork=198.51.100.0/28`,
  SLBStickiness: "IP",
  "IPRule.SLBAddresses": "files with Action=SLB_SAT SLBAddresses=shop,relay",
  "IPRule.SLBStickiness": "IP with Action=SLB_SAT SLBAddresses=shop,relay",
  ...each("IPRule.SLBIdleTimeOut IPRule.SLBOther", "with Action=SLB_SAT SLBAddresses=shop,relay"),
  ...each("IPRule.MultiplexArgument IPRule.MultiplexAllToOne", "with Action=Multiplex_SAT"),
  ForwardRoutingTable: "main",
  ReturnRoutingTable: "second",

  Metric: "200",
  Zone: "inside",
  RoutingTable: "second",
  MemberOfRoutingTable: "All with MemberOfRoutingTable=Specific RoutingTable=second",
  ...each("IP PrivateIP InnerIP DefaultGateway", "10.3.0.2"),
  ...each("IPv6IP IPv6DefaultGateway", "2001:db8:3::2"),
  ...each("IPv6Network Route6.Network", "2001:db8:4::/64"),
  AutoDefaultGatewayRoute: "with DefaultGateway=10.3.0.2",
  ...each("BaseInterface EthernetInterface LinkAggregation.Members", "spare"),
  "VLAN.Ethernet": "spare with BaseInterface= Ethernet=lan",
  LoopTo: "lan",
  AutoSwitchRoute: "with Network=10.5.0.0/24",
  Ordering: "First",
  Gateway: "198.51.100.1",
  "Route6.Gateway": "2001:db8:9::1",
  LocalIP: "10.9.0.1 with Gateway=10.9.0.2",
  ...each(
    "RemoteNetwork DestinationNetworkIn DestinationNetworkExactly IPPoolAddress IPAddressPool IPPool",
    "10.4.0.0/24",
  ),
  Destination: "second",
  IKEConfigModePool: "clients with RemoteNetwork=all-nets AutoInterfaceNetworkRoute=False",
  AddRouteToRemoteNet: "with AutoInterfaceNetworkRoute=False",
  OriginatorIPType: "Manual with OriginatorIP=10.1.0.9",
  ...each("OriginatorIP OriginatorHAIP", "10.1.0.8 with OriginatorIPType=Manual OriginatorIP=10.1.0.9"),
  ServerIP: "10.2.0.1",
};

/** By `Property` or `Type.Property`, with the reason. */
export const CANNOT_SHOW = {
  "LoopbackInterface.LoopTo": "The outcome ends at the interface by which a packet leaves.",
  "Route6.Gateway": "The next hop is no part of the outcome, and only an IPv4 one is checked for being in reach.",
  ...each("SwitchRoute.Gateway SwitchRoute.LocalIP SwitchRoute.RouteMonitor", "A switch route has no next hop."),
  "RouteBalancingInstance.Algorithm": "With any algorithm, a packet may take each of the routes.",
  OriginatorHAIP: "It is the address of a node's own traffic, which is left out.",
  ...each(
    ["RoamingVPN", "SSLVPNInterface", "OneConnectInterface", "L2TPServer"]
      .flatMap((type) => [`${type}.Metric`, `${type}.AutoInterfaceNetworkRoute`])
      .join(" "),
    "An address of the pool is taken to be a connected client's, whose route always wins.",
  ),
};
