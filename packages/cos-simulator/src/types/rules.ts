import { named, no, number, oneOf, type Property, required, saved, yes } from "../property.ts";
import { action, address, each, iface, ip6, type ObjectType, type Properties, ROOT, service } from "./common.ts";

/** A policy's switch, the property that names its profile, and the profile's type. */
const INSPECTIONS = [
  ["AntiVirus", "AV_Policy", "AntiVirusPolicy"],
  ["WebControl", "Web_Policy", "WebProfile"],
  ["FileControl", "FC_Policy", "FileControlPolicy"],
  ["AppControl", "AC_RuleSet", "ApplicationRuleSet"],
  ["EmailControl", "EC_Policy", "EmailControlProfile"],
  ["VoIP", "VoIP_Policy", "VoIPProfile"],
  ["DNS", "DNS_Policy", "DNSProfile"],
] as const;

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

const route = (network: Property): ObjectType => ({
  parents: ["RoutingTable"],
  naming: "indexed",
  properties: {
    Interface: required(iface),
    Network: required(network),
    Gateway: network,
    Metric: saved(number("100")),
  },
  details: {
    LocalIP: network,
    ProxyARPInterfaces: iface,
    ...each("RouteMonitor MonitorLinkStatus MonitorGateway", no),
  },
});

/** What routes a packet, and what judges it. */
export const RULES: Record<string, ObjectType> = {
  RoutingTable: {
    properties: { Ordering: saved(oneOf("Only", "First", "Default")) },
    details: { RemoveInterfaceIPRoutes: no },
  },
  Route: route(address),
  Route6: route(ip6),
  RoutingRule: {
    ...rule(each("ForwardRoutingTable ReturnRoutingTable", required(named("RoutingTable")))),
    parents: [ROOT],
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
      SATSourceAddressAction: { choices: ["SingleIP", "Transposed"] },
      SourceNewIP: address,
      SourceBaseIP: address,
      DestAddressTranslation: oneOf("None", "SAT"),
      DestAddressAction: { choices: ["SingleIP", "Transposed"] },
      DestNewIP: address,
      DestBaseIP: address,
      DestPortAction: oneOf("None", "SinglePort"),
      DestNewSinglePort: number(),
      ...each("SourceGeoFilter DestinationGeoFilter", named("GeolocationFilter")),
      ...Object.fromEntries(
        INSPECTIONS.flatMap(([toggle, property, type]) => [
          [toggle, no],
          [property, named(type)],
        ]),
      ),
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
  ...Object.fromEntries(INSPECTIONS.map(([, , type]) => [type, { properties: {} }])),
};
