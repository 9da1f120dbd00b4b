// What a firewall does with the packets that a forward is meant for.

import { Budget } from "../policy/budget.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { mapAddress } from "../policy/model/delivery.ts";
import type { Model } from "../policy/model/model.ts";
import { Explorer, type Found, SET_BUDGET } from "../policy/reach/explorer.ts";
import { type Area, SOME_LEASE } from "../policy/reach/goals.ts";
import { CLIENT_PORTS } from "../policy/reach/packet-set.ts";
import { ANY_INTERFACE, DESTINATION, SERVICE, SOURCE, withAxis } from "../policy/space/boxes.ts";
import { Partition } from "../policy/traffic/partition.ts";
import { typeOf } from "../schema/schema.ts";
import { intersect, NOTHING, overlaps, type Point, type Ranges, single, unite } from "../sets/ranges.ts";
import { onPorts, PROTOCOLS, parseNumbers, portOf } from "../sets/services.ts";
import { textOf } from "../tree/properties.ts";
import { Refusal } from "./intent.ts";
import type { Entrance, Ports } from "./publish-target.ts";

export interface Forward extends Ports {
  host: Ranges;
}

export function areaOf(
  { resolver }: Model,
  { line, arrival, address }: Entrance,
  sources: Ranges,
  services: Ranges,
): Area {
  return {
    box: [single(arrival), ANY_INTERFACE, sources, address ?? resolver.outside, services, CLIENT_PORTS],
    lease: address ? undefined : line.name,
  };
}

/** Each way that the packets may go. Those that the line does not let in never meet a rule, and are left out. */
export function arrivalsIn(model: Model, { box, lease }: Area, arrival: number): Found[] {
  const budget = new Budget(SET_BUDGET);
  const partition = new Partition(Explorer.of(model).comparison, budget, { lease, withDrops: true, byRule: true });
  // A rule against some outside address is not meant for the lease, though the lease might be that address.
  const sent = lease ? withAxis(box, DESTINATION, SOME_LEASE) : box;
  const found = [...partition.cellsOf(sent, true)].flatMap((cell) => {
    const sources = intersect(cell.box[SOURCE], model.admission.whileUp(arrival, cell.returnTables[1]).passed);
    if (sources.length === 0 || cell.lease !== lease) return [];
    const slice = { ...cell, box: withAxis(cell.box, SOURCE, sources), portsFrom: cell.box[SERVICE][0] as Point };
    return cell.transitions.map((way) => ({ ...slice, way }));
  });
  if (budget.left < 0)
    throw new Refusal("The work budget ran out before every packet was judged. Give fewer ports or sources.");
  return found;
}

/** Whether they all end up at the host, each on the port that was asked for. */
export function reachesHost({ box, way }: Found, { host, shift }: Forward): boolean {
  const { destination, port } = way.outcomes[1].delivery ?? {};
  if (!destination || mapAddress(destination.to, box[DESTINATION][0] as Point) !== host[0]) return false;
  const [first = 0, end] = box[SERVICE];
  if (!port) return shift === 0;
  const keepsDistances = port.isTransposed || (box[SERVICE].length === 2 && end === Number(first) + 1);
  return keepsDistances && port.number === portOf(first) + shift;
}

/** A server in the firewall that listens on one of these ports, whether or not it comes ahead of the rules. */
export function listenerOn({ catalogue }: Model, services: Ranges): Entry | undefined {
  const on = (protocol: "tcp" | "udp", list: string | undefined): Ranges =>
    onPorts(PROTOCOLS[protocol], parseNumbers(list ?? "", 65_535) ?? NOTHING);
  return catalogue
    .enabled((type) => type === "RemoteMgmtSSH" || typeOf(type).server !== undefined)
    .find(({ object }) => {
      const { tcp, udp, port } = typeOf(object.type).server ?? { tcp: textOf(object, "Port") };
      const own = port && textOf(object, port);
      return overlaps(services, unite([on("tcp", tcp && (own ?? tcp)), on("udp", udp && (own ?? udp))]));
    });
}
