import type { Kind } from "./definition.ts";

const oneOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join(" ").replaceAll(" ", "|")})$`);

/** No file marks what a firewall comes with. These lists err on the side of a missed finding. */
const NAMES: Partial<Record<Kind, RegExp>> = {
  address: oneOf("all-nets6? localhost6? InterfaceAddresses/.*"),
  service: oneOf(
    "all_(?:services|icmp|icmpv6|tcp|udp|tcpudp|tcpudpicmp|tcpudpicmpv6) ping6?-(?:in|out)bound",
    "https?(?:-(?:all|in|in-all|outbound|outbound-av|outbound-wcf|outbound-av-wcf))? ssh(?:-in)? telnet smtp(?:-in)?",
    "dns-(?:all|tcp|udp) ftp(?:-(?:inbound|outbound|internal|passthrough|outbound-av|passthrough-av))? tftp(?:-passthrough)?",
    "pop3 imap ntp snmp(?:-trap)? syslog ldaps? radius(?:-acct)? rdp bootp[cs] echo chargen time finger gopher ident nfs-(?:tcp|udp)",
    "ike ipsec-(?:ah|esp|natt|suite) l2tp-(?:ctl|encap|ipsec|raw) pptp-(?:ctl|suite) (?:gre|ipip)-encap ipcomp igmp rsvp",
    "epmap microsoft-ds ms-sql-[ms] netbios-(?:dgm|name|ssn) smb-all lpr rcmd rexec rlogin wins netcon sip-udp h323(?:-gatekeeper)?",
  ),
  interface: oneOf("any core"),
  "rule-set": oneOf("main"),
  "routing-table": oneOf("main"),
  "user-database": oneOf("AdminUsers"),
  certificate: oneOf("HTTPSAdminCert AdminCert"),
  "ike-proposal": oneOf("High Medium Standard Deprecated-\\w+"),
  "ipsec-proposal": oneOf("High Medium Standard Deprecated-\\w+"),
};

/** What a firewall makes for each of its interfaces: `lan_ip`, `wan_gw`, or on older ones `lannet`. */
const OF_INTERFACE = /^(.+?)(?:_(?:ip6?|net6?|gw6?|br|dns\d)|net)$/;

export function mayBePredefined(kind: Kind, name: string, isInterface: (name: string) => boolean): boolean {
  if (NAMES[kind]?.test(name)) return true;
  const [, owner] = (kind === "address" && OF_INTERFACE.exec(name)) || [];
  return owner !== undefined && isInterface(owner);
}

/** The names that every packet matches. */
export const MATCH_ALL: ReadonlySet<string> = new Set(["any", "all-nets", "all-nets6", "all_services"]);

/** The addresses of the name servers that an interface's lease brings. */
export function leasedNameServers(name: string): string[] {
  return [`${name}_dns1`, `${name}_dns2`];
}
