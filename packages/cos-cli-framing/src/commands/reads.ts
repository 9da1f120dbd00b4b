const BARE = /^$/;
const ANYTHING = /^/;
/** A name, an address or a number. A quoted word may still be an option. */
const OPERAND = "[^-\"'\\\\].*";

/** Exactly these options. One that ends in `=` takes a value, and `operand` stands for any word that is no option. */
function only(options: string): RegExp {
  const forms = options.split(" ").map((name) => (name === "operand" ? OPERAND : `-${name.replace(/=$/, "=\\S+")}`));
  return new RegExp(`^(?:${forms.join("|")})$`);
}

const TRAFFIC_FILTER = "protocol= srcip= srcport= srciface= destip= destport= destiface=";

/**
 * For each verb, the arguments that keep it read-only. The same verb often changes state with another option, and
 * options can be abbreviated, so this lists what is allowed.
 */
const READ_ONLY_ARGUMENTS = new Map<string, RegExp>([
  ...[
    "appcontrol",
    "cfglog",
    "cpuid",
    "cryptostat",
    "dconsole",
    "frags",
    "ha",
    "history",
    "linkmon",
    "mem",
    "memory",
    "neighborcache",
    "routemon",
    "stats",
    "sysmsgs",
    "techsupport",
    "time",
    "uarules",
  ].map((verb) => [verb, BARE] as const),
  ...["help", "ls", "show"].map((verb) => [verb, ANYTHING] as const),
  ...["hostmon", "ifstat", "netobjects", "services", "settings", "vlan"].map(
    (verb) => [verb, only("operand verbose num=")] as const,
  ),
  ["about", only("verbose")],
  ["arp", only("operand show ip= hw= num=")],
  ["blacklist", only("show black white dynamic listtime creationtime info alerttype all num=")],
  ["connections", only(`show verbose all ipv4 ipv6 num= ${TRAFFIC_FILTER}`)],
  ["dhcp", only("operand list show")],
  ["dhcpserver", only("show rules leases")],
  ["dns", only("list cache query=")],
  ["hwm", only("all verbose")],
  ["ike", only("show tunnels stat verbose num= tunnel=")],
  ["ipsec", only("show stat verbose num= tunnel=")],
  ["ipsecstats", only("operand u verbose num num=")],
  ["ipsectunnels", only("num=")],
  ["license", only("show")],
  ["nd", only("operand show ip= num=")],
  ["ospf", only("iface area neighbor route database verbose")],
  ["pcapdump", only("operand show status")],
  ["ping", only("operand verbose v 6 tcp udp port= srcif= srcip= srcport= pbr= count= length=")],
  ["routes", only("operand all verbose tables num= lookup=")],
  ["rules", only("operand verbose num= type= ruleset=")],
  ["script", only("show name=")],
  ["sessionmanager", only("list")],
  ["traceroute", only("operand 6 count= maxhops= starthop= size= srcip= pbr= timeout= noresolve nodelay")],
  ["updatecenter", only("status")],
  ["userauth", only("list privilege verbose num=")],
]);

/** With these, a real packet leaves under a source of the caller's choice. */
export function forgesSource([verb = "", ...rest]: string[]): boolean {
  return ["ping", "traceroute"].includes(verb) && rest.some((word) => /^-src(?:if|ip)=/.test(word));
}

/** `words` are in lower case. */
export function isReadOnly([verb = "", ...rest]: string[]): boolean {
  const allowed = READ_ONLY_ARGUMENTS.get(verb);
  return allowed !== undefined && rest.every((word) => allowed.test(word));
}
