import { propertyOf } from "../../schema/schema.ts";
import { formatAddress, PRIVATE, shift } from "../../sets/addresses.ts";
import { has, NOTHING, type Point } from "../../sets/ranges.ts";
import { isOn, itemsOf } from "../../tree/properties.ts";
import { mention } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { type Mapping, natAddressOf, type Rewrite, type Rewrites, rewritesOf } from "../model/rewrites.ts";
import type { Rule } from "../model/rule.ts";
import { DESTINATION, OUT, type Packet, SERVICE, SOURCE } from "../space/boxes.ts";
import type { Translation } from "../types.ts";
import { sentence } from "../words.ts";
import type { Journey } from "./judge.ts";

/** A new address, or the words for one that cannot be told. */
type Target = Point | string;

function apply(mapping: Mapping, address: Point): Target {
  if (mapping.kind === "one") return mapping.address;
  if (mapping.kind === "shift") return shift(address, mapping.by);
  return mapping.kind === "unknown" ? mapping.words : "the outgoing interface's address";
}

/** Those of the rule's rewrites that apply to the packet. */
function rewritesFor(rule: Rule, packet: Packet, model: Model): Rewrites {
  const { source, destination } = rule.builtIn ? ({} as Rewrites) : rewritesOf(rule, model);
  const onlyTo = source?.onlyTo;
  const applies = !onlyTo || (has(PRIVATE, packet[SOURCE]) && has(onlyTo, packet[DESTINATION]));
  return { source: applies ? source : undefined, destination };
}

function newPort({ port }: Rewrite, { filter }: Rule, service: Point): number | undefined {
  if (!port?.isTransposed) return port?.base;
  const { services = NOTHING } = filter.service.sure.find((part) => has(part.services, service)) ?? {};
  const protocolStart = Number(service) - (Number(service) % 65_536);
  const lowest = services.find((edge, at) => at % 2 === 0 && edge >= protocolStart && edge <= service) ?? protocolStart;
  return port.base + Number(service) - Number(lowest);
}

/** How the addresses of an allowed packet are rewritten. The first rule to translate a side decides that side. */
export function translationOf(model: Model, { scan: { packet, hits }, lookup }: Journey): Translation | undefined {
  const passed = hits
    .filter(({ rule }) => !rule.builtIn && (rule.action === "translate" || rule.action === "allow"))
    .map(({ rule, isSure }) => ({ rule, isSure, ...rewritesFor(rule, packet, model) }));
  const [source, destination] = (["source", "destination"] as const).map((side) => {
    const hit = passed.find((each) => each.isSure && each[side]);
    return hit?.[side] && { rule: hit.rule, rewrite: hit[side] };
  });
  const doubtful = passed.find((hit) => !hit.isSure && (source || destination || hit.source || hit.destination));
  if (!source && !destination) {
    return doubtful && { text: sentence(`None, unless ${mention(doubtful.rule.entry)} applies`) };
  }

  const newDestination = destination && apply(destination.rewrite.to, packet[DESTINATION]);
  const sourceMapping = (mapping: Mapping): Mapping => {
    if (mapping.kind !== "interface" || typeof newDestination === "string" || typeof packet[SOURCE] !== "number")
      return mapping;
    // A translated destination is routed anew.
    const exits = newDestination === undefined ? [packet[OUT]] : lookup.table.lookUp(newDestination).exits;
    const name = exits.length === 1 ? model.numbers.names[Number(exits[0])] : undefined;
    return natAddressOf(model.catalogue.find("interface", name ?? ""), model);
  };
  const newSource = source && apply(sourceMapping(source.rewrite.to), packet[SOURCE]);
  const port = destination && newPort(destination.rewrite, destination.rule, packet[SERVICE]);

  const shown = (to: Target = ""): string => (typeof to === "string" ? to : formatAddress(to));
  const withPort = port === undefined ? "" : ` port ${port}`;
  const clauses = [
    source && `source becomes ${shown(newSource)} (${mention(source.rule.entry)})`,
    destination && `destination becomes ${shown(newDestination)}${withPort} (${mention(destination.rule.entry)})`,
  ];
  const words = `The ${clauses.filter(Boolean).join(", and the ")}`;
  if (doubtful) return { text: sentence(`${words}, unless ${mention(doubtful.rule.entry)} applies`) };
  const isTold = (to: Target | undefined): boolean => to !== undefined && typeof to !== "string";
  return {
    ...(isTold(newSource) && { source: shown(newSource) }),
    ...(isTold(newDestination) && { destination: shown(newDestination) }),
    ...(port !== undefined && { port }),
    text: sentence(words),
  };
}

/** The profiles that are switched on in a rule. */
export function inspectionOf({ object }: Entry): string[] {
  return Object.keys(object.properties).flatMap((property) => {
    const { bearing, switchedBy } = propertyOf(object.type, property);
    return bearing === "inspection" && switchedBy && isOn(object, switchedBy) ? itemsOf(object, property) : [];
  });
}
