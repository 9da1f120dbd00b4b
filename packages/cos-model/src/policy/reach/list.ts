import { roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, ALL_IPV6, formatNetworks, MULTICAST } from "../../sets/addresses.ts";
import { covers, intersect, type Point, type Ranges, sizeOf, subtract, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices, hasPorts } from "../../sets/services.ts";
import type { ObjectPath } from "../../tree/path.ts";
import { textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { pathOf } from "../mention.ts";
import { ITSELF } from "../model/built-in.ts";
import type { Delivery } from "../model/delivery.ts";
import { FILTER_PROPERTIES } from "../model/filter.ts";
import type { Model } from "../model/model.ts";
import type { Side } from "../model/rewrites.ts";
import type { Rule } from "../model/rule.ts";
import { type Box, DESTINATION, SERVICE, SOURCE, SOURCE_PORT, withAxis } from "../space/boxes.ts";
import { nameOfRule } from "../traffic/lines.ts";
import { exactList } from "../traffic/report.ts";
import { describeCondition, describeServices } from "../traffic/wording.ts";
import type { FlowSet } from "../types.ts";
import { oneLine, someOf } from "../words.ts";
import { type Allowance, allowancesOf } from "./allowances.ts";
import { Explorer, unusualExit } from "./explorer.ts";
import { allowedIn } from "./goals.ts";
import { ownAddresses } from "./names.ts";
import { CLIENT_PORTS, resolveSet } from "./packet-set.ts";
import { refuseEmpty } from "./trace-set.ts";

/** Traffic that one rule allows. The addresses and ports are exact. */
export interface Reached {
  /** Null for a rule without a name. For the firewall's own ports, the object that opens them. */
  rule: string | null;
  path: ObjectPath;
  /** Where it arrives. */
  interfaces: string[];
  source: string;
  destination: string;
  service: string;
  /** Where a translation takes it, as in `172.16.0.10:443`. Null if it goes where it was sent. */
  target: string | null;
  /** Where it leaves, if another routing table sends it elsewhere than `main` would. */
  leavesBy?: string;
  /** It ends at the firewall's own port for that. */
  own?: "management" | "vpn" | "server";
  /** The destination is the one address that this interface has leased, somewhere in `destination`. */
  leasedTo?: string;
  /** Such as `if the schedule nights is on`. */
  condition?: string;
  /** If it does not hold now but later, such as `from 2027-01-05 00:00:00`. */
  when?: string;
  /** It is all of these packets that no earlier rule takes. These are the first such rules, and how many there are. */
  except?: { rules: string[]; count: number };
  /** The columns of its line, in the configuration's names. */
  words: { to: string; target: string; by: string };
}

export interface Reachable {
  reach: Reached[];
  /** False when the work budget ran out. What is listed is still true, but there may be more. */
  complete: boolean;
}

const MOST_EXCEPTIONS_NAMED = 3;
const MOST_ITEMS = 8;

/** Port 0 was left out of the question, and is not worth a word in the answer. */
function withEveryPort(box: Box): Box {
  return covers(box[SOURCE_PORT], CLIENT_PORTS) ? withAxis(box, SOURCE_PORT, ALL_PORTS) : box;
}

function ownPortOf({ builtIn, entry }: Rule): Reached["own"] {
  if (builtIn === "management") return builtIn;
  if (entry === ITSELF) return undefined;
  return roleOf(entry.object.type) === "tunnel" ? "vpn" : "server";
}

/** `asked` are the sources of the question. They go without saying where a rule takes them all. */
export function describeAllowance(allowance: Allowance, { model, details }: Explorer, asked: Ranges): Reached {
  const { rule, arrivals, sample, condition, except, delivered } = allowance;
  const { when, lease, way } = sample;
  const box = withEveryPort(allowance.box);
  const [names, outcome] = [details.names[1], way.outcomes[1]];
  const { destination: translation, port } = outcome.delivery as Delivery;
  const [family, any] = covers(ALL_IPV4, box[SOURCE]) ? [ALL_IPV4, "any"] : [ALL_IPV6, "any6"];
  const hints = (field: Side): string[] =>
    rule.builtIn
      ? field === "source"
        ? [textOf(rule.entry.object, "Network") ?? ""]
        : []
      : [textOf(rule.entry.object, FILTER_PROPERTIES[field]) ?? ""];

  const to = translation?.to;
  const address =
    to &&
    (to.kind === "unknown"
      ? to.among === ALL_ADDRESSES
        ? to.words
        : formatNetworks(to.among).join()
      : details.endOf(outcome, box).destination);
  const hasPort = port !== undefined || (sizeOf(box[SERVICE]) === 1 && hasPorts(box[SERVICE][0] as Point));
  const ports = hasPort
    ? `:${[...new Set(formatServices(delivered).map((item) => item.replace(/^\w+\/?/, "")))].join()}`
    : "";
  const target = address ? `${ports && address.includes(":") ? `[${address}]` : address}${ports}` : null;
  const name = to?.kind === "one" ? names.host(to.address).name : undefined;
  const own = rule.builtIn && ownPortOf(rule);

  const interfaces = arrivals.map((arrival) => model.numbers.names[arrival] as string);
  const usual = model.routing.main.lookUp(box[SOURCE].at(-2) as Point).exits;
  const isUnusual =
    !model.routing.isBare &&
    !arrivals.includes(usual[0] as number) &&
    !arrivals.some((each) => model.routing.members.has(each));
  const lacking = subtract(
    subtract(intersect(asked, family), box[SOURCE]),
    unite([ownAddresses(model.routing), MULTICAST]),
  );
  const leavesBy = unusualExit(model, sample);
  const isSomeLease = lease !== undefined && sizeOf(box[DESTINATION]) * 2 < sizeOf(model.resolver.outside);
  const conditions = [
    condition && describeCondition(condition),
    isSomeLease && `if that is ${someOf(formatNetworks(box[DESTINATION]), 3)}`,
  ];
  const conditionWords = conditions.filter(Boolean).join(", ");
  const exceptions = except.slice(0, MOST_EXCEPTIONS_NAMED).map(nameOfRule);
  const others = except.length - exceptions.length;
  const by = [
    nameOfRule(rule),
    translation && translation.rule.entry !== rule.entry && `after ${nameOfRule(translation.rule)}`,
    lacking.length > 0 && `from ${names.of(box[SOURCE], hints("source"), MOST_ITEMS)}`,
    isUnusual && `on ${someOf(interfaces, 3)}`,
    leavesBy && `leaves by ${leavesBy}`,
    conditionWords,
    when,
    except.length > 0 && `except what ${exceptions.join(", ")}${others > 0 ? ` and ${others} more` : ""} decide first`,
  ];
  const isEverywhere =
    sizeOf(box[DESTINATION]) > 1 && own && covers(box[DESTINATION], intersect(ownAddresses(model.routing), family));
  const place = lease
    ? `the leased address of ${lease}`
    : isEverywhere
      ? `any own ${family === ALL_IPV4 ? "" : "IPv6 "}address`
      : names.of(box[DESTINATION], hints("destination"), MOST_ITEMS);
  return {
    rule: nameOf(rule.entry.object) ?? null,
    path: pathOf(rule.entry),
    interfaces,
    source: exactList(box[SOURCE], family, any, formatNetworks),
    destination: exactList(box[DESTINATION], family, any, formatNetworks),
    service:
      exactList(box[SERVICE], ALL_SERVICES, "any", formatServices) +
      (box[SOURCE_PORT] === ALL_PORTS ? "" : ` from port ${formatNumbers(box[SOURCE_PORT]).join()}`),
    target,
    ...(leavesBy && { leavesBy }),
    ...(own && { own }),
    ...(lease && { leasedTo: lease }),
    ...(conditionWords && { condition: conditionWords }),
    ...(when && { when }),
    ...(except.length > 0 && { except: { rules: exceptions, count: except.length } }),
    words: {
      to: oneLine(`${place} ${describeServices(box)}`),
      target: oneLine(
        target ? `${name ? `${name} ` : ""}${target}` : own ? `the firewall's ${own === "vpn" ? "VPN" : own}` : "",
      ),
      by: oneLine(by.filter(Boolean).join(", ")),
    },
  };
}

export function listReach(model: Model, flow: FlowSet): Reachable {
  const set = resolveSet(model, flow);
  const goal = allowedIn(model, set, "anywhere", "loosely");
  refuseEmpty(goal, flow);
  const { allowances, complete } = allowancesOf(model, goal);
  const asked = unite(set.sources.map(({ addresses }) => addresses));
  return { reach: allowances.map((each) => describeAllowance(each, Explorer.of(model), asked)), complete };
}
