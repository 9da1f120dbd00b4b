import { formatNetworks, shift } from "../../sets/addresses.ts";
import { intersect, type Point, type Ranges, sizeOf, unite } from "../../sets/ranges.ts";
import { formatServices, hasPorts, protocolOf, wholeProtocols } from "../../sets/services.ts";
import type { Rule } from "../model/rule.ts";
import type { LoggedPacket } from "./logged-packet.ts";
import type { Narrower } from "./types.ts";

const MOST_ITEMS = 16;
/** A field that holds fewer addresses or ports is narrow already. */
const WIDE = 64;
/** The sizes of the blocks that are tried in turn, as powers of two: hosts, then /24 or /64, then /16 or /48. */
const ADDRESS_BLOCKS = [
  [0, 0n],
  [8, 64n],
  [16, 80n],
] as const;
/** Ports, then whole protocols. */
const SERVICE_BLOCKS = [
  [0, 0n],
  [16, 0n],
] as const;

/** A few equal blocks that hold all the points that it was given. */
class Cover {
  readonly #sizes: readonly (readonly [number, bigint])[];
  #level = 0;
  #starts = new Set<Point>();

  constructor(sizes: readonly (readonly [number, bigint])[]) {
    this.#sizes = sizes;
  }

  add(point: Point): void {
    const bits = this.#sizes[this.#level];
    if (!bits) return;
    // A number is kept signed, which is faster in a set.
    this.#starts.add(typeof point === "number" ? (point >> bits[0]) << bits[0] : (point >> bits[1]) << bits[1]);
    if (this.#starts.size <= MOST_ITEMS) return;
    const starts = this.#starts;
    this.#starts = new Set();
    this.#level++;
    for (const start of starts) this.add(start);
  }

  /** Undefined if the points are spread too widely. */
  ranges(): Ranges | undefined {
    const bits = this.#sizes[this.#level];
    const blockAt = (start: Point, [small, large]: readonly [number, bigint]): Ranges =>
      typeof start === "number" ? [start >>> 0, (start >>> 0) + 2 ** small] : [start, shift(start, 1n << large)];
    return bits && unite([...this.#starts].map((start) => blockAt(start, bits)));
  }
}

/** What one rule's connections had for sources, destinations and services. */
export class UsedParts {
  readonly #sources = new Cover(ADDRESS_BLOCKS);
  readonly #destinations = new Cover(ADDRESS_BLOCKS);
  readonly #services = new Cover(SERVICE_BLOCKS);
  #isWhole = true;

  /** Without a packet, nothing can be said to be enough. */
  add(packet: LoggedPacket | undefined): void {
    this.#isWhole &&= packet !== undefined;
    if (!packet) return;
    this.#sources.add(packet.source);
    this.#destinations.add(packet.destination);
    this.#services.add(packet.service);
  }

  narrowerThan({ filter }: Rule): Narrower | undefined {
    if (!this.#isWhole) return undefined;
    const within = (allowed: Ranges, used: Ranges | undefined, format: (ranges: Ranges) => string[]): string[] => {
      const enough = used && intersect(allowed, used);
      return enough && sizeOf(allowed) >= WIDE && 2 * sizeOf(enough) <= sizeOf(allowed) ? format(enough) : [];
    };
    const allowedServices = unite(filter.service.maybe.map(({ services }) => services));
    const fields = Object.entries({
      sources: within(filter.source.maybe, this.#sources.ranges(), formatNetworks),
      destinations: within(filter.destination.maybe, this.#destinations.ranges(), formatNetworks),
      services: within(allowedServices, withWholeProtocols(this.#services.ranges()), formatServices),
    }).filter(([, items]) => items.length > 0);
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  }
}

/** A protocol without ports is used whole. */
function withWholeProtocols(services: Ranges | undefined): Ranges | undefined {
  const portless = services?.filter((edge, at) => at % 2 === 0 && !hasPorts(edge)).map(protocolOf) ?? [];
  return services && unite([services, ...portless.map((protocol) => wholeProtocols([protocol, protocol + 1]))]);
}
