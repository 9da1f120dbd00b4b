import type { ObjectPath } from "../tree/path.ts";

/** The first packet of a connection. */
export interface Flow {
  source: string;
  sourcePort?: number;
  destination: string;
  /** `icmp` is an echo request. A number is any other IP protocol. */
  protocol: "tcp" | "udp" | "icmp" | number;
  port?: number;
  /** With the protocol 1 or 58: another message than an echo request, as its type times 256 plus its code. */
  message?: number;
  /** Where it arrives. The default is the interface that the source is routed to. */
  inInterface?: string;
}

/** Many packets. Each item is an address, a network, a range, a port or a name, as it was typed. */
export interface FlowSet {
  sources: string[];
  sourcePort?: number;
  destinations: string[];
  services: string[];
  inInterface?: string;
}

export type Verdict = "allow" | "deny" | "unknown";

/** What a configuration cannot tell. */
export type DoubtKind =
  | "fqdn"
  | "user"
  | "schedule"
  | "geography"
  | "application"
  | "exclusion"
  | "dynamic-route"
  | "dynamic-address"
  | "routing-rule"
  | "interface"
  | "source-port"
  | "own-traffic"
  | "translation"
  | "undefined-name"
  | "disabled-object"
  | "unknown-type"
  | "unknown-property";

export type Cause =
  | "rule"
  | "no-rule"
  | "management"
  | "vpn"
  | "tunnel"
  | "ipv6-off"
  | "access-rule"
  | "reverse-path"
  | "no-route"
  | "several"
  | "too-large"
  | DoubtKind;

export interface TracedRoute {
  network: string;
  interface: string;
  gateway?: string;
  metric: number;
}

export interface Translation {
  /** Each is left out when it stays as it is, or cannot be told. */
  source?: string;
  destination?: string;
  port?: number;
  text: string;
}

export interface Published {
  /** The flow that ends up there. */
  flow: string;
  rule: string;
  verdict: "allow" | "unknown";
  otherwise?: "allow" | "deny";
}

export interface NearMiss {
  path: ObjectPath;
  rule: string | null;
  index: string;
  why: string;
}

export interface Trace {
  /** `partly` is for a set whose packets get different verdicts. */
  verdict: Verdict | "partly";
  /** For a set: one packet for each verdict. */
  examples?: (Trace & { flow: string })[];
  /** When the verdict is unknown for a condition such as a schedule: the verdict while no such condition holds. */
  otherwise?: "allow" | "deny";
  /** The rule that decides, if one does. */
  path?: ObjectPath;
  /** The deciding rule's name. Null when the verdict is unknown, no rule decides, or the rule has no name. */
  rule: string | null;
  /** Its place: `3`, `2/5` in a folder, or `guests/1` in another rule set. */
  index?: string;
  cause: Cause;
  reason: string;
  /** Null when there is none, or it cannot be told. */
  inInterface: string | null;
  outInterface: string | null;
  /** The interface by which an allowed packet leaves, after translation. */
  leavesBy: string | null;
  /** The destination of an allowed packet after translation, where that can be told. */
  endsUpAt?: string;
  /** The deciding rule has logging switched off. */
  isUnlogged?: true;
  /** A SAT rule that matched, and that no later rule completed. */
  incompleteSat?: string;
  /** How the source gets to this destination and port through a translation, where it does or may. */
  published?: Published[];
  route?: TracedRoute;
  translation?: Translation;
  /** The profiles that inspect an allowed connection, and may still end it. */
  inspection?: string[];
  nearMisses: NearMiss[];
  /** When the verdict is unknown, the command that asks the device. `ping` can send only TCP, UDP and ICMP. */
  ask?: string;
}

export interface TraceOptions {
  /** How many near misses to list. The default is none, since finding them reads every rule. */
  nearMisses?: number;
  /** The time by the firewall's clock. Without it, the hours of a schedule stay a condition. */
  at?: Date;
  /** Without `at`: answer for the first time from now on at which the flow is not denied, if there is one. */
  fromNowOn?: boolean;
}

/** The object that an answer is about. `type`, `name` and `index` are parts of its path, for a simple filter. */
export interface Located {
  path: ObjectPath;
  type: string;
  /** After its folder's, for an address in one. An object without a name goes by its type and index. */
  name: string;
  index?: string;
}

export interface Use extends Located {
  property: string;
  /** The objects that lead from the property to what was asked for, outermost first. */
  via: string[];
  disabled?: true;
  /** The property is unknown, and only holds the same text. */
  possible?: true;
}

/** How many objects there are of each type. */
export interface Understood {
  known: Record<string, number>;
  unknown: Record<string, number>;
  /** As `Type.Property`, for the known types. */
  unknownProperties: string[];
}

/** Where allowed packets end up. An address or the port is left out if it stays as it is, or cannot be told. */
export interface Destination {
  leavesBy: string | null;
  source?: string;
  destination?: string;
  port?: number;
}

export interface TrafficChange {
  interface: string;
  source: string;
  destination: string;
  service: string;
  /** The rule that now allows it; for closed traffic, the new rule that denies it or else the one that allowed it. */
  rule: string | null;
  /** Left out for a side that drops it. */
  was?: Destination;
  now?: Destination;
  /** If it does not hold now but later, such as `from 2027-01-05 00:00:00`. */
  when?: string;
  /** The destination is the one address that this interface has leased, somewhere in `destination`. */
  leasedTo?: string;
  /** Which way unknown traffic may go. */
  direction?: "opens" | "closes";
  dependsOn?: string;
  /** Why the text leaves it to the closing line. */
  aside?: string;
  /** In a change that is told by its rules: the one packet that the fields describe. It stands for many. */
  example?: string;
  /** With `example`: the rule that decides those packets without the changed one. */
  otherRule?: string | null;
  text: string;
}

/** A line of the Traffic section. It may stand for several changes. */
export interface TrafficLine {
  kind: "opens" | "closes" | "redirects" | "treats" | "may-open" | "may-close";
  /** It lets the internet reach something new. */
  isExposed: boolean;
  aside?: string;
  text: string;
}

/** An interface whose link, peer or gateway changes. Whether it still carries traffic depends on the other end. */
export interface LinkChange {
  interface: string;
  properties: string[];
  text: string;
}

export interface Risk {
  /** `login` is to our own SSH access, and `management` to that from other addresses. */
  kind: "login" | "management" | "untranslated" | "unencrypted" | "no-replies";
  text: string;
}

export interface TrafficComparison {
  opens: TrafficChange[];
  closes: TrafficChange[];
  /** It is allowed as before, and leaves by another interface or with other addresses. */
  redirects: TrafficChange[];
  /** It ends up as before, and is inspected, logged or refused in another way. */
  treats: TrafficChange[];
  unknown: TrafficChange[];
  links: LinkChange[];
  /** All of those, folded, and the most exposed first. */
  lines: TrafficLine[];
  risks: Risk[];
  /** False when the work budget ran out. What is listed is still true, but there may be more. */
  complete: boolean;
}
