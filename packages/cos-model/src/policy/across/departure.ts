import { formatAddress, holdsWholeFamily, parseAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import { formatPath } from "../../tree/path.ts";
import { pathOf } from "../mention.ts";
import { rewritesFor } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import { CORE } from "../space/boxes.ts";
import type { Flow, Trace } from "../types.ts";
import { gatewayOf } from "./outline.ts";

/** An allowed packet as it leaves a firewall. */
export interface Departure {
  exit: string;
  /** After translation. */
  flow: Flow;
  /** Undefined if it is translated to an address that the file does not tell. */
  source: Point | undefined;
  destination: Point;
  /** Its route has a gateway, or leads to the internet. */
  isRoutedOn: boolean;
  gateway: Point | undefined;
}

/** A translation leaves out a source that stays, and one that cannot be told. */
function hidesSource(model: Model, flow: Flow, { translation, path }: Trace): boolean {
  if (!translation || translation.source) return false;
  if (!translation.destination) return true;
  const [source, destination] = [flow.source, flow.destination].map(parseAddress) as [Point, Point];
  const decider = path && formatPath(path);
  return model.sets
    .flatMap(({ rules }) => rules)
    .filter(({ builtIn, entry }) => !builtIn && formatPath(pathOf(entry)) === decider)
    .some((rule) => rewritesFor(rule, [CORE, CORE, source, destination, 0, 0], model).source);
}

/** Undefined if its way out or its new destination cannot be told. */
export function departureOf(model: Model, flow: Flow, trace: Trace): Departure | undefined {
  const { leavesBy: exit, endsUpAt, translation, inInterface } = trace;
  if (exit === null || endsUpAt === undefined) return undefined;
  const { routing, numbers } = model;
  const destination = parseAddress(endsUpAt) as Point;
  // The trace has the route of the untranslated destination, by the table that was really used.
  const routes = [routing.tableOf(numbers.find(inInterface ?? "")), ...routing.tables]
    .flatMap((table) => table.lookUp(destination).route ?? [])
    .filter((route) => numbers.names[route.exit] === exit);
  const isTraced = (gateway: Point | undefined): boolean =>
    (gateway === undefined ? undefined : formatAddress(gateway)) === trace.route?.gateway;
  const route = routes.find((each) => !translation?.destination && isTraced(gatewayOf(each, model))) ?? routes[0];
  const source = translation?.source ?? flow.source;
  return {
    exit,
    flow: {
      ...flow,
      source,
      destination: endsUpAt,
      port: translation?.port ?? flow.port,
      sourcePort: translation?.source ? undefined : flow.sourcePort,
    },
    source: hidesSource(model, flow, trace) ? undefined : parseAddress(source),
    destination,
    isRoutedOn: route !== undefined && (route.gateway !== undefined || holdsWholeFamily(route.network)),
    gateway: route && gatewayOf(route, model),
  };
}
