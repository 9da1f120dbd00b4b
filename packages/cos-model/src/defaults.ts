import { definitionOf } from "./schema.ts";

/** What a firewall never fills in by itself. */
const NEVER_DEFAULTED = /^(?:Comments|Disabled|Schedule|(?:UserAuth)?Groups|SSHKeys|\w+UserGroup|Address.*)$|Ports$/;
const MATCHES_ALL = /^(?:any|all-nets6?|all_services)$/;

/**
 * Whether this value could be the property's default. A file leaves most defaults out and `show` lists them all, and we
 * know only some, so such a value may come and go without anyone having edited it.
 */
export function mayBeDefault(type: string, property: string, value: string | null): boolean {
  const { refers = {}, plain = {} } = definitionOf(type) ?? {};
  if (plain[property]) return plain[property] === value;
  if (NEVER_DEFAULTED.test(property) || /^(?:NAT|SAT)$/.test(value ?? "")) return false;
  const namesTraffic =
    Object.hasOwn(refers, property) && /^(?:address|service|interface|psk)$/.test(refers[property] ?? "");
  return !namesTraffic || MATCHES_ALL.test(value ?? "");
}
