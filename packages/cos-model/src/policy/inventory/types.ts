import type { ObjectPath } from "../../tree/path.ts";

export interface ListedInterface {
  name: string;
  type: string;
  /** A `line` is a port towards the internet. */
  kind: "line" | "port" | "tunnel";
  /** The firewall's own on it. */
  addresses: string[];
  isLeased: boolean;
  /** What is routed to it, apart from default routes. */
  networks: string[];
  hasDefaultRoute: boolean;
  /** The interfaces that it runs over. */
  over: string[];
  /** A tunnel's far end, as addresses or else as it is named. */
  peer?: string;
  comment: string;
}

/** An address, a service or an interface, as a rule names it. */
export interface Resolved {
  name: string;
  /** What it surely holds, through all its groups, parted by commas. An FQDN address holds its host name. */
  values: string;
  /** What it holds besides under a condition, such as the network of an address that needs a login. */
  possible: string;
  /** The address or service objects that its groups come down to. */
  through: string;
  /** What else it depends on, such as `what shop.example.org resolves to`. */
  dependsOn: string[];
}

export interface ListedRule {
  /** Its place: `3`, `2/5` in a folder, or `guests/1` in another rule set. */
  index: string;
  ruleSet: string;
  path: ObjectPath;
  name: string;
  type: string;
  /** As the configuration words it, such as `NAT`. */
  action: string;
  /** `other` is a SAT, Goto or Return rule, or one of a type that we do not know. */
  verdict: "allow" | "deny" | "other";
  /** `ended` is past the last day of its schedule. */
  state: "enabled" | "disabled" | "ended";
  sourceInterface: Resolved;
  source: Resolved;
  destinationInterface: Resolved;
  destination: Resolved;
  service: Resolved;
  /** Such as `source becomes the outgoing interface's address`, or `goes on in guests`. */
  effects: string[];
  /** What the configuration alone does not settle about it, such as `the schedule nights`. */
  dependsOn: string[];
  isLogged: boolean;
  comment: string;
}

export interface ListedObject extends Resolved {
  kind: "address" | "service";
  type: string;
  /** For a group. */
  members: string[];
  comment: string;
}

export interface Inventory {
  /** Those that are enabled. */
  interfaces: ListedInterface[];
  /** Those of `main` first. */
  rules: ListedRule[];
  objects: ListedObject[];
}
