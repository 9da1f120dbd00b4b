// Reads the JSON fields that describe traffic, with no code of the analysis.
import ipaddr from "ipaddr.js";

/** Reads a field such as `any except a,b`. */
export function listed(field, isAny, isItem) {
  const [, any, items] = /^(any6?(?: except |$))?(.*)$/.exec(field);
  const isNamed = items !== "" && items.split(",").some(isItem);
  return any ? isAny && !isNamed : isNamed;
}

export function holdsAddress(item, address) {
  const number = (text) =>
    ipaddr
      .parse(text)
      .toByteArray()
      .reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);
  if (item.includes("/")) return ipaddr.parse(address).match(ipaddr.parseCIDR(item));
  const [first, last = first] = item.split("-");
  return number(first) <= number(address) && number(address) <= number(last);
}

function holdsNumber(span, number) {
  const [first, last = first] = span.split("-").map(Number);
  return first <= number && number <= last;
}

export function holdsService(field, { service, sourcePort }, firewall) {
  const [services, sourcePorts = "0-65535"] = field.split(" from port ");
  const [name, port] = (service !== "icmp" ? service : firewall.ipv6 ? "icmpv6/128" : "icmp/8").split("/");
  const protocol = { tcp: 6, udp: 17, icmp: 1, icmpv6: 58 }[name] ?? Number(port);
  const isItem = (item) => {
    const [kind, span] = item.split("/");
    return kind === "proto" ? holdsNumber(span, protocol) : kind === name && (!span || holdsNumber(span, Number(port)));
  };
  return listed(services, true, isItem) && sourcePorts.split(",").some((span) => holdsNumber(span, sourcePort));
}
