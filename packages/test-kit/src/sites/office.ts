/** An everyday packet, and what the site's owner means to happen to it. */
export interface SiteFlow {
  /** In the simulator, on its Thursday at 12:45. */
  verdict: "allow" | "deny";
  inInterface: string;
  source: string;
  destination: string;
  /** Such as `tcp/443` or `icmp`. */
  service: string;
  /** The translated source. */
  from?: string;
  /** The translated destination, with its port if that changes. */
  to?: string;
  /** What the verdict depends on that no file can settle. */
  condition?: string;
}

export interface Site {
  /** For the simulator's `configuration` option. It suits either `rules` switch. */
  configuration: readonly string[];
  flows: readonly SiteFlow[];
}

type Details = Pick<SiteFlow, "from" | "to" | "condition">;

const flow =
  (verdict: SiteFlow["verdict"]) =>
  (inInterface: string, source: string, destination: string, service: string, details: Details = {}): SiteFlow => ({
    verdict,
    inInterface,
    source,
    destination,
    service,
    ...details,
  });
export const allow = flow("allow");
export const deny = flow("deny");

export const PC = "192.168.1.20";
export const LAN_IP = "192.168.1.1";
export const WAN_IP = "203.0.113.2";
export const SERVER = "172.16.0.10";
export const INTERNET = "198.51.100.9";
/** What the simulator leases to its first DHCP or PPPoE line. */
export const LEASED_IP = "198.18.1.2";

export const NAT = "SourceAddressTranslation=NAT";
export const forwardTo = (host: string): string =>
  `DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=${host}`;

/** `from` and `to` are an interface and a network, such as `lan lan_net`. */
export function filter(from: string, to: string, service: string): string {
  const end = (side: string, pair: string): string => `${side}Interface=${pair.replace(" ", ` ${side}Network=`)}`;
  return `${end("Source", from)} ${end("Destination", to)} Service=${service}`;
}

export const policy = (name: string, from: string, to: string, service: string, more = ""): string =>
  `add IPPolicy Name=${name} ${filter(from, to, service)} ${more}`.trimEnd();

export const ipRule = (name: string, from: string, to: string, service: string, action: string): string =>
  `add IPRule Name=${name} ${filter(from, to, service)} Action=${action}`;

/** Turns the simulator's seed into three ports with no route, rule or tunnel, and a server in a private DMZ. */
const BARE = [
  "cc IPRuleSet main",
  ...[4, 3, 2, 1].map((index) => `delete IPPolicy ${index}`),
  "cc",
  "cc RoutingTable main",
  ...[5, 4, 3, 2, 1].map((index) => `delete Route ${index}`),
  "cc",
  "delete OSPFProcess p1",
  "delete IPsecTunnel branch_vpn",
  "delete PSK branch_psk",
  "delete IP4Address branch_net",
  "set IP4Address dmz_ip Address=172.16.0.1",
  "set IP4Address dmz_net Address=172.16.0.0/24",
  `set IP4Address web_server Address=${SERVER}`,
  // Every client of the simulator comes from 127.0.0.1.
  "set RemoteMgmtSSH ssh_mgmt Interface=lan Network=lan_net,127.0.0.1",
  "add IP4Address lan_pool Address=192.168.1.100-192.168.1.199",
  "add DHCPServer lan_dhcp Interface=lan IPAddressPool=lan_pool Netmask=255.255.255.0 DefaultGateway=lan_ip",
  "add IP4Address log_server Address=192.168.1.14",
  "add LogReceiverSyslog syslog IPAddress=log_server",
];

export const STATIC_LINE = ["set Ethernet wan DefaultGateway=wan_gw"];

interface Office {
  /** The interface towards the internet, and the address that outbound traffic gets. */
  line?: [iface: string, ip: string];
  objects: string[];
  /** These come before the rules that every office has. */
  rules: string[];
  flows: SiteFlow[];
}

/** A site whose LAN reaches the internet through NAT, and its own web server directly. */
export function office({ line: [wan, from] = ["wan", WAN_IP], objects, rules, flows }: Office): Site {
  return {
    configuration: [
      ...BARE,
      ...objects,
      "cc IPRuleSet main",
      ...rules,
      policy("lan_to_server", "lan lan_net", "dmz web_server", "http,https,ssh"),
      policy("ping_firewall", "lan lan_net", "core lan_ip", "all_icmp"),
      policy("lan_out", "lan lan_net", `${wan} all-nets`, "all_services", NAT),
      "cc",
    ],
    flows: [
      allow("lan", PC, INTERNET, "tcp/443", { from }),
      allow("lan", PC, INTERNET, "udp/53", { from }),
      allow("lan", PC, SERVER, "tcp/22"),
      deny("lan", PC, SERVER, "tcp/3306"),
      allow("lan", PC, LAN_IP, "icmp"),
      allow("lan", PC, LAN_IP, "tcp/22"),
      deny("dmz", SERVER, PC, "tcp/445"),
      deny("dmz", PC, INTERNET, "tcp/443"),
      ...flows,
    ],
  };
}
