import { named, no, number, numbers, oneOf, required, saved, secret, text, yes } from "../property.ts";
import { address, each, iface, ip4, ip6, type ObjectType, type Properties } from "./common.ts";

const algorithms: ObjectType = {
  properties: {
    ...each("NULLEnabled DESEnabled DES3Enabled AESEnabled BlowfishEnabled", no),
    ...each("MD5Enabled SHA1Enabled SHA256Enabled SHA384Enabled SHA512Enabled", no),
  },
  details: { AESMinKeySize: number("128"), AESKeySize: number("128"), AESMaxKeySize: number("256") },
};

const autoRoute = (metric: string): Properties => ({ AutoInterfaceNetworkRoute: yes, Metric: number(metric) });
const membership: Properties = {
  MemberOfRoutingTable: oneOf("All", "Specific"),
  RoutingTable: { ...named("RoutingTable"), literal: /^main$/, default: "main" },
};
const certificates: Properties = {
  GatewayCertificate: named("Certificate"),
  RootCertificates: { ...named("Certificate"), list: true },
};

const port: Properties = {
  ...autoRoute("100"),
  DefaultGateway: ip4,
  AutoDefaultGatewayRoute: yes,
  DHCPEnabled: no,
  ...each("DHCPDNS1 DHCPDNS2", ip4),
  EnableIPv6: no,
  ...each("IPv6IP IPv6Network", ip6),
  ...membership,
};

const sslVpn: ObjectType = {
  category: "Interface",
  properties: {
    OuterInterface: required(iface),
    ServerIP: required(ip4),
    ServerPort: number("443"),
    InnerIP: required(ip4),
    IPAddressPool: required(ip4),
  },
  details: { PrimaryDNS: ip4, ClientRoutes: ip4, ProxyARPInterfaces: iface, ...membership },
};

export const INTERFACES: Record<string, ObjectType> = {
  Ethernet: {
    category: "Interface",
    properties: { IP: required(ip4), Network: ip4, MTU: number("1500") },
    details: port,
  },
  VLAN: {
    category: "Interface",
    properties: { BaseInterface: required(iface), VLANID: required(number()), IP: ip4, Network: ip4 },
    details: port,
  },
  PPPoETunnel: {
    category: "Interface",
    properties: {
      EthernetInterface: required(named("Ethernet", "VLAN")),
      IP: ip4,
      Network: required(ip4),
      Username: text,
    },
    details: { Password: secret, ServiceName: text, ...autoRoute("90"), ...membership },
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
      IKEConfigModePool: named("ConfigModePool"),
      AddRouteToRemoteNet: no,
      AutoEstablish: no,
      ...certificates,
      ...membership,
    },
  },
  ConfigModePool: { properties: { IPPoolAddress: required(ip4), DNS: ip4 } },
  RoamingVPN: {
    category: "Interface",
    properties: { IPPoolAddress: required(ip4), DNS: ip4, AuthSource: text, LocalUserDB: named("LocalUserDatabase") },
    details: certificates,
  },
  SSLVPNInterface: sslVpn,
  OneConnectInterface: sslVpn,
  Certificate: { properties: {}, details: { CertificateData: text, PrivateKey: secret } },
};
