import {
  address,
  documented,
  type Kind,
  keyword,
  LOGGING,
  number,
  off,
  on,
  oneOf,
  type Properties,
  port,
  ports,
  ROOT_TYPE,
  someAddress,
  someInterface,
  type TypeDefinition,
  type Types,
  to,
  undocumented,
  unread,
  type ValueDefinition,
  words,
} from "../definition.ts";

const FILTER: Properties = {
  ...documented("matching", {
    "SourceInterface DestinationInterface": someInterface,
    "SourceNetwork DestinationNetwork": someAddress,
    Service: to("service"),
  }),
  ...documented("condition", {
    Schedule: to("schedule", ""),
    "SourceUserGroup DestinationUserGroup": { ...words(""), condition: "user" },
  }),
};

const tuning = (value: ValueDefinition): ValueDefinition => ({ ...value, isTuning: true });
const profile = (kind: Kind, switchedBy: string): ValueDefinition => ({ ...to(kind, ""), switchedBy });

/** Each acts on a connection that its rule has allowed. */
const INSPECTION: Properties = {
  ...documented("inspection", {
    "AntiVirus WebControl FileControl AppControl EmailControl VoIP DNS FTPControl": off,
    AV_Policy: profile("anti-virus", "AntiVirus"),
    Web_Policy: profile("web-profile", "WebControl"),
    FC_Policy: profile("file-control", "FileControl"),
    AC_RuleSet: profile("application-rules", "AppControl"),
    EC_Policy: profile("email-control", "EmailControl"),
    VoIP_Policy: profile("voip-profile", "VoIP"),
    DNS_Policy: profile("dns-profile", "DNS"),
    "FTPAllowServerPassive FTPAllowClientActive FTPAllow8BitStrings": on,
    "FTPAllowUnknownCommands FTPAllowSITEEXEC": off,
    "FTPServerPorts FTPClientPorts": ports("1024-65535"),
    FTPMaxLineLength: number("256"),
    FTPMaxCommandRate: number("20"),
    FTPAllowResumeTransfer: unread,
  }),
  ...undocumented("inspection", {
    "AV_* Web_* FC_* AC_* EC_* VoIP_* DNS_* FTP_* VoIPControl DNSControl TFTP* Syslog*": unread,
  }),
};

const POLICY: Properties = {
  ...INSPECTION,
  ...documented("condition", {
    AppFilter: { ...off, condition: "application" },
    AppFilterList: { ...words(""), condition: "application", switchedBy: "AppFilter" },
  }),
  ...undocumented("condition", {
    "SourceGeoFilter DestinationGeoFilter": { ...to("countries"), condition: "geography" },
  }),
};

const SOURCE_TRANSLATION: Properties = documented("translation", {
  SourceAddressTranslation: oneOf("Auto None NAT SAT", { 0: "Auto", 15: "None" }),
  NATSourceAddressAction: keyword("OutgoingInterfaceIP SingleIP NATPool", "OutgoingInterfaceIP"),
  SATSourceAddressAction: keyword("SingleIP Transposed"),
  "SourceNewIP SourceBaseIP": address,
  SourceNATPool: to("nat-pool", ""),
  SourcePortAction: tuning(keyword("None SinglePort Transposed", "None")),
  "SourceNewSinglePort SourceBasePort": tuning(port()),
});

const VERDICT: Properties = documented("matching", { Action: oneOf("Allow Deny", "Allow"), Reject: off });
const BALANCING: Properties = {
  ...documented("translation", {
    SLBAddresses: { ...address, isOrdered: true },
    SLBStickiness: tuning(keyword("None", "None")),
    SLBIdleTimeOut: tuning(number("30")),
  }),
  ...undocumented("translation", { "SLB*": tuning(unread) }),
};
const MULTIPLEX: Properties = documented("translation", {
  MultiplexArgument: tuning(unread),
  MultiplexAllToOne: tuning(off),
});

const rule = (properties: Properties, action?: string): TypeDefinition => ({
  role: "rule",
  naming: "indexed",
  category: "",
  parents: [ROOT_TYPE, "IPRuleSet", "IPRuleFolder"],
  ...(action && { action }),
  properties: { ...FILTER, ...LOGGING, ...properties },
});

export const RULES: Types = {
  IPRuleSet: { kind: "rule-set" },
  IPRuleFolder: { role: "rule-folder", naming: "indexed", category: "", parents: [ROOT_TYPE, "IPRuleSet"] },
  IPPolicy: rule({
    ...VERDICT,
    ...POLICY,
    ...SOURCE_TRANSLATION,
    ...documented("translation", {
      DestAddressTranslation: oneOf("None SAT", "None"),
      DestAddressAction: keyword("SingleIP Transposed"),
      "DestNewIP DestBaseIP": address,
      DestPortAction: keyword("None SinglePort Transposed"),
    }),
    ...undocumented("translation", { "DestNewSinglePort DestNewPort DestBasePort": port() }),
    ...documented("routing", { AppRouting: tuning(off), AppRoutingTable: tuning(to("routing-table", "main")) }),
  }),
  IPRule: rule({
    // The last three are of versions before 11.
    ...documented("matching", {
      Action: oneOf("Allow NAT FwdFast SAT SLB_SAT Drop Reject Multiplex_SAT GOTO RETURN", ""),
    }),
    ...documented("translation", {
      NATAction: keyword("UseInterfaceAddress SpecifySenderAddress UseNATPool", "UseInterfaceAddress"),
      "NATSenderAddress SATTranslateToIP": address,
      NATPool: to("nat-pool", ""),
      SATTranslate: keyword("DestinationIP SourceIP", "DestinationIP"),
      SATTranslateToPort: port(""),
      SATAllToOne: off,
    }),
    ...undocumented("matching", { RuleSet: to("rule-set", "") }),
    ...BALANCING,
    ...MULTIPLEX,
    ...INSPECTION,
  }),
  StatelessPolicy: rule({ ...VERDICT, ...POLICY }),
  SLBPolicy: rule({ ...POLICY, ...SOURCE_TRANSLATION, ...BALANCING }, "Allow"),
  MulticastPolicy: rule({ ...MULTIPLEX, ...documented("condition", { RequireIGMP: on }) }, "Allow"),
  FallbackPolicy: rule(
    {
      ...POLICY,
      ...SOURCE_TRANSLATION,
      ...documented("translation", { "DestPrimaryAddress DestFallbackAddress": address, DestNewPort: port() }),
    },
    "Allow",
  ),
  GotoRule: rule(undocumented("matching", { RuleSet: to("rule-set", "") }), "GOTO"),
  ReturnRule: rule({}, "RETURN"),

  // These have lists of their own.
  Access: {
    naming: "indexed",
    properties: {
      ...documented("matching", {
        Action: oneOf("Accept Expect Drop", "Drop"),
        Interface: someInterface,
        Network: someAddress,
      }),
      ...LOGGING,
    },
  },
  RoutingRule: {
    naming: "indexed",
    properties: {
      ...FILTER,
      ...LOGGING,
      ...documented("routing", { "ForwardRoutingTable ReturnRoutingTable": to("routing-table", "") }),
    },
  },
  PipeRule: {
    role: "setup",
    naming: "indexed",
    properties: {
      ...FILTER,
      ...documented("none", {
        "ForwardChain ReturnChain": { ...to("pipe", ""), isOrdered: true },
        Precedence: keyword("FromPipe", "FromPipe"),
        FixedPrecedence: number(),
      }),
    },
  },
  UserAuthRule: {
    role: "setup",
    naming: "indexed",
    properties: undocumented("none", {
      Interface: someInterface,
      "OriginatorIP TerminatorIP": someAddress,
      LocalUserDB: to("user-database"),
      RadiusServers: { ...to("radius-server", ""), isOrdered: true },
      AccountingServers: { ...to("radius-accounting", ""), isOrdered: true },
      LDAPServers: { ...to("ldap-server", ""), isOrdered: true },
    }),
  },
};
