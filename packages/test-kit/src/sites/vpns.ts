// Sites that others reach through a VPN.
import { allow, deny, INTERNET, NAT, office, PC, policy, SERVER, STATIC_LINE, WAN_IP } from "./office.ts";

const PROPOSALS = [
  "add IKEAlgorithms ike_aes AESEnabled=Yes SHA256Enabled=Yes",
  "add IPsecAlgorithms esp_aes AESEnabled=Yes SHA256Enabled=Yes",
];
const STRONG = "IKEVersion=2 IKEAlgorithms=ike_aes IPsecAlgorithms=esp_aes DHGroup=14 PFSDHGroup=14";
const BRANCH_PC = "10.20.0.30";
const SUPPLIER = "10.50.0.5";

export const siteToSite = office({
  objects: [
    ...STATIC_LINE,
    ...PROPOSALS,
    "add IP4Address branch_net Address=10.20.0.0/24",
    "add PSK branch_psk Type=ASCII PSKAscii=Aspen-Wolverine-5310",
    `add IPsecTunnel branch_vpn LocalNetwork=lan_net RemoteNetwork=branch_net RemoteEndpoint=198.51.100.7 PSK=branch_psk ${STRONG}`,
    "add IP4Address supplier_net Address=10.50.0.0/24",
    "add IP4Address seen_by_supplier Address=10.51.0.1",
    "add PSK supplier_psk Type=ASCII PSKAscii=Rowan-Beaver-8264",
    `add IPsecTunnel supplier_vpn LocalNetwork=seen_by_supplier RemoteNetwork=supplier_net RemoteEndpoint=198.51.100.8 PSK=supplier_psk ${STRONG}`,
    "add InterfaceGroup inside Members=lan,dmz",
  ],
  rules: [
    policy("to_branch", "inside lan_net,dmz_net", "branch_vpn branch_net", "all_services"),
    policy("from_branch", "branch_vpn branch_net", "inside lan_net,dmz_net", "all_services"),
    policy(
      "orders",
      "lan lan_net",
      "supplier_vpn supplier_net",
      "https",
      `${NAT} NATSourceAddressAction=SingleIP SourceNewIP=seen_by_supplier`,
    ),
  ],
  flows: [
    allow("lan", PC, BRANCH_PC, "tcp/445"),
    allow("branch_vpn", BRANCH_PC, PC, "icmp"),
    // The rules allow these two, but the tunnel's local network leaves the DMZ out.
    deny("dmz", SERVER, BRANCH_PC, "tcp/445"),
    deny("branch_vpn", BRANCH_PC, SERVER, "tcp/443"),
    deny("wan", BRANCH_PC, PC, "tcp/445"),
    allow("lan", PC, SUPPLIER, "tcp/443", { from: "10.51.0.1" }),
    deny("lan", PC, SUPPLIER, "tcp/22"),
    deny("supplier_vpn", SUPPLIER, PC, "tcp/443"),
    allow("wan", "198.51.100.7", WAN_IP, "udp/500"),
    allow("wan", "198.51.100.7", WAN_IP, "udp/4500"),
    deny("wan", "198.51.100.7", WAN_IP, "tcp/500"),
  ],
});

export const roaming = office({
  objects: [
    ...STATIC_LINE,
    ...PROPOSALS,
    "add LocalUserDatabase Staff",
    "add Certificate vpn_certificate",
    "add IP4Address laptop_pool Address=10.80.0.10-10.80.0.99",
    "add RoamingVPN laptops IPPoolAddress=laptop_pool LocalUserDB=Staff GatewayCertificate=vpn_certificate",
    "add IP4Address phone_pool Address=10.81.0.10-10.81.0.99",
    "add ConfigModePool phone_addresses IPPoolAddress=phone_pool",
    "add PSK phone_psk Type=ASCII PSKAscii=Alder-Puffin-4097",
    `add IPsecTunnel phones LocalNetwork=all-nets RemoteNetwork=all-nets RemoteEndpoint=all-nets PSK=phone_psk ${STRONG} IKEConfigModePool=phone_addresses AddRouteToRemoteNet=Yes AutoInterfaceNetworkRoute=No`,
    // This pool is a part of the LAN.
    "add IP4Address consultant_pool Address=192.168.1.240-192.168.1.249",
    "add OneConnectInterface consultants OuterInterface=wan ServerIP=wan_ip InnerIP=lan_ip IPAddressPool=consultant_pool ProxyARPInterfaces=lan",
  ],
  rules: [
    policy("laptops_in", "laptops laptop_pool", "lan lan_net", "all_services"),
    policy("support_laptops", "lan lan_net", "laptops laptop_pool", "ssh"),
    policy("phones_out", "phones phone_pool", "wan all-nets", "https", NAT),
    policy("consultants_in", "consultants consultant_pool", "dmz web_server", "ssh"),
  ],
  flows: [
    allow("wan", INTERNET, WAN_IP, "udp/500"),
    allow("wan", INTERNET, WAN_IP, "tcp/443"),
    deny("wan", INTERNET, WAN_IP, "tcp/22"),
    deny("dmz", SERVER, WAN_IP, "tcp/443"),
    allow("laptops", "10.80.0.11", PC, "tcp/3389"),
    deny("laptops", "10.80.0.11", SERVER, "tcp/22"),
    allow("lan", PC, "10.80.0.11", "tcp/22"),
    deny("lan", PC, "10.80.0.11", "tcp/445"),
    deny("wan", "10.80.0.11", PC, "tcp/3389"),
    allow("phones", "10.81.0.11", INTERNET, "tcp/443", { from: WAN_IP }),
    deny("phones", "10.81.0.11", PC, "tcp/443"),
    allow("consultants", "192.168.1.241", SERVER, "tcp/22"),
    deny("consultants", "192.168.1.241", SERVER, "tcp/443"),
  ],
});
