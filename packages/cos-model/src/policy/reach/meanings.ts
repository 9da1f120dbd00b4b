// A name in a standing rule means what it meant before a change, as well as after it.

import { formatNetworks, PUBLIC } from "../../sets/addresses.ts";
import { covers, intersect, NOTHING, numbersIn, type Ranges, subtract, unite } from "../../sets/ranges.ts";
import { formatServices } from "../../sets/services.ts";
import { ModelError } from "../../tree/tree.ts";
import type { ExpectedFlow } from "../expectations.ts";
import { routedAddresses } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import type { ServicePart } from "../model/service-objects.ts";
import { interfaceCalled } from "../trace/trace.ts";
import { type Both, both } from "../traffic/both.ts";
import { sentence, someOf } from "../words.ts";
import { attempt } from "./lines.ts";
import { ownAddresses, type Place, placeCalled, servicesCalled } from "./names.ts";
import { toFlowSet } from "./notation.ts";
import type { PacketSet } from "./packet-set.ts";

/** A name in a line that would stand for less. The line would then guard less, so a person must agree. */
export interface NarrowedName {
  line: number | undefined;
  name: string;
  reason: string;
}

/** What an interface or `internet` loses when a network gets a route, or the firewall an address, goes without saying. */
function lostAddresses([before, after]: Both<Model>, [old, current]: Both<Place>): Ranges {
  const lost = subtract(old.addresses, current.addresses);
  if (old.kind !== "interface" && old.kind !== "internet") return lost;
  return subtract(intersect(lost, unite([PUBLIC, routedAddresses(before)])), ownAddresses(after.routing));
}

function lossOfPlace(models: Both<Model>, places: Both<Place>): string[] {
  const [old, current] = places;
  if (old.kind !== current.kind) return ["its meaning"];
  const interfaces = numbersIn(subtract(old.interfaces ?? NOTHING, current.interfaces ?? NOTHING));
  return [
    ...interfaces.map((number) => models[0].numbers.names[number] as string),
    ...formatNetworks(lostAddresses(models, places)),
    ...old.leases.flatMap((line) => (current.leases.includes(line) ? [] : `the leased address of ${line}`)),
  ];
}

export function lossOfServices([old, current]: Both<ServicePart[]>): string[] {
  const kept = (ports: Ranges): Ranges =>
    unite(current.flatMap((part) => (covers(part.sourcePorts, ports) ? [part.services] : [])));
  return formatServices(unite(old.map(({ services, sourcePorts }) => subtract(services, kept(sourcePorts)))));
}

/** The line's set as it was, and as the change must respect it: each name with both its meanings. */
export function setsOf(models: Both<Model>, line: ExpectedFlow, narrowed: NarrowedName[]): Both<PacketSet> {
  const flow = toFlowSet(line.flow);
  const meaningsOf = <Value>(
    name: string,
    resolve: (model: Model, name: string) => Value,
    lossOf: (values: Both<Value>) => string[],
  ): Both<Value[]> => {
    const [old, current] = both(models, (model) => attempt(() => resolve(model, name)));
    if (old instanceof ModelError) {
      if (current instanceof ModelError) throw current;
      return [[], [current]];
    }
    const lost = current instanceof ModelError ? [] : lossOf([old, current]);
    if (lost.length > 0) narrowed.push({ line: line.line, name, reason: sentence(`It would lose ${someOf(lost, 4)}`) });
    if (!(current instanceof ModelError)) return [[old], [current]];
    narrowed.push({ line: line.line, name, reason: `It would be gone, or no longer clear: ${current.message}` });
    return [[old], []];
  };
  const placesOf = (names: string[]): Both<Place[]> => {
    const all = names.map((name): Both<Place[]> => {
      const [[old], [current]] = meaningsOf(name, placeCalled, (places) => lossOfPlace(models, places));
      if (!old || !current) return [old ? [old] : [], [(old ?? current) as Place]];
      if (old.kind !== "interface" && old.kind !== "internet") return [[old], [current, old]];
      // What has moved elsewhere need not work as it did. It must still be kept out.
      const lost = line.expected === "deny" ? lostAddresses(models, [old, current]) : NOTHING;
      const left: Place = {
        kind: old.kind === "internet" ? "internet" : "literal",
        addresses: lost,
        hosts: NOTHING,
        leases: [],
      };
      return [[old], [current, left]];
    });
    return both([0, 1] as const, (side) => all.flatMap((each) => each[side]));
  };
  const [sources, destinations] = [placesOf(flow.sources), placesOf(flow.destinations)];
  const services = flow.services.map((name) => meaningsOf(name, servicesCalled, lossOfServices));
  const { sourcePort, inInterface } = flow;
  const arrival =
    inInterface === undefined ? undefined : models[1].numbers.find(interfaceCalled(models[1], inInterface));
  return [
    {
      sources: sources[0],
      destinations: destinations[0],
      services: services.flatMap(([old]) => old.flat()),
      sourcePort,
      arrival,
    },
    { sources: sources[1], destinations: destinations[1], services: services.flat(3), sourcePort, arrival },
  ];
}
