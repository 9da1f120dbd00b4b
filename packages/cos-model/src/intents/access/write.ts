import type { Model } from "../../policy/model/model.ts";
import type { Rule } from "../../policy/model/rule.ts";
import type { Place } from "../../policy/reach/names.ts";
import { ANY_INTERFACE } from "../../policy/space/boxes.ts";
import { ALL_IPV4 } from "../../sets/addresses.ts";
import { covers, has, intersect, unite } from "../../sets/ranges.ts";
import { ALL_SERVICES, formatServices } from "../../sets/services.ts";
import { type Draft, type Position, plainName } from "../draft.ts";
import { addressFor, bareName, interfaceFor } from "../objects.ts";
import { addRule } from "../rules.ts";
import { serviceFor } from "../services.ts";
import { outboundAction } from "./outbound.ts";
import type { End, Part } from "./parts.ts";

export type Verb = "allow" | "deny";

/** The share of a part that one rule takes. A rule for just that, put right before it, changes nothing else. */
export function narrowedTo({ routing }: Model, part: Part, { filter }: Rule): Part {
  const end = (own: End, interfaces: Rule["filter"]["inInterface"], network: Rule["filter"]["source"]): End => {
    const addresses = own.addresses ?? part.family;
    const all = own.interfaces ?? [...routing.interfaces];
    return {
      places: own.places,
      interfaces: covers(interfaces.sure, ANY_INTERFACE)
        ? own.interfaces
        : all.filter((each) => has(interfaces.maybe, each)),
      addresses: covers(network.maybe, addresses) ? own.addresses : intersect(addresses, network.maybe),
    };
  };
  const [wanted, taken] = [part.set.services, filter.service.maybe].map((parts) =>
    unite(parts.map(({ services }) => services)),
  );
  const services = covers(taken ?? [], wanted ?? ALL_SERVICES)
    ? part.services
    : formatServices(intersect(wanted ?? [], taken ?? []));
  return {
    ...part,
    from: end(part.from, filter.inInterface, filter.source),
    to: end(part.to, filter.outInterface, filter.destination),
    services,
  };
}

export function writePart(
  draft: Draft,
  verb: Verb,
  part: Part,
  position: Position,
  more: Record<string, string>,
): void {
  const [from, to] = [part.from, part.to].map(({ places, interfaces, addresses }) => {
    const network = addressFor(draft, addresses ?? part.family, addresses ? places : []);
    const device = interfaces ? interfaceFor(draft, interfaces) : "any";
    const isInternet = places.every(({ kind }: Place) => kind === "internet");
    return { network, device, label: addresses ? bareName(network) : isInternet ? "internet" : device };
  }) as [Record<"network" | "device" | "label", string>, Record<"network" | "device" | "label", string>];
  const service = serviceFor(draft, part.services, part.family !== ALL_IPV4);
  const prefix = verb === "deny" ? "no_" : "";
  const names = [`${from.label}_to_${to.label}`, `to_${to.label}_${service}`, `to_${to.label}`].map(
    (name) => prefix + name + (part.family === ALL_IPV4 ? "" : "_v6"),
  );
  const name = names.find((each) => plainName(each).length === each.length) ?? (names[2] as string);
  const action = verb === "deny" ? { action: verb, more: {} } : outboundAction(draft.model, part);
  const filter = {
    inInterface: from.device,
    source: from.network,
    outInterface: to.device,
    destination: to.network,
    service,
  };
  addRule(draft, { name, action: action.action, filter, more: { ...action.more, ...more } }, position);
}
