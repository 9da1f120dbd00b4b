// Sites that differ in how they reach the internet.
import {
  allow,
  deny,
  filter,
  forwardTo,
  INTERNET,
  LEASED_IP,
  NAT,
  office,
  PC,
  policy,
  SERVER,
  STATIC_LINE,
  WAN_IP,
} from "./office.ts";

const LEASE = { condition: "the leased address" };
const PC_6 = "2001:db8:1::20";
const INTERNET_6 = "2001:db8:ffff::9";

export const staticLine = office({
  objects: [
    ...STATIC_LINE,
    "set DNS DNSServer1=203.0.113.53",
    "add IP6Address all-nets6 Address=::/0",
    "add IP6Address lan_net6 Address=2001:db8:1::/64",
    "add IP6Address dmz_net6 Address=2001:db8:2::/64",
    "set Ethernet lan EnableIPv6=Yes IPv6IP=2001:db8:1::1 IPv6Network=lan_net6",
    "set Ethernet wan EnableIPv6=Yes IPv6IP=2001:db8::2 IPv6Network=2001:db8::/64",
    "cc RoutingTable main",
    "add Route6 Interface=wan Network=all-nets6 Gateway=2001:db8::1",
    "add Route6 Interface=dmz Network=dmz_net6",
    "cc",
    "add ServiceTCPUDP smtp DestinationPorts=25",
    "add ServiceTCPUDP scanned_http DestinationPorts=80 Protocol=HTTP UseCustomTimeouts=Yes EstablishTimeout=3600",
    "add AntiVirusPolicy scan",
    "add WebProfile work_sites",
    "add FQDNAddress game_server Address=play.example.com",
    "add ServiceTCPUDP game DestinationPorts=27015 Type=UDP",
  ],
  rules: [
    policy("no_smtp", "lan lan_net", "wan all-nets", "smtp", "Action=Deny"),
    policy("no_games", "lan lan_net", "wan game_server", "game", "Action=Deny"),
    policy(
      "browse",
      "lan lan_net",
      "wan all-nets",
      "scanned_http",
      `${NAT} AntiVirus=Yes AV_Policy=scan WebControl=Yes Web_Policy=work_sites`,
    ),
    policy("out6", "any lan_net6,dmz_net6", "wan all-nets6", "https"),
  ],
  flows: [
    deny("lan", PC, INTERNET, "tcp/25"),
    allow("lan", PC, INTERNET, "tcp/80", { from: WAN_IP }),
    deny("lan", PC, "198.51.100.80", "udp/27015", { condition: "what a name resolves to" }),
    deny("wan", INTERNET, WAN_IP, "tcp/22"),
    deny("wan", INTERNET, WAN_IP, "udp/500"),
    deny("wan", INTERNET, PC, "tcp/3389"),
    allow("lan", PC_6, INTERNET_6, "tcp/443"),
    deny("wan", INTERNET_6, PC_6, "tcp/443"),
    // IPv6 is off on dmz.
    deny("dmz", "2001:db8:2::10", INTERNET_6, "tcp/443"),
  ],
});

export const dhcp = office({
  line: ["wan", LEASED_IP],
  objects: [
    ...["wan_ip", "wan_net", "wan_gw"].map((name) => `set IP4Address ${name} Address=0.0.0.0`),
    "add IP4Address wan_dns1 Address=0.0.0.0",
    "set Ethernet wan DHCPEnabled=Yes DefaultGateway=wan_gw DHCPDNS1=wan_dns1",
    "set DNS DNSServer1=wan_dns1",
  ],
  rules: [
    policy("web_in", "wan all-nets", "core wan_ip", "https", forwardTo("web_server")),
    policy("server_updates", "dmz web_server", "wan all-nets", "http,https", "SourceAddressTranslation=Auto"),
  ],
  flows: [
    allow("wan", INTERNET, LEASED_IP, "tcp/443", { to: SERVER, ...LEASE }),
    deny("wan", INTERNET, LEASED_IP, "tcp/22"),
    deny("wan", INTERNET, PC, "tcp/443"),
    allow("dmz", SERVER, INTERNET, "tcp/80", { from: LEASED_IP }),
    deny("dmz", SERVER, INTERNET, "tcp/25"),
  ],
});

export const pppoe = office({
  line: ["dsl", LEASED_IP],
  objects: [
    "set IP4Address wan_ip Address=127.0.1.1",
    "set IP4Address wan_net Address=127.0.1.0/24",
    "delete IP4Address wan_gw",
    "add IP4Address dsl_ip Address=0.0.0.0",
    "add PPPoETunnel dsl EthernetInterface=wan IP=dsl_ip Network=all-nets Username=office@isp.example Password=Maple-Stoat-2748",
    "add IP4Address vpn_pool Address=10.99.0.10-10.99.0.50",
    "add SSLVPNInterface ssl_vpn OuterInterface=dsl ServerIP=dsl_ip ServerPort=8443 InnerIP=10.99.0.1 IPAddressPool=vpn_pool",
  ],
  rules: [
    policy("web_in", "dsl all-nets", "core dsl_ip", "https", forwardTo("web_server")),
    policy("vpn_to_lan", "ssl_vpn vpn_pool", "lan lan_net", "all_services"),
  ],
  flows: [
    allow("dsl", INTERNET, LEASED_IP, "tcp/443", { to: SERVER, ...LEASE }),
    allow("dsl", INTERNET, LEASED_IP, "tcp/8443", LEASE),
    deny("dsl", INTERNET, LEASED_IP, "tcp/22"),
    deny("dsl", INTERNET, PC, "tcp/3389"),
    allow("ssl_vpn", "10.99.0.11", PC, "tcp/3389"),
    deny("ssl_vpn", "10.99.0.11", SERVER, "tcp/22"),
  ],
});

const WAN2_IP = "192.0.2.2";

export const twoLines = office({
  line: ["wans", WAN_IP],
  objects: [
    `add IP4Address wan2_ip Address=${WAN2_IP}`,
    "add IP4Address wan2_net Address=192.0.2.0/29",
    "add IP4Address wan2_gw Address=192.0.2.1",
    "add Ethernet wan2 IP=wan2_ip Network=wan2_net",
    "add InterfaceGroup wans Members=wan,wan2",
    "cc RoutingTable main",
    "add Route Interface=wan Network=all-nets Gateway=wan_gw Metric=10 RouteMonitor=Yes MonitorGateway=Yes",
    "add Route Interface=wan2 Network=all-nets Gateway=wan2_gw Metric=20",
    "cc",
    "add RoutingTable second Ordering=Default",
    "cc RoutingTable second",
    "add Route Interface=wan2 Network=all-nets Gateway=wan2_gw",
    "cc",
    "add ServiceTCPUDP sip DestinationPorts=5060 Type=UDP",
    `add RoutingRule Name=calls ForwardRoutingTable=second ReturnRoutingTable=main ${filter("lan lan_net", "wans all-nets", "sip")}`,
    `add RoutingRule Name=replies ForwardRoutingTable=main ReturnRoutingTable=second ${filter("wan2 all-nets", "core wan2_ip", "all_services")}`,
  ],
  rules: [
    policy("web_in", "wans all-nets", "core wan_ip,wan2_ip", "https", forwardTo("web_server")),
    policy("offsite_backup", "dmz web_server", "wan all-nets", "ssh", NAT),
  ],
  flows: [
    allow("lan", PC, INTERNET, "udp/5060", { from: WAN2_IP }),
    allow("wan", INTERNET, WAN_IP, "tcp/443", { to: SERVER, condition: "which line is up" }),
    allow("wan2", INTERNET, WAN2_IP, "tcp/443", { to: SERVER }),
    deny("wan2", INTERNET, WAN2_IP, "tcp/22"),
    allow("dmz", SERVER, INTERNET, "tcp/22", { from: WAN_IP, condition: "which line is up" }),
    deny("dmz", SERVER, INTERNET, "tcp/25"),
  ],
});
