import {
  address,
  documented,
  flag,
  type Kind,
  keyword,
  number,
  type Properties,
  port,
  secret,
  someAddress,
  someInterface,
  type TypeDefinition,
  type Types,
  text,
  to,
  undocumented,
  unread,
  words,
} from "../definition.ts";

const management = (properties: Properties): TypeDefinition => ({
  role: "management",
  properties: {
    ...undocumented("matching", { Interface: someInterface, Network: someAddress }),
    ...undocumented("none", { LocalUserDatabase: to("user-database"), AccessLevel: keyword("Admin Audit") }),
    ...properties,
  },
});

const single = (properties: Properties): TypeDefinition => ({ role: "setup", naming: "singleton", properties });

/** Another host that the firewall talks to. */
const remote = (properties: Properties, kind?: Kind): TypeDefinition => ({
  role: "setup",
  ...(kind && { kind }),
  properties: {
    ...undocumented("none", { "IPAddress SourceIP": address, Port: port(), RoutingTable: to("routing-table") }),
    ...properties,
  },
});
const SHARED_SECRET: Properties = undocumented("none", { SharedSecret: { ...secret, target: "psk" } });

export const SYSTEM: Types = {
  Device: { ...single({}), isPerNode: true },
  DateTime: single(
    undocumented("none", {
      "TimeSyncServer1 TimeSyncServer2 TimeSyncServer3": address,
      "Timezone TimeSyncEnable Location DSTMode DSTStartMonth DSTEndMonth": unread,
      "DSTOffset DSTStartDay DSTEndDay": number(),
      DSTEnabled: flag,
    }),
  ),
  DNS: single(undocumented("none", { "DNSServer1 DNSServer2 DNSServer3": address })),
  HighAvailability: {
    ...single(undocumented("none", { SyncIface: unread, "Enabled Sync": flag, ClusterID: number() })),
    isPerNode: true,
  },
  LogReceiverSyslog: remote(undocumented("none", { Facility: unread })),
  RadiusServer: remote(SHARED_SECRET, "radius-server"),
  RadiusAccounting: remote(SHARED_SECRET, "radius-accounting"),
  LDAPDatabase: remote(undocumented("none", { Host: address, Password: secret }), "ldap-server"),

  LocalUserDatabase: { kind: "user-database", role: "setup" },
  User: {
    role: "setup",
    parents: ["LocalUserDatabase"],
    properties: undocumented("none", { Password: secret, Groups: words(""), SSHKeys: to("ssh-key", "") }),
  },
  SSHClientKey: { kind: "ssh-key", role: "setup", isFixed: true },
  SSHPublicKey: { kind: "ssh-key", role: "setup", isFixed: true },
  SSHHostKey: { role: "setup", isFixed: true, isPerNode: true, properties: undocumented("none", { Key: secret }) },

  RemoteMgmtSettings: {
    naming: "singleton",
    category: "Settings",
    properties: {
      ...documented("none", { NetconBiDirTimeout: { ...text, default: "30" } }),
      ...undocumented("matching", {
        WWWSrv_HTTPPort: port("80"),
        WWWSrv_HTTPSPort: port("443"),
        SSHBeforeRules: { ...flag, isOfSsh: true },
      }),
      ...undocumented("unknown", { "SSH*": { ...unread, isOfSsh: true } }),
      ...undocumented("none", { "HTTPSCertificate HTTPSRootCertificates": to("certificate") }),
    },
  },
  RemoteMgmtSSH: management(undocumented("matching", { Port: port("22") })),
  RemoteMgmtHTTP: management({
    ...undocumented("matching", { "HTTP HTTPS": flag }),
    ...undocumented("none", { HTTPSCertificate: to("certificate") }),
  }),
  RemoteMgmtSNMP: management(undocumented("none", { SNMPGetCommunity: secret })),
  RemoteMgmtNetcon: management(undocumented("none", { Key: to("psk", "") })),
  RemoteMgmtID: { role: "setup" },
};
