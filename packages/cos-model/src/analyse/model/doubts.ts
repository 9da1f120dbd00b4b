import { signatureOf } from "../../compare/match.ts";
import { COMMON_PROPERTIES, definitionOf, textOf } from "../../schema.ts";
import type { ConfigObject } from "../../tree.ts";
import { mention } from "../mention.ts";
import type { DoubtKind } from "../types.ts";
import type { Entry } from "./catalogue.ts";

/** Something that the configuration does not settle. */
export interface Doubt {
  kind: DoubtKind;
  /** Completes "it depends on …". */
  subject: string;
  /** The settings behind it. While they stay the same, so does the answer that we cannot know. */
  basis: string;
}

export function doubt(kind: DoubtKind, subject: string, basis = ""): Doubt {
  return { kind, subject, basis: `${kind} ${basis || subject}` };
}

/** An object and all that it holds as text, apart from comments. */
export function contentOf(object: ConfigObject): string {
  return signatureOf(object, "Comments") + object.children.map(contentOf).join("");
}

/** Properties beyond the schema that change neither which packets match nor whether they pass. */
const HARMLESS = [
  /^(?:Index|Description|Attribute|Tags?|Log\w*)$/,
  // How an address or port is translated
  /^(?:Source|Dest)(?:New|Base)\w+$/,
  // What is done with a connection once it is allowed
  /^(?:MaxSessions|SYNRelay|PassICMPReturn|ForwardICMPErrors|EnableIPv4PathMTUDiscovery|ALG|Protocol)$/,
  /^(?:AntiVirus|AV_\w+|WebControl|Web_\w+|FileControl|FC_\w+|EmailControl|EC_\w+|(?:FTP|VoIP|DNS|TFTP|Syslog)(?:Control|_\w+))$/,
  // Routes: ARP, and the details of monitoring, which RouteMonitor turns on
  /^(?:ProxyARP\w+|ProxyND\w+|Monitor\w+|Reachability\w*|MTU|BroadcastFwd)$/,
];

const CONDITIONS: readonly [RegExp, DoubtKind, string][] = [
  [/^(?:(?:Source|Destination)UserGroup|UserAuthGroups|NoDefinedCredentials)$/, "user", "who is logged in"],
  [/GeoFilter$/, "geography", "the country of an address"],
  [/^App(?:Filter|Control)$/, "application", "the application"],
  [/Exclu/i, "exclusion", "the exclusions"],
];
/** These count only while the switch that they belong to is on. */
const SWITCHED_BY = /^(?:AppFilterList|AppRouting|AC_\w+)$/;
const SWITCHED_OFF = /^(?:False|None|any-region)$/i;

export function isKnownProperty(type: string, property: string): boolean {
  const { refers = {}, plain = {}, secrets = [] } = definitionOf(type) ?? {};
  return (
    COMMON_PROPERTIES.has(property) ||
    Object.hasOwn(refers, property) ||
    Object.hasOwn(plain, property) ||
    secrets.includes(property)
  );
}

type Meaning = "settled" | "unknown" | (typeof CONDITIONS)[number];
const MEANINGS = new Map<string, Map<string, Meaning>>();

function meaningOf(type: string, property: string): Meaning {
  const condition = CONDITIONS.find(([names]) => names.test(property));
  const harmless = isKnownProperty(type, property) || HARMLESS.some((names) => names.test(property));
  return condition ?? (harmless ? "settled" : "unknown");
}

/** What an object's type and properties leave open. The caller interprets those that match `understood`. */
export function doubtsOf(entry: Entry, understood?: RegExp): Doubt[] {
  const { object } = entry;
  const { type, properties } = object;
  if (!definitionOf(type))
    return [doubt("unknown-type", `${mention(entry)}, of the unknown type ${type}`, contentOf(object))];
  const meanings = MEANINGS.get(type) ?? new Map<string, Meaning>();
  MEANINGS.set(type, meanings);
  const doubts: Doubt[] = [];
  for (const property in properties) {
    const meaning = meanings.get(property) ?? meaningOf(type, property);
    if (meaning === "settled") meanings.set(property, meaning);
    if (meaning === "settled" || understood?.test(property) || SWITCHED_BY.test(property)) continue;
    const value = textOf(object, property) ?? "";
    const basis = `${property}=${value}`;
    if (meaning === "unknown")
      doubts.push(doubt("unknown-property", `the unknown property ${property} of ${mention(entry)}`, basis));
    else if (!SWITCHED_OFF.test(value)) {
      const details = Object.entries(properties).filter(([other]) => SWITCHED_BY.test(other));
      doubts.push(doubt(meaning[1], `${meaning[2]} (${property} of ${mention(entry)})`, `${basis} ${details}`));
    }
  }
  if (properties.AppFilterList !== undefined && properties.AppFilter === undefined) {
    doubts.push(
      doubt("application", `the application (AppFilterList of ${mention(entry)})`, `${properties.AppFilterList}`),
    );
  }
  return doubts;
}
