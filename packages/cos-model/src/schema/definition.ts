// The words in which the schema is written. The tables are in types/, and schema.ts answers questions about them.

/** What a property can name. Objects of different kinds may share a name. */
export type Kind =
  | "address"
  | "service"
  | "interface"
  | "psk"
  | "schedule"
  | "rule-set"
  | "routing-table"
  | "user-database"
  | "certificate"
  | "ssh-key"
  | "ike-proposal"
  | "ipsec-proposal"
  | "client-pool"
  | "nat-pool"
  | "countries"
  | "alg"
  | "anti-virus"
  | "web-profile"
  | "file-control"
  | "email-control"
  | "dns-profile"
  | "voip-profile"
  | "application-rules"
  | "pipe"
  | "radius-server"
  | "radius-accounting"
  | "ldap-server";

/** `named` has a unique name. `indexed` goes by position, and its name may repeat. There is one of a `singleton`. */
export type Naming = "named" | "indexed" | "singleton";

export type Role =
  /** An entry of a rule set. Rules and their folders share one numbering. */
  | "rule"
  | "rule-folder"
  /** What it holds is named `folder/name`. */
  | "folder"
  /** It stands for its members. */
  | "group"
  /** An interface with a link of its own. */
  | "port"
  /** An interface that runs over others. */
  | "tunnel"
  | "route"
  /** It brings routes that the file does not list. */
  | "route-learner"
  | "management"
  /** It says how a connection is inspected. */
  | "profile"
  /** It decides neither whether a packet passes nor where it goes. */
  | "setup"
  | "note";

/** What a property does to traffic. `note` is text for people, and `unknown` is for a property that is not listed. */
export type Bearing = "matching" | "routing" | "translation" | "condition" | "inspection" | "none" | "note" | "unknown";

/** What a file cannot tell about a packet. */
export type Condition = "user" | "geography" | "application" | "exclusion";

/** It also says when two values are equal. A `keyword` is one of `choices` or a word that we have not met. */
export type ValueKind =
  | "text"
  | "switch"
  | "number"
  | "numbers"
  | "choice"
  | "keyword"
  | "words"
  | "date"
  | "references"
  | "secret"
  | "unknown";

export interface ValueDefinition {
  value: ValueKind;
  /** What `references` name. A secret that has one may be such an object's name instead. */
  target?: Kind;
  /** The order of its references counts, as in a chain of pipes. */
  isOrdered?: true;
  choices?: readonly string[];
  highest?: number;
  /** The IP version of the addresses that it spells out. */
  family?: 4 | 6;
  /** "" if it stays unset. By major version of cOS Core, from which each holds. Left out if it is not known. */
  default?: string | Readonly<Record<number, string>>;
  condition?: Condition;
  /** It counts only while this switch is on. */
  switchedBy?: string;
  /** We do not work out what it does to a connection, and only tell that it is set. */
  isTuning?: true;
  /** No command writes it. */
  isFixed?: true;
  /** A DHCP or PPPoE lease fills the address object that it names. */
  isLeased?: true;
  /** It names the interface that this one runs over. */
  isCarrier?: true;
  /** It names the firewall's own address. */
  isOwnAddress?: true;
  /** A setting of the SSH server. */
  isOfSsh?: true;
}

export interface PropertyDefinition extends ValueDefinition {
  bearing: Bearing;
  /** The vendor's reference gives its name and kind of value. Otherwise it comes from other public material. */
  isDocumented: boolean;
}

/** A key may list several names. One that ends in `*` stands for all that start so. */
export type Properties = Record<string, PropertyDefinition>;

/** A server in the firewall, which takes its packets ahead of the rules. */
export interface Server {
  tcp?: string;
  udp?: string;
  protocols?: string;
  /** The properties that give its interface, its address and its port, where it has any. */
  on?: string;
  address?: string;
  port?: string;
  /** The switch that leaves its packets to the rules when it is off. Without one, we do not know that it comes first. */
  beforeRules?: { type: string; property: string };
}

export interface TypeDefinition {
  /** `named` if left out. */
  naming?: Naming;
  /** The types that may hold it, where `ROOT_TYPE` is the top level. That alone if left out. */
  parents?: readonly string[];
  /** The optional word before the type in a command. "" if it has none, and left out if that is not known. */
  category?: string;
  /** The kind of reference that can name it. */
  kind?: Kind;
  role?: Role;
  /** What a rule does that has no `Action`. */
  action?: string;
  /** Its addresses come from a lease, always or while this switch is on. */
  lease?: true | string;
  server?: Server;
  /** No command adds or deletes one. */
  isFixed?: true;
  /** Each node of an HA pair has its own. */
  isPerNode?: true;
  /** The bearing of the properties that are not listed. `unknown` if left out. */
  unlisted?: Bearing;
  properties?: Properties;
}

export type Types = Record<string, TypeDefinition>;

export const ROOT_TYPE = "SecurityGateway";

type Values = Record<string, ValueDefinition>;

const group =
  (isDocumented: boolean) =>
  (bearing: Bearing, values: Values): Properties =>
    Object.fromEntries(Object.entries(values).map(([names, value]) => [names, { ...value, bearing, isDocumented }]));

export const documented = group(true);
export const undocumented = group(false);

const withDefault = (value: ValueDefinition, given: ValueDefinition["default"]): ValueDefinition =>
  given === undefined ? value : { ...value, default: given };

/** A property whose name we know, but not what it holds. */
export const unread: ValueDefinition = { value: "unknown" };
export const text: ValueDefinition = { value: "text" };
export const secret: ValueDefinition = { value: "secret" };
export const date: ValueDefinition = { value: "date", default: "" };
export const flag: ValueDefinition = { value: "switch" };
export const on: ValueDefinition = { value: "switch", default: "True" };
export const off: ValueDefinition = { value: "switch", default: "False" };
export const words = (given?: string): ValueDefinition => withDefault({ value: "words" }, given);
export const number = (given?: string, highest?: number): ValueDefinition =>
  withDefault({ value: "number", ...(highest && { highest }) }, given);
export const numbers = (highest: number, given?: string): ValueDefinition =>
  withDefault({ value: "numbers", highest }, given);
export const port = (given?: string): ValueDefinition => number(given, 65_535);
export const ports = (given?: string): ValueDefinition => numbers(65_535, given);
export const oneOf = (choices: string, given?: ValueDefinition["default"]): ValueDefinition =>
  withDefault({ value: "choice", choices: choices.split(" ") }, given);
export const keyword = (choices: string, given?: string): ValueDefinition =>
  withDefault({ value: "keyword", choices: choices.split(" ") }, given);
export const to = (target: Kind, given?: string): ValueDefinition =>
  withDefault({ value: "references", target }, given);

export const address: ValueDefinition = to("address", "");
export const iface: ValueDefinition = to("interface", "");
/** A filter. It may well default to the object that matches all. */
export const someAddress: ValueDefinition = to("address");
export const someInterface: ValueDefinition = to("interface");

export const LOGGING: Properties = documented("none", {
  LogEnabled: on,
  LogSeverity: keyword("Default", "Default"),
});
