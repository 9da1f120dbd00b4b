import { no, number, numbers, oneOf, type Property, required, saved, text } from "../property.ts";
import { each, FQDN_TYPES, ip4, ip6, names, type ObjectType, type Properties, ROOT, service } from "./common.ts";

const date: Property = { literal: /^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$/ };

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

/** What a rule's filter can name. */
export const OBJECTS: Record<string, ObjectType> = {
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
    details: {
      SourcePorts: numbers("0-65535"),
      Protocol: text,
      SYNRelay: no,
      MaxSessions: number("200"),
      MaxSessionsProtocol: number("2000"),
      UseCustomTimeouts: no,
      InitialTimeout: number("60"),
      EstablishTimeout: number("262144"),
      ClosingTimeout: number("80"),
    },
  },
  ServiceICMP: icmpService,
  ServiceICMPv6: icmpService,
  ServiceIPProto: { category: "Service", properties: { IPProto: saved(numbers("0-255")) } },
  ServiceGroup: { category: "Service", properties: { Members: required(service) } },
  ScheduleProfile: {
    properties: { ...each("Mon Tue Wed Thu Fri Sat Sun", numbers()), StartDate: date, EndDate: date },
  },
  GeolocationFilter: { properties: { Countries: names, MatchPrivate: no, MatchUnknown: no } },
};
