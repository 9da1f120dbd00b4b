import { KNOWN_TYPES, propertiesOf } from "@pi-clavister/cos-model";

/** Words of headings, labels, states, options and messages. None is a name, a place or a line of business. */
const WORDS = `
  a about accept access account action activate activated activation active add added addr address admin administrator
  advanced after age agreement alert alerttype alg algorithm alive all allocated allow allowed already an and anti any app
  application are argument arp as at audit auth authentication auto available average avg backup bad base be been before
  behind black blacklist blacklisted block blocked bound buffer build bundle by byte cache came can cancel cannot category
  cert certificate cfg change changed check child cipher class clavister client close closed cluster code command comment
  commit committed config configuration configured conn connect connected connection console contain content context
  continue control copyright core cos could count counter cpu create created creation creationtime crit critical current
  currently daily data database date day dead default defined delete deleted demo denied deny description dest destiface
  destination destip destport detail device dh dhcp did direction disable disabled display displaying dns do does done down
  drop dropped dst duration dynamic else empty enable enabled encryption end endpoint enter entries entry error esp
  established ethernet event execute exist expiration expire expired expiry failed failure false fan feature file filter fin
  firewall flag flush folder for force format forward found fragbufs fragment from full functionality fwd fwdfast gateway
  global group gw ha hardware has hash have help high hit host hour http https hw icmp id identifier idle idp idx if iface
  ike in inactive inbound index info information initiator input integrity interface interval invalid ip ip4 ip6 ipsec ipv4 ipv6 is
  issue issued it item kb key last lease left length level licence license licensed life lifetime limit line lingering link
  list listed listtime load local lockdown log login lookup loss low mac main management manager mask master match
  matching max maximum mb mbps member memory message method metric min minimum minute missing mode model modified monitor
  monthly more ms mtu must name nat negotiating neighbor net netcon network never new next no none normal normally not nothing num
  number object occurrence of off oem ok old on one only open option optional or order other out outbound outgoing owner
  packet page parameter path pattern pbr peer pending per period permission pfs phase ping pipe platform please policy pool
  port prefix press prf priority product profile properties property proposal prot proto protocol ptr query quit range rate raw
  rawip read reason received receiver recursive recv reduced refer registered registration reject rekey remaining remark
  remote remove removed reply reputation required reserved responder restart result return right role route routing rpm rst
  rtt rule ruleset running sa sa-bundle sat schedule script sec secaas second see selected send sending sensor sent seq serial serv
  server service session set setting severity shared show showing shown shutdown signature silent since single size slave
  snoop source space specifies spi src srcif srciface srcip srcport ssh ssl standalone start stat state stateless static
  statistic status stop subnet subscription such support syn sync synchronized syntax system table tcp tcpudp temp
  temperature text than that the there this threshold throughput time timeout timezone tmout to total traffic translation
  true ttl tunnel type udp unable unblock unexpected unit unknown unlimited unrecognized until up update upgrade uptime usage
  use used user using utc valid validation value vendor verbose version via virus vlan volt voltage vpn warning was web
  weekly when white whitelist will with within write x year yes you zone
  mon tue wed thu fri sat sun tcp_open syn_rcvd syn_recv fin_rcvd fin_recv read-only nosuchtype`;

const KNOWN = new Set(
  [...WORDS.trim().split(/\s+/), ...KNOWN_TYPES.flatMap((type) => [type, ...propertiesOf(type).keys()])].map((word) =>
    word.toLowerCase(),
  ),
);
const PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;

function isListed(word: string): boolean {
  const lower = word.toLowerCase();
  return KNOWN.has(lower) || (lower.length > 2 && KNOWN.has(lower.replace(/s$/, "")));
}

/** A listed word, its plural, or a few of them run together, as in `StartTime`. */
export function isCommonWord(word: string): boolean {
  if (isListed(word)) return true;
  const parts = /^[a-z]{4,40}$/i.test(word) ? (word.match(PARTS) ?? []) : [];
  return parts.length > 1 && parts.every((part) => part.length > 1 && isListed(part));
}
