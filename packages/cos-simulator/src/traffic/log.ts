import { familyOf } from "../ip.ts";
import type { ConfigObject } from "../tree.ts";
import { IPSEC_TYPES, SSL_VPN_TYPES } from "../types/common.ts";
import type { Decision } from "./decision.ts";
import type { Outcome } from "./forwarding.ts";
import type { Packet } from "./matching.ts";

type Fields = Record<string, string | number | undefined>;

/** Syslog's number for facility local0 with the severity, and the firewall's own for the severity. */
const INFO = { pri: 134, prio: 1 };
const WARNING = { pri: 132, prio: 3 };

const EVENTS = {
  conn_open: { category: "CONN", id: "00600001", ...INFO },
  conn_close: { category: "CONN", id: "00600002", ...INFO },
  conn_open_natsat: { category: "CONN", id: "00600004", ...INFO },
  conn_close_natsat: { category: "CONN", id: "00600005", ...INFO },
  ruleset_reject_packet: { category: "RULE", id: "06000050", ...WARNING },
  ruleset_drop_packet: { category: "RULE", id: "06000051", ...WARNING },
};

/** What the firewall sends for a packet at `time`. A connection closes `seconds` later. */
export function logLines(packet: Packet, outcome: Outcome, time: Date, seconds: number): string[] {
  const { decision, obstacle } = outcome;
  const { LogEnabled, Action } = decision?.by?.rule.properties ?? {};
  if (!decision || obstacle || LogEnabled === "No" || Action === "FwdFast") return [];
  if (!decision.allowed) return [refusalLine(packet, decision, time)];

  const suffix = outcome.source || outcome.destination ? "_natsat" : "";
  const rules = { rule: nameOf(decision), ...satRules(outcome) };
  const flow = { ...connectionFields(packet, outcome), ...(suffix && translatedFields(packet, outcome)) };
  const totals = { origsent: 412, termsent: 1380, conntime: seconds };
  const closed = new Date(time.getTime() + seconds * 1000);
  return [
    line(`conn_open${suffix}`, time, { ...rules, conn: "open", ...flow }),
    line(`conn_close${suffix}`, closed, { action: "close", ...rules, conn: "close", ...flow, ...totals }),
  ];
}

function line(event: keyof typeof EVENTS, time: Date, fields: Fields): string {
  const { pri, category, prio, id } = EVENTS[event];
  let text = `<${pri}>[${time.toISOString().slice(0, 19).replace("T", " ")}] EFW: ${category}:`;
  for (const [name, value] of Object.entries({ prio, id, rev: 1, event, ...fields })) {
    if (value === undefined || value === "") continue;
    text += String(value).includes(" ") ? ` ${name}="${value}"` : ` ${name}=${value}`;
  }
  return text;
}

function refusalLine(packet: Packet, decision: Decision, time: Date): string {
  const { Action, Reject } = decision.by?.rule.properties ?? {};
  const action = Action === "Reject" || Reject === "Yes" ? "reject" : "drop";
  const { protocol, sourcePort, destinationPort } = packet;
  return line(`ruleset_${action}_packet`, time, {
    action,
    rule: decision.name,
    recvif: packet.sourceInterface,
    srcip: packet.sourceIp,
    destip: packet.destinationIp,
    ipproto: protocolOf(packet),
    ipdatalen: 40,
    ...(protocol === "ICMP"
      ? { icmptype: "ECHO_REQUEST", echoid: sourcePort, echoseq: 1 }
      : { srcport: sourcePort, destport: destinationPort }),
  });
}

/** A connection's two ends. A ping has its echo id in place of both ports. */
function ends(prefix: string, { protocol, sourceIp, sourcePort, destinationIp, destinationPort }: Packet): Fields[] {
  const [key, far] = protocol === "ICMP" ? ["id", sourcePort] : ["port", destinationPort];
  return [
    { [`${prefix}srcip`]: sourceIp, [`${prefix}src${key}`]: sourcePort },
    { [`${prefix}destip`]: destinationIp, [`${prefix}dest${key}`]: far },
  ];
}

function connectionFields(packet: Packet, { outgoing }: Outcome): Fields {
  const [from, to] = ends("conn", packet);
  return { connipproto: protocolOf(packet), connrecvif: packet.sourceInterface, ...from, conndestif: outgoing, ...to };
}

function translatedFields(packet: Packet, { source, destination }: Outcome): Fields {
  const hidden = source !== undefined && !isStatic(source.rule);
  const [from, to] = ends("connnew", {
    ...packet,
    sourceIp: source?.ip ?? packet.sourceIp,
    // NAT picks a port of its own.
    sourcePort: hidden ? 1024 + ((packet.sourcePort * 31) % 64_000) : packet.sourcePort,
    destinationIp: destination?.ip ?? packet.destinationIp,
    destinationPort: destination?.port ?? packet.destinationPort,
  });
  return { ...from, ...to };
}

function protocolOf({ protocol, destinationIp }: Packet): string {
  return protocol === "ICMP" && familyOf(destinationIp) === 6 ? "ICMPv6" : protocol;
}

function isStatic({ properties }: ConfigObject): boolean {
  return properties.Action === "SAT" || properties.SourceAddressTranslation === "SAT";
}

function satRules({ source, destination }: Outcome): Fields {
  return {
    satsrcrule: source && isStatic(source.rule) ? source.rule.properties.Name : undefined,
    satdestrule: destination?.rule.properties.Name,
  };
}

/** What is let in ahead of the rule set is logged under a built-in name. */
function nameOf({ name, by }: Decision): string {
  const type = by?.rule.type ?? "";
  if (IPSEC_TYPES.includes(type)) return "IPsecBeforeRules";
  if (SSL_VPN_TYPES.includes(type)) return "SSLVPNBeforeRules";
  return by?.place === "management" ? `${type.replace("RemoteMgmt", "")}BeforeRules` : name;
}
