// What we assume of a type or property that the tables do not list, by its name alone.
import type { Bearing, PropertyDefinition, Role, TypeDefinition } from "./definition.ts";

const ROLES: readonly [RegExp, Role][] = [
  [/Folder$/, "folder"],
  [/^RemoteMgmt(?!.*Settings$)/, "management"],
  [/Zone|Group$/, "group"],
  [/^(?!OSPF)\w*(?:Tunnel|VPN|Interface)$|^(?:L2TP|PPTP)\w*(?:Client|Server)$/, "tunnel"],
  [/^LogReceiver/, "setup"],
  // These have a rule's filter, but lists of their own.
  [/^(?!IDP|Threshold|IGMP)\w*(?:Policy|Rule)$/, "rule"],
];

const PARENTS: readonly [RegExp, string[]][] = [
  [/(?:Policy|Rule)$/, ["IPRuleSet", "IPRuleFolder"]],
  [/Route6?$/, ["RoutingTable"]],
  [/Address|Group$/, ["AddressFolder"]],
];

export function guessType(type: string): TypeDefinition {
  const role = ROLES.find(([names]) => names.test(type))?.[1];
  const naming = type.endsWith("Settings") ? "singleton" : /(?:Rule|Policy|Route6?)$/.test(type) && "indexed";
  const parents = PARENTS.find(([names]) => names.test(type))?.[1];
  return {
    ...(role && { role }),
    ...(role === "tunnel" && { kind: "interface" }),
    ...(naming && { naming }),
    ...(parents && { parents }),
  };
}

const SECRET = /(?:password|passwd|passphrase|secret|community|token|(?<!Public)Key|PIN|PSKAscii|PSKHex)(?:\.\d+)?$/i;
const SWITCH = /^(?:Allow|Enable|Use|Require)[A-Z]/;

export function guessProperty(property: string, bearing: Bearing = "unknown"): PropertyDefinition {
  const guess: PropertyDefinition = { value: "unknown", bearing, isDocumented: false };
  if (property === "CertificateData" || property === "PrivateKey") guess.isFixed = true;
  // Groups have exclusions, under a name that no source gives.
  if (/Exclu/i.test(property)) return { ...guess, bearing: "condition", condition: "exclusion", isFixed: true };
  return SECRET.test(property) ? { ...guess, value: "secret" } : guess;
}

/** A name such as `AllowPassword` sounds like a secret's, but may be a switch's. */
export function mayBeSwitch(property: string): boolean {
  return SWITCH.test(property);
}

/** An activation may change it by itself. */
export function isVolatile(property: string): boolean {
  return property === "Index" || property.startsWith("Active");
}

/** A key that is given to it must be hexadecimal. The name may be as it was typed. */
export function takesHex(property: string): boolean {
  return /hex/i.test(property);
}
