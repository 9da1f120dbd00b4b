// An allowed packet may still not arrive. IPsec carries only what goes between a tunnel's local and remote networks, and
// a translated destination needs a route. Both become rules that deny, so that traces and comparisons need not know.

import { propertiesOf, roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, PRIVATE } from "../../sets/addresses.ts";
import {
  type Bounds,
  has,
  intersect,
  NOTHING,
  overlaps,
  type Ranges,
  single,
  subtract,
  unite,
} from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import { BoxIndex } from "../space/box-index.ts";
import {
  type Box,
  boxCovers,
  boxesOverlap,
  DESTINATION,
  EVERYTHING,
  IN,
  intersectBoxes,
  isEmpty,
  NO_ROUTE,
  OUT,
  SOURCE,
  subtractBox,
  withAxis,
} from "../space/boxes.ts";
import type { Entry } from "./catalogue.ts";
import { type Doubt, doubt } from "./doubts.ts";
import { EVERY_PACKET, exactly } from "./filter.ts";
import { routedAddresses } from "./internet.ts";
import { isDown } from "./links.ts";
import type { Network } from "./network.ts";
import type { Match } from "./resolver.ts";
import { type Mapping, mappedInto, natAddressOf, type Rewrites, rewritesOf } from "./rewrites.ts";
import { interfacesOf } from "./route-sources.ts";
import { type BuiltIn, onSchedule, type Rule, type RuleSet } from "./rule.ts";

interface Tunnel {
  entry: Entry;
  exit: number;
  local: Bounds;
  remote: Bounds;
  /** What some table routes into it. */
  routed: Bounds;
  doubts: readonly Doubt[];
}

/** Packets that are all translated alike. */
interface Translated {
  box: Box;
  source?: Mapping | undefined;
  destination?: Mapping | undefined;
}

/** The packets that a tunnel surely does not carry, and those that it may not. */
interface Strays {
  sure: Box[];
  maybe: Box[];
}

function tunnelsOf({ catalogue, resolver, numbers, routing }: Network): Tunnel[] {
  return catalogue
    .enabled((type) => propertiesOf(type).has("LocalNetwork"))
    .map((entry) => {
      const network = (property: string): Match => {
        const list = textOf(entry.object, property);
        return list === undefined ? exactly(ALL_ADDRESSES) : resolver.addresses(list);
      };
      const [local, remote] = [network("LocalNetwork"), network("RemoteNetwork")];
      const exit = numbers.of(entry.name);
      const maybe = unite(routing.tables.map((table) => table.routedTo(exit)?.maybe ?? NOTHING));
      const isAlone = routing.tables.length === 1;
      const routed = { sure: (isAlone && routing.main.routedTo(exit)?.sure) || NOTHING, maybe };
      return { entry, exit, local, remote, routed, doubts: [...local.doubts, ...remote.doubts] };
    });
}

/** What no table routes, and the networks of ports that are down, for which a default route is no way. */
function unreachableAddresses(network: Network): Ranges {
  const { catalogue, resolver, routing } = network;
  const down = interfacesOf(catalogue).filter(
    (entry) => roleOf(entry.object.type) === "port" && isDown(entry, catalogue),
  );
  const cutOff = unite(down.map(({ object }) => resolver.addresses(textOf(object, "Network") ?? "").sure));
  const unrouted = routing.tables.map((table) => table.routedTo(NO_ROUTE)?.sure ?? NOTHING).reduce(intersect);
  return unite([unrouted, subtract(cutOff, routedAddresses(network))]);
}

function outside(box: Box, sources: Ranges, destinations: Ranges): Box[] {
  return isEmpty(box)
    ? []
    : subtractBox(box, withAxis(withAxis(EVERYTHING, SOURCE, sources), DESTINATION, destinations));
}

/** `rule` is the one that allows the packets, if they are on their way in. */
function denials(
  { entry, doubts }: Pick<Tunnel, "entry" | "doubts">,
  strays: Strays,
  rule?: Rule,
  builtIn: BuiltIn = "tunnel",
): Rule[] {
  const { filter = EVERY_PACKET, conditions = [], sure = [EVERYTHING], timed } = rule ?? {};
  const denial = { entry, action: "deny", builtIn, filter } as const;
  const rules: Rule[] = [];
  if (strays.sure.length > 0) {
    const firm = (boxes: readonly Box[], given: readonly Doubt[]): Rule => ({
      ...denial,
      ...(rule && { overrules: rule.entry }),
      conditions: given,
      sure: strays.sure
        .flatMap((stray) => boxes.map((box) => intersectBoxes(stray, box)))
        .filter((box) => !isEmpty(box)),
      maybe: strays.sure,
    });
    rules.push(
      timed ? onSchedule(firm(timed.whenOn.sure, timed.whenOn.conditions), timed.schedule) : firm(sure, conditions),
    );
  }
  const maybe = strays.maybe.filter((box) => !strays.sure.some((stray) => boxCovers(stray, box)));
  if (maybe.length > 0) {
    const why =
      doubts[0] ?? doubt("translation", `whether the translated addresses are in the networks of ${entry.name}`);
    rules.push(onSchedule({ ...denial, conditions: [why], sure: [], maybe }, timed?.schedule));
  }
  return rules;
}

/** The first rule to translate a side decides that side. */
function translate(pieces: Translated[], { source, destination }: Rewrites, within: readonly Box[]): Translated[] {
  let result = pieces;
  for (const [side, rewrite] of [["source", source] as const, ["destination", destination] as const]) {
    if (!rewrite) continue;
    const { to, onlyTo } = rewrite;
    const limit = onlyTo ? withAxis(withAxis(EVERYTHING, SOURCE, PRIVATE), DESTINATION, onlyTo) : EVERYTHING;
    for (const area of within.map((box) => intersectBoxes(box, limit))) {
      result = result.flatMap((piece) => {
        if (piece[side] || !boxesOverlap(piece.box, area)) return piece;
        const rest = subtractBox(piece.box, area).map((box) => ({ ...piece, box }));
        return [{ ...piece, box: intersectBoxes(piece.box, area), [side]: to }, ...rest];
      });
    }
  }
  return result;
}

function straysOf(pieces: Translated[], tunnel: Tunnel, network: Network): Strays {
  const strays: Strays = { sure: [], maybe: [] };
  for (const { box, source, destination } of pieces) {
    const routed = mappedInto(destination, tunnel.routed);
    if (!overlaps(box[DESTINATION], routed.maybe) || !(destination || has(box[OUT], tunnel.exit))) continue;
    const local = mappedInto(source?.kind === "interface" ? natAddressOf(tunnel.entry, network) : source, tunnel.local);
    const remote = mappedInto(destination, tunnel.remote);
    // A translated destination is routed anew.
    const entering = (side: keyof Bounds): Box =>
      destination
        ? withAxis(box, DESTINATION, intersect(box[DESTINATION], routed[side]))
        : withAxis(withAxis(box, OUT, single(tunnel.exit)), DESTINATION, intersect(box[DESTINATION], routed.maybe));
    strays.sure.push(...outside(entering("sure"), local.maybe, remote.maybe));
    strays.maybe.push(...outside(entering("maybe"), local.sure, remote.sure));
  }
  return strays;
}

/** Puts what a tunnel would not carry ahead of each rule that allows it. `sets` starts with `main`. */
export function addUndeliverable(sets: readonly RuleSet[], network: Network): void {
  const tunnels = tunnelsOf(network);
  const routed = unite(tunnels.map((tunnel) => tunnel.routed.maybe));
  const unreachable = unreachableAddresses(network);
  const sats = sets.flatMap((set) =>
    set.rules.flatMap((rule, position) => (rule.action === "translate" ? { rule, set, position } : [])),
  );
  const index = new BoxIndex(sats, ({ rule }) => rule.maybe);
  const mayEnter = (rule: Rule): boolean => {
    const to = rewritesOf(rule, network).destination?.to;
    const watched = to ? unite([routed, unreachable]) : routed;
    const { maybe } = mappedInto(to, { sure: watched, maybe: watched });
    return rule.maybe.some((box) => overlaps(box[DESTINATION], maybe));
  };
  const entering = new Set(sats.filter(({ rule }) => mayEnter(rule)));

  const limitsOf = (rule: Rule, set: RuleSet, position: number): Rule[] => {
    const near = new Set(sats.length > 0 ? rule.maybe.flatMap((box) => index.near(box)) : []);
    if (near.isDisjointFrom(entering) && !mayEnter(rule)) return [];
    let pieces: Translated[] = rule.maybe.map((box) => ({ box }));
    for (const sat of sats.filter((each) => near.has(each) && (each.set !== set || each.position < position))) {
      const rewrites = rewritesOf(sat.rule, network);
      // One in another set may or may not have been passed on the way.
      if (sat.set === set) pieces = translate(pieces, rewrites, sat.rule.sure);
      const unsure = { to: { kind: "unknown", words: "", among: ALL_ADDRESSES } } as const;
      pieces = translate(pieces, rewrites.source ? { source: unsure } : { destination: unsure }, sat.rule.maybe);
    }
    pieces = translate(pieces, rewritesOf(rule, network), [EVERYTHING]);
    const lost = pieces.flatMap(({ box, destination }) => {
      const addresses = destination ? mappedInto(destination, { sure: unreachable, maybe: unreachable }).sure : NOTHING;
      return overlaps(box[DESTINATION], addresses)
        ? [withAxis(box, DESTINATION, intersect(box[DESTINATION], addresses))]
        : [];
    });
    const unrouted = denials({ entry: { ...rule.entry }, doubts: [] }, { sure: lost, maybe: [] }, rule, "no-route");
    return [...unrouted, ...tunnels.flatMap((tunnel) => denials(tunnel, straysOf(pieces, tunnel, network), rule))];
  };
  for (const set of sets) {
    set.rules = set.rules.flatMap((rule, position) =>
      rule.action === "allow" && !rule.builtIn ? [...limitsOf(rule, set, position), rule] : rule,
    );
  }

  const arriving = tunnels.flatMap((tunnel) => {
    const { exit, local, remote } = tunnel;
    const box = withAxis(EVERYTHING, IN, single(exit));
    return denials(tunnel, {
      sure: outside(box, remote.maybe, local.maybe),
      maybe: outside(box, remote.sure, local.sure),
    });
  });
  sets[0]?.rules.unshift(...arriving);
}
