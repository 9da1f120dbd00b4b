import { defaultOf, propertyOf } from "../../schema/schema.ts";
import { itemsOf, textOf } from "../../tree/properties.ts";
import type { Catalogue } from "../model/catalogue.ts";
import { mappingKey } from "../model/delivery.ts";
import { FILTER_PROPERTIES } from "../model/filter.ts";
import { treatmentsOf } from "../model/handling.ts";
import { basisOf } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { rewritesOf } from "../model/rewrites.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import type { DoubtKind } from "../types.ts";

/** The others keep a state of their own, such as which server is next. */
const PLAIN_TYPES = new Set(["IPPolicy", "IPRule", "StatelessPolicy"]);
/** These say only which packets a rule matches, and nothing of what it does to them. */
const NARROWING: ReadonlySet<DoubtKind> = new Set<DoubtKind>([
  "schedule",
  "user",
  "geography",
  "fqdn",
  "dynamic-address",
  "dynamic-route",
]);

/** Tells how a rule lets packets through, whichever they are and whenever it matches. */
export class Passages {
  readonly #model: Model;
  readonly #keys = new Map<Rule, string | undefined>();

  constructor(model: Model) {
    this.#model = model;
  }

  /** Equal for rules that do the same to a packet. Undefined if it does not allow, or we cannot tell all that it does. */
  of(rule: Rule): string | undefined {
    if (!this.#keys.has(rule)) this.#keys.set(rule, isUnderstood(rule) ? keyOf(rule, this.#model) : undefined);
    return this.#keys.get(rule);
  }
}

function isUnderstood(rule: Rule): boolean {
  const { type, properties } = rule.entry.object;
  if (rule.action !== "allow" || rule.builtIn || !PLAIN_TYPES.has(type)) return false;
  const isTuned = (property: string): boolean =>
    propertyOf(type, property).isTuning === true && properties[property] !== defaultOf(type, property);
  return !Object.keys(properties).some(isTuned) && doubtsOfRule(rule).every(({ kind }) => NARROWING.has(kind));
}

function keyOf(rule: Rule, model: Model): string {
  const { object } = rule.entry;
  const { source, destination } = rewritesOf(rule, model);
  const service = textOf(object, "Service") ?? "";
  // An address that we cannot work out may be counted from the start of the rule's network, as a port is from its service's.
  const isUnsure = (source?.to.kind === "unknown" && !source.onlyTo) || destination?.to.kind === "unknown";
  return JSON.stringify([
    basisOf(treatmentsOf(rule, model.catalogue)),
    (destination?.port?.isTransposed || hasSettings(service, model.catalogue)) && service,
    source && `${mappingKey(source.to)} ${source.onlyTo}`,
    destination && [mappingKey(destination.to), destination.port],
    isUnsure &&
      Object.entries(object.properties).filter(
        ([property]) =>
          [FILTER_PROPERTIES.source, FILTER_PROPERTIES.destination].includes(property) ||
          propertyOf(object.type, property).bearing === "translation",
      ),
  ]);
}

/** Whether a service or a member of it does more than match, such as with an ALG, a SYN relay or a timeout. */
function hasSettings(name: string, catalogue: Catalogue): boolean {
  const names = new Set([name]);
  for (const each of names) {
    const object = catalogue.find("service", each)?.object;
    if (!object) continue;
    for (const member of itemsOf(object, "Members")) names.add(member);
    for (const property in object.properties) {
      const { bearing, default: given } = propertyOf(object.type, property);
      const isSetting = bearing === "inspection" || (bearing === "none" && given !== undefined);
      if (isSetting && textOf(object, property) !== defaultOf(object.type, property)) return true;
    }
  }
  return false;
}
