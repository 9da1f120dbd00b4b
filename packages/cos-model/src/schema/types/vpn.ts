import {
  address,
  flag,
  iface,
  keyword,
  number,
  off,
  on,
  type Properties,
  port,
  type Server,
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
import { anInterface, ownAddress } from "./network.ts";

const IKE: Server = {
  udp: "500,4500",
  protocols: "50,51",
  beforeRules: { type: "IPsecTunnelSettings", property: "IPsecBeforeRules" },
};
const SSL_VPN: Server = {
  tcp: "443",
  on: "OuterInterface",
  address: "ServerIP",
  port: "ServerPort",
  beforeRules: { type: "SSLVPNSettings", property: "SSLVPNBeforeRules" },
};

const tunnel = (server: Server | undefined, properties: Properties): TypeDefinition => ({
  ...anInterface("tunnel", "90", properties),
  ...(server && { server }),
});

const LOGIN: Properties = undocumented("none", {
  AuthSource: keyword("Local RADIUS"),
  LocalUserDB: to("user-database"),
  RadiusServer: { ...to("radius-server", ""), isOrdered: true },
  "GatewayCertificate HostCertificate RootCertificates": to("certificate"),
});

const ipsec = tunnel(IKE, {
  ...undocumented("routing", {
    "LocalNetwork RemoteNetwork": someAddress,
    AddRouteToRemoteNet: off,
    IKEConfigModePool: to("client-pool", ""),
  }),
  ...undocumented("translation", {
    OriginatorIPType: keyword("LocalInterface Manual"),
    "OriginatorIP OriginatorHAIP": address,
  }),
  ...undocumented("none", {
    "LocalEndpoint MonitoredIP": address,
    // Its peers are tried in turn.
    RemoteEndpoint: { ...someAddress, isOrdered: true },
    IncomingInterfaceFilter: someInterface,
    OutgoingRoutingTable: to("routing-table"),
    AuthMethod: keyword("PSK Certificate"),
    PSK: to("psk", ""),
    "GatewayCertificate RootCertificates": to("certificate"),
    IKEAlgorithms: to("ike-proposal"),
    IPsecAlgorithms: to("ipsec-proposal"),
    IKEMode: keyword("Main Aggressive"),
    "IKEVersion DHGroup PFSDHGroup": { value: "keyword", choices: [] },
    "IKELifeTimeSeconds IPsecLifeTimeSeconds IPsecLifeTimeKilobytes": number(),
    ProxyARPInterfaces: iface,
    RemoteID: unread,
    AutoEstablish: flag,
  }),
});

const sslVpn = (server: Server): TypeDefinition =>
  tunnel(server, {
    ...undocumented("matching", {
      OuterInterface: { ...iface, isCarrier: true },
      ServerIP: address,
      ServerPort: port(),
    }),
    ...undocumented("routing", { InnerIP: ownAddress, IPAddressPool: address }),
    ...undocumented("none", {
      "OuterIP PrimaryDNS SecondaryDNS": address,
      ClientRoutes: someAddress,
      ProxyARPInterfaces: iface,
    }),
    ...LOGIN,
  });

/** Their ciphers and hashes, with the name under which the audit reports a weak one. */
export const WEAK_ALGORITHMS: Record<string, string> = {
  NULLEnabled: "no encryption",
  DESEnabled: "DES",
  DES3Enabled: "3DES",
  BlowfishEnabled: "Blowfish",
  CAST128Enabled: "CAST128",
  MD5Enabled: "MD5",
  SHA1Enabled: "SHA-1",
};

/** What each switch of a proposal offers. */
export const ALGORITHMS: Record<string, { name: string; isHash?: true; hasAesKey?: true; needsNoHash?: true }> = {
  NULLEnabled: { name: "NULL" },
  DESEnabled: { name: "DES" },
  DES3Enabled: { name: "DES3" },
  BlowfishEnabled: { name: "Blowfish" },
  CAST128Enabled: { name: "CAST128" },
  TwofishEnabled: { name: "Twofish" },
  AESEnabled: { name: "AES", hasAesKey: true },
  AESGCMEnabled: { name: "AESGCM", hasAesKey: true, needsNoHash: true },
  MD5Enabled: { name: "MD5", isHash: true },
  SHA1Enabled: { name: "SHA1", isHash: true },
  SHA256Enabled: { name: "SHA256", isHash: true },
  SHA384Enabled: { name: "SHA384", isHash: true },
  SHA512Enabled: { name: "SHA512", isHash: true },
  XCBCEnabled: { name: "XCBC", isHash: true },
};

const PROPOSAL: Properties = undocumented("none", {
  [Object.keys(ALGORITHMS).join(" ")]: flag,
  "AESMinKeySize AESKeySize AESMaxKeySize": number(),
});

const settings = (property: string): TypeDefinition => ({
  naming: "singleton",
  category: "Settings",
  unlisted: "none",
  properties: undocumented("matching", { [property]: on }),
});

export const VPN: Types = {
  IPsecTunnel: ipsec,
  LANtoLANVPN: ipsec,
  RoamingVPN: tunnel(IKE, {
    ...undocumented("routing", { IPPoolAddress: address }),
    ...undocumented("none", { DNS: address }),
    ...LOGIN,
  }),
  ConfigModePool: {
    kind: "client-pool",
    unlisted: "none",
    properties: { ...undocumented("routing", { IPPoolAddress: address }), ...undocumented("none", { DNS: address }) },
  },
  SSLVPNInterface: sslVpn(SSL_VPN),
  OneConnectInterface: sslVpn({ ...SSL_VPN, udp: "443" }),
  L2TPServer: tunnel(
    { udp: "1701", tcp: "1723", protocols: "47", on: "Interface", address: "ServerIP" },
    {
      ...undocumented("matching", { Interface: someInterface, ServerIP: address }),
      ...undocumented("routing", { IP: ownAddress, IPPool: address }),
    },
  ),
  GRETunnel: tunnel(
    { protocols: "47" },
    {
      ...undocumented("routing", { IP: ownAddress, Network: address }),
      ...undocumented("none", { RemoteEndpoint: address }),
    },
  ),
  IPsecTunnelSettings: settings("IPsecBeforeRules"),
  SSLVPNSettings: settings("SSLVPNBeforeRules"),

  IKEAlgorithms: { kind: "ike-proposal", role: "setup", properties: PROPOSAL },
  IPsecAlgorithms: { kind: "ipsec-proposal", role: "setup", properties: PROPOSAL },
  PSK: {
    kind: "psk",
    role: "setup",
    properties: undocumented("none", { Type: keyword("ASCII HEX"), "PSKAscii PSKHex": secret }),
  },
  Certificate: {
    kind: "certificate",
    role: "setup",
    isFixed: true,
    properties: undocumented("none", {
      Type: words(),
      CertificateData: { ...text, isFixed: true },
      PrivateKey: { ...secret, isFixed: true },
    }),
  },
};
