import {
  address,
  date,
  documented,
  type Kind,
  keyword,
  number,
  numbers,
  off,
  oneOf,
  ports,
  ROOT_TYPE,
  type TypeDefinition,
  type Types,
  text,
  to,
  undocumented,
  unread,
  words,
} from "../definition.ts";

const anAddress = (properties: TypeDefinition["properties"], role?: "group"): TypeDefinition => ({
  kind: "address",
  category: "Address",
  parents: [ROOT_TYPE, "AddressFolder"],
  ...(role && { role }),
  properties: {
    ...properties,
    ...documented("condition", { UserAuthGroups: { ...words(""), condition: "user" } }),
    ...undocumented("condition", { NoDefinedCredentials: { ...off, condition: "user" } }),
  },
});
const host = (family: 4 | 6): TypeDefinition => anAddress(documented("matching", { Address: { ...address, family } }));
const pair = anAddress(undocumented("matching", { "Address.0 Address.1": address }));
const addressGroup = anAddress(undocumented("matching", { Members: address }), "group");

const service = (properties: TypeDefinition["properties"]): TypeDefinition => ({
  kind: "service",
  category: "Service",
  properties: {
    ...properties,
    ...documented("inspection", { ALG: to("alg", ""), Protocol: keyword("HTTP FTP SMTP DNS SIP") }),
    ...documented("none", {
      "SYNRelay ForwardICMPErrors EnableIPv4PathMTUDiscovery UseCustomTimeouts": off,
      MaxSessions: number("200"),
      MaxSessionsProtocol: number("2000"),
      InitialTimeout: number("60"),
      EstablishTimeout: number("262144"),
      ClosingTimeout: number("80"),
    }),
    ...undocumented("none", { PassICMPReturn: off }),
  },
});

/** The message type behind each switch of a service with `MessageTypes=Specific`. */
export const ICMP_MESSAGES = {
  icmp: {
    EchoReply: 0,
    DestinationUnreachable: 3,
    SourceQuenching: 4,
    Redirect: 5,
    EchoRequest: 8,
    TimeExceeded: 11,
    ParameterProblem: 12,
  },
  icmpv6: {
    DestinationUnreachable: 1,
    PacketTooBig: 2,
    TimeExceeded: 3,
    ParameterProblem: 4,
    EchoRequest: 128,
    EchoReply: 129,
  },
};

const icmpService = (messages: string[]): TypeDefinition =>
  service(
    undocumented("matching", {
      MessageTypes: keyword("All Specific", "All"),
      [messages.join(" ")]: off,
      [messages.map((message) => `${message}Codes`).join(" ")]: numbers(255, "0-255"),
    }),
  );

export const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

const profile = (kind: Kind): TypeDefinition => ({ kind, role: "profile", unlisted: "inspection" });

/** What rules are made of. */
export const OBJECTS: Types = {
  AddressFolder: { role: "folder", category: "Address" },
  IP4Address: host(4),
  IP6Address: host(6),
  IP4HAAddress: pair,
  IP6HAAddress: pair,
  IP4Group: addressGroup,
  IP6Group: addressGroup,
  FQDNGroup: addressGroup,
  FQDNAddress: anAddress(undocumented("matching", { Address: words("") })),

  ServiceTCPUDP: service(
    documented("matching", {
      DestinationPorts: ports(""),
      SourcePorts: ports("0-65535"),
      Type: oneOf("TCP UDP TCPUDP TCP/UDP", "TCP"),
    }),
  ),
  ServiceICMP: icmpService(Object.keys(ICMP_MESSAGES.icmp)),
  ServiceICMPv6: icmpService(Object.keys(ICMP_MESSAGES.icmpv6)),
  ServiceIPProto: service(undocumented("matching", { IPProto: numbers(255, "0-255") })),
  ServiceGroup: {
    kind: "service",
    category: "Service",
    role: "group",
    properties: undocumented("matching", { Members: to("service", "") }),
  },

  ScheduleProfile: {
    kind: "schedule",
    properties: undocumented("condition", { [WEEKDAYS.join(" ")]: words(""), "StartDate EndDate": date }),
  },
  AdvancedScheduleProfile: { kind: "schedule" },
  GeolocationFilter: {
    kind: "countries",
    properties: undocumented("condition", { Countries: words(""), "MatchPrivate MatchUnknown": off }),
  },
  NATPool: { kind: "nat-pool", properties: undocumented("translation", { IPRange: address, Type: unread }) },

  AntiVirusPolicy: profile("anti-virus"),
  WebProfile: profile("web-profile"),
  FileControlPolicy: profile("file-control"),
  EmailControlProfile: profile("email-control"),
  DNSProfile: profile("dns-profile"),
  VoIPProfile: profile("voip-profile"),
  ApplicationRuleSet: profile("application-rules"),
  ...Object.fromEntries(
    "HTTP FTP TFTP SMTP POP3 SIP H323 TLS PPTP".split(" ").map((protocol) => [`ALG_${protocol}`, profile("alg")]),
  ),
  Pipe: { kind: "pipe", role: "setup" },
  CommentGroup: {
    role: "note",
    naming: "indexed",
    isFixed: true,
    properties: undocumented("note", { Description: text }),
  },
};
