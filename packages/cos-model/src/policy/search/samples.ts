import { PRIVATE, PUBLIC, parseNetwork, shift } from "../../sets/addresses.ts";
import { intersect, overlaps, type Point, type Ranges, single, sizeOf, unite } from "../../sets/ranges.ts";
import { onPorts, PROTOCOLS } from "../../sets/services.ts";
import type { Rule } from "../model/rule.ts";
import { type Box, byFamily, DESTINATION, IN, OUT, SERVICE, SOURCE, SOURCE_PORT, withAxis } from "../space/boxes.ts";

/** A rule's packets between its last addresses. Few rules come near those, and they settle most rules. */
export function samplesOf({ maybe }: Rule): Box[] {
  return maybe
    .flatMap(byFamily)
    .map((box) => withAxis(withAxis(box, SOURCE, last(box[SOURCE])), DESTINATION, last(box[DESTINATION])));
}

function last(ranges: Ranges): Ranges {
  return single(shift(ranges.at(-1) as Point, -1));
}

/** The last address of a network is no host's. */
function lastHost(ranges: Ranges): Ranges {
  return sizeOf(ranges.slice(-2)) > 2 ? single(shift(ranges.at(-1) as Point, -2)) : last(ranges);
}

const EVERYDAY = {
  client: parseNetwork("198.51.100.9") as Ranges,
  server: parseNetwork("198.51.100.80") as Ranges,
  addresses: unite([PUBLIC, PRIVATE]),
  services: [
    onPorts(PROTOCOLS.tcp, single(443)),
    onPorts(PROTOCOLS.tcp, [1, 65_536]),
    onPorts(PROTOCOLS.udp, [1, 65_536]),
  ],
  ports: [single(50_000), [1, 65_536]],
};

/** Like a sample, and of packets that a person could meet. */
export function everydayPart(box: Box): Box {
  const pick = (ranges: Ranges, liked: Ranges[]): Ranges =>
    intersect(ranges, liked.find((each) => overlaps(ranges, each)) ?? ranges);
  const [source, destination] = [
    lastHost(pick(box[SOURCE], [EVERYDAY.client, EVERYDAY.addresses])),
    lastHost(pick(box[DESTINATION], [EVERYDAY.server, EVERYDAY.addresses])),
  ];
  return [
    box[IN],
    box[OUT],
    source,
    destination,
    pick(box[SERVICE], EVERYDAY.services),
    pick(box[SOURCE_PORT], EVERYDAY.ports),
  ];
}
