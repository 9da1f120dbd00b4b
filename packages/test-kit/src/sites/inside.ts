// Sites that differ in what lies behind the firewall.
import {
  allow,
  deny,
  forwardTo,
  INTERNET,
  ipRule,
  LAN_IP,
  NAT,
  office,
  PC,
  policy,
  SERVER,
  STATIC_LINE,
  WAN_IP,
} from "./office.ts";

const PHONE = "10.0.20.30";
const GUEST = "10.0.30.40";
const PRINTER = "192.168.1.40";

export const vlans = office({
  objects: [
    ...STATIC_LINE,
    "add AddressFolder Nets",
    "add IP4Address Nets/voice Address=10.0.20.0/24",
    "add IP4Address Nets/guest Address=10.0.30.0/24",
    `add IP4Address printer Address=${PRINTER}`,
    "add RoutingTable guests Ordering=Only",
    "add VLAN voice BaseInterface=lan VLANID=20 IP=10.0.20.1 Network=Nets/voice",
    "add VLAN guest BaseInterface=lan VLANID=30 IP=10.0.30.1 Network=Nets/guest MemberOfRoutingTable=Specific RoutingTable=guests",
    "cc RoutingTable guests",
    "add Route Interface=wan Network=all-nets Gateway=wan_gw",
    "cc",
    "add ServiceTCPUDP sip DestinationPorts=5060 Type=UDP",
    "add ServiceTCPUDP ipp DestinationPorts=631",
    "add ScheduleProfile open_hours Mon=8-18 Tue=8-18 Wed=8-18 Thu=8-18 Fri=8-18",
    "add ScheduleProfile old_fair Thu=0-24 StartDate=2025-03-01 EndDate=2025-03-08",
  ],
  rules: [
    policy("calls", "voice Nets/voice", "wan all-nets", "sip", NAT),
    // `main` has no route to the guests, so this traffic would otherwise leave by wan.
    policy("not_to_guests", "lan lan_net", "any Nets/guest", "all_services", "Action=Deny"),
    policy("manage_phones", "lan lan_net", "voice Nets/voice", "https"),
    policy("fax_to_printer", "voice Nets/voice", "lan printer", "ipp"),
    ipRule("guest_dns", "guest Nets/guest", "any all-nets", "dns-udp", "SAT SATTranslateToIP=203.0.113.53"),
    ipRule("guest_dns_out", "guest Nets/guest", "any all-nets", "dns-udp", "NAT"),
    policy("guest_web", "guest Nets/guest", "wan all-nets", "https", `${NAT} Schedule=open_hours`),
    policy("fair_ssh", "guest Nets/guest", "wan all-nets", "ssh", `${NAT} Schedule=old_fair`),
  ],
  flows: [
    allow("voice", PHONE, INTERNET, "udp/5060", { from: WAN_IP }),
    deny("voice", PHONE, INTERNET, "tcp/443"),
    allow("lan", PC, PHONE, "tcp/443"),
    allow("voice", PHONE, PRINTER, "tcp/631"),
    deny("voice", PHONE, PC, "tcp/631"),
    deny("voice", PHONE, LAN_IP, "tcp/22"),
    allow("guest", GUEST, INTERNET, "udp/53", { from: WAN_IP, to: "203.0.113.53" }),
    allow("guest", GUEST, INTERNET, "tcp/443", { from: WAN_IP, condition: "the hour" }),
    deny("guest", GUEST, INTERNET, "tcp/22"),
    deny("guest", GUEST, PRINTER, "tcp/631"),
    deny("lan", PC, GUEST, "tcp/445"),
  ],
});

const MAIL = "172.16.0.25";

export const portForwards = office({
  objects: [
    ...STATIC_LINE,
    `add IP4Address mail_server Address=${MAIL}`,
    "add ServiceTCPUDP smtp DestinationPorts=25",
    "add ServiceTCPUDP ssh_outside DestinationPorts=2222",
    "add ServiceTCPUDP cameras DestinationPorts=8001-8004",
    "add GeolocationFilter home Countries=SE,NO",
  ],
  rules: [
    policy("web_in", "wan all-nets", "core wan_ip", "https", forwardTo("web_server")),
    policy("web_from_lan", "lan lan_net", "core wan_ip", "https", `${forwardTo("web_server")} ${NAT}`),
    policy(
      "ssh_in",
      "any all-nets",
      "core wan_ip",
      "ssh_outside",
      `${forwardTo("web_server")} DestPortAction=SinglePort DestNewSinglePort=22 SourceGeoFilter=home`,
    ),
    ipRule("mail_sat", "any all-nets", "core wan_ip", "smtp", "SAT SATTranslateToIP=mail_server"),
    ipRule("mail_from_lan", "lan lan_net", "core wan_ip", "smtp", "NAT"),
    ipRule("mail_in", "wan all-nets", "core wan_ip", "smtp", "Allow"),
    ipRule(
      "cameras_sat",
      "wan all-nets",
      "core wan_ip",
      "cameras",
      "SAT SATTranslateToIP=172.16.0.30 SATTranslateToPort=9001",
    ),
    ipRule("cameras_in", "wan 198.51.100.0/28", "core wan_ip", "cameras", "Allow"),
    policy(
      "mail_out",
      "dmz mail_server",
      "wan all-nets",
      "smtp",
      "SourceAddressTranslation=SAT SATSourceAddressAction=SingleIP SourceNewIP=203.0.113.25",
    ),
  ],
  flows: [
    allow("wan", INTERNET, WAN_IP, "tcp/443", { to: SERVER }),
    allow("lan", PC, WAN_IP, "tcp/443", { from: "172.16.0.1", to: SERVER }),
    deny("wan", INTERNET, SERVER, "tcp/443"),
    deny("wan", INTERNET, WAN_IP, "tcp/80"),
    allow("wan", INTERNET, WAN_IP, "tcp/2222", { to: `${SERVER}:22`, condition: "the sender's country" }),
    deny("lan", PC, WAN_IP, "tcp/2222"),
    allow("wan", INTERNET, WAN_IP, "tcp/25", { to: MAIL }),
    allow("lan", PC, WAN_IP, "tcp/25", { from: "172.16.0.1", to: MAIL }),
    deny("dmz", SERVER, WAN_IP, "tcp/25"),
    allow("wan", INTERNET, WAN_IP, "tcp/8003", { to: "172.16.0.30:9003" }),
    deny("wan", "198.51.100.77", WAN_IP, "tcp/8003"),
    allow("dmz", MAIL, INTERNET, "tcp/25", { from: "203.0.113.25" }),
  ],
});
