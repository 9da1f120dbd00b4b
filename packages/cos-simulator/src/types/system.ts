import { no, number, oneOf, required, saved, secret, text, yes } from "../property.ts";
import { address, each, iface, ip4, names, type ObjectType, type Properties } from "./common.ts";

const management: Properties = { Interface: required(iface), Network: required(address) };
const userDatabase = saved({ refers: ["LocalUserDatabase"], default: "AdminUsers" });
const accessLevel = oneOf("Admin", "Audit");

/** The device itself, its servers and its management. */
export const SYSTEM: Record<string, ObjectType> = {
  Device: { naming: "singleton", properties: { Name: { required: true, literal: /^[^\s:,]+$/ } } },
  DateTime: {
    naming: "singleton",
    properties: { Timezone: text, TimeSyncEnable: saved(yes) },
    details: {
      Location: text,
      DSTEnabled: no,
      DSTMode: oneOf("Automatic", "Manual"),
      ...each("DSTOffset DSTStartDay DSTEndDay", { literal: /^\d+$/ }),
      ...each("DSTStartMonth DSTEndMonth", text),
    },
  },
  RemoteMgmtSettings: {
    category: "Settings",
    naming: "singleton",
    // Fractions let a test scale the clock down.
    properties: { NetconBiDirTimeout: { required: true, literal: /^\d+(\.\d+)?$/ } },
  },
  HighAvailability: {
    naming: "singleton",
    properties: { Enabled: saved(no), Sync: yes, ClusterID: number("0"), SyncIface: iface },
  },
  DNS: { naming: "singleton", savedOnceSet: true, properties: each("DNSServer1 DNSServer2 DNSServer3", address) },
  DHCPServer: {
    properties: { Interface: required(iface), IPAddressPool: required(ip4), Netmask: ip4, DefaultGateway: ip4 },
    details: each("DNS1 DNS2", ip4),
  },
  LogReceiverSyslog: { category: "LogReceiver", properties: { IPAddress: required(address), Port: number("514") } },
  OSPFProcess: { properties: { RouterID: ip4, AuthPassphrase: secret } },
  OSPFArea: { parents: ["OSPFProcess"], properties: { AreaID: required({ literal: ip4.literal }) } },
  OSPFInterface: { parents: ["OSPFArea"], properties: { Network: ip4, HelloInterval: number("10") } },
  LocalUserDatabase: { properties: { MinPasswordLength: number("8") } },
  User: { parents: ["LocalUserDatabase"], properties: { Password: required(secret), Groups: names } },
  RadiusServer: { properties: { IPAddress: required(address), Port: number("1812"), SharedSecret: secret } },
  RemoteMgmtSSH: {
    category: "RemoteManagement",
    properties: { ...management, Port: number("22"), LocalUserDatabase: userDatabase },
    details: { AccessLevel: accessLevel },
  },
  RemoteMgmtHTTP: {
    category: "RemoteManagement",
    properties: { ...management, HTTP: no, HTTPS: no, LocalUserDatabase: userDatabase },
    details: { AccessLevel: accessLevel },
  },
  RemoteMgmtSNMP: { category: "RemoteManagement", properties: { ...management, SNMPGetCommunity: secret } },
};
