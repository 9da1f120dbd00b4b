// The Traffic section as people read it: in the configuration's words, folded, and the most exposed first.

import { ALL_IPV4, formatAddress } from "../../sets/addresses.ts";
import { covers, overlaps, subtract } from "../../sets/ranges.ts";
import { hasPorts } from "../../sets/services.ts";
import { formatPath } from "../../tree/path.ts";
import { textOf } from "../../tree/properties.ts";
import { formatFlow, serviceFields } from "../flow.ts";
import { mention, pathOf } from "../mention.ts";
import { FILTER_PROPERTIES } from "../model/filter.ts";
import type { Side } from "../model/rewrites.ts";
import type { Rule } from "../model/rule.ts";
import {
  ANY_INTERFACE,
  type Box,
  boxesOverlap,
  cornerOf,
  DESTINATION,
  IN,
  mergeBoxes,
  SERVICE,
  SOURCE,
  SOURCE_PORT,
  withAxis,
} from "../space/boxes.ts";
import type { TrafficLine } from "../types.ts";
import { oneLine, someOf } from "../words.ts";
import type { Aside, SortedShift } from "./aside.ts";
import type { RuleShift } from "./by-rule.ts";
import type { Comparison } from "./comparison.ts";
import type { DifferenceKind } from "./differences.ts";
import { numbering } from "./shifts.ts";
import { type Details, describeServices, sideOf, VERBS } from "./wording.ts";

/** Shifts from any interface that differ in the same way, for the same rule. */
interface Row {
  shift: SortedShift;
  box: Box;
  arrivals: number[];
  detail: string;
}

interface Words {
  kind: DifferenceKind;
  isFromInternet: boolean;
  aside: Aside | undefined;
  sources: string[];
  destinations: string[];
  service: string;
  detail: string;
  rules: string[];
}

const ORDER: DifferenceKind[] = ["opens", "may-open", "redirects", "closes", "may-close", "treats"];
/** Fewer lines than this, of different rules, stay apart. */
const FEWEST_TO_FOLD = 4;
const MOST_FOLDED = 3;
/** What opens from the internet lists this many destinations and services. */
const MOST_EXPOSED = 100;

export function nameOfRule(rule: Rule): string {
  return rule.builtIn ? formatPath(pathOf(rule.entry)) : mention(rule.entry);
}

function rowsOf(shifts: readonly SortedShift[], details: Details): Row[] {
  const numberOf = numbering();
  const described = shifts.map((shift) => ({ shift, detail: details.of(shift) }));
  const alike = Map.groupBy(described, ({ shift: { kind, rule, lease, aside, box }, detail }) =>
    [kind, numberOf(rule?.entry), lease, aside, detail, covers(ALL_IPV4, box[SOURCE])].join("\n"),
  );
  return [...alike.values()].flatMap((group) => {
    const { shift, detail } = group[0] as (typeof group)[number];
    const boxes = group.map((each) => withAxis(each.shift.box, IN, ANY_INTERFACE));
    return mergeBoxes(boxes, [SOURCE, DESTINATION, SERVICE, SOURCE_PORT]).map((box) => {
      const arrivals = group.flatMap((each) =>
        boxesOverlap(each.shift.box, box) ? Number(each.shift.box[IN][0]) : [],
      );
      return { shift, box, detail, arrivals: [...new Set(arrivals)] };
    });
  });
}

/** The interfaces that a line must name. One goes without saying where the routes put the source there. */
function unusualArrivals({ shift, box, arrivals }: Row, isFromInternet: boolean, comparison: Comparison): number[] {
  const { routing, numbers } = comparison.models[sideOf(shift)];
  if (routing.isPartial) return arrivals.length >= numbers.names.length - 1 ? [] : arrivals;
  return arrivals.filter((arrival) => {
    if (!routing.interfaces.has(arrival)) return false;
    const isLine = comparison.lines.has(arrival);
    const hasOnlyClients = !isLine && !routing.main.routedTo(arrival) && !routing.members.has(arrival);
    if (hasOnlyClients || arrivals.length > 1) return hasOnlyClients;
    const { sure, maybe } = routing.behind(arrival);
    if (!isLine) return overlaps(box[SOURCE], subtract(comparison.internet, maybe));
    return !isFromInternet && (!overlaps(box[SOURCE], sure) || shift.aside !== undefined || shift.isOfSources);
  });
}

export function wordsOf(row: Row, details: Details, comparison: Comparison): Words {
  const { shift, box, arrivals, detail } = row;
  const { kind, outcomes, rule, lease, aside } = shift;
  const side = sideOf(shift);
  const { routing, numbers } = comparison.models[side];
  const hints = (field: Side): string[] =>
    outcomes.flatMap((outcome) => (outcome.rule && textOf(outcome.rule.entry.object, FILTER_PROPERTIES[field])) ?? []);
  const isFromInternet =
    overlaps(box[SOURCE], comparison.internet) &&
    (routing.isPartial || arrivals.some((arrival) => comparison.lines.has(arrival)));
  const most = isFromInternet && sideOf(shift) === 1 && !aside ? MOST_EXPOSED : undefined;
  const unusual = unusualArrivals(row, isFromInternet, comparison).map((arrival) => numbers.names[arrival] as string);
  const on = unusual.length > 0 ? ` on ${someOf(unusual, MOST_FOLDED)}` : "";
  const names = details.names[side];
  return {
    kind,
    isFromInternet,
    aside,
    sources: [names.of(box[SOURCE], hints("source")) + on],
    destinations: [lease ? `the leased address of ${lease}` : names.of(box[DESTINATION], hints("destination"), most)],
    service: describeServices(box, most),
    detail,
    rules: rule && !(rule.builtIn && kind === "redirects") ? [nameOfRule(rule)] : [],
  };
}

export function textOfWords({ kind, sources, destinations, service, detail, rules }: Words): string {
  const list = (items: string[]): string => someOf([...new Set(items)], MOST_FOLDED);
  const by = rules.length > 0 ? ` (${list(rules)})` : "";
  return oneLine(`${VERBS[kind]} ${list(sources)} → ${list(destinations)} ${service}${detail}${by}`);
}

function isExposed({ kind, isFromInternet, aside }: Pick<Words, "kind" | "isFromInternet" | "aside">): boolean {
  return isFromInternet && !aside && (kind === "opens" || kind === "may-open" || kind === "redirects");
}

/** Joins the lines that differ only in one field, and in their rules. */
function fold(all: Words[], field: "sources" | "destinations"): Words[] {
  const alike = Map.groupBy(all, (words) => JSON.stringify({ ...words, [field]: [], rules: [] }));
  return [...alike.values()].flatMap((group) => {
    const first = group[0] as Words;
    if (group.length < FEWEST_TO_FOLD || isExposed(first)) return group;
    return { ...first, [field]: group.flatMap((words) => words[field]), rules: group.flatMap(({ rules }) => rules) };
  });
}

function byRuleLines(shifts: readonly RuleShift[], details: Details, { internet, lines }: Comparison): TrafficLine[] {
  const numberOf = numbering();
  const comesFromInternet = ({ box }: RuleShift): boolean =>
    overlaps(box[SOURCE], internet) && lines.has(Number(box[IN][0]));
  const alike = Map.groupBy(shifts, ({ kind, changedRule }) => `${kind} ${numberOf(changedRule.entry)}`);
  return [...alike.values()].map((group) => {
    const example = group.find(comesFromInternet) ?? (group[0] as RuleShift);
    const { kind, changedRule } = example;
    const rules = group.flatMap(({ otherRule }) => otherRule ?? []);
    const names = someOf(rules.slice(0, MOST_FOLDED + 1).map(nameOfRule), MOST_FOLDED).replace(
      / and 1 more$/,
      ` and ${rules.length - MOST_FOLDED} more`,
    );
    const what = [
      rules.length > 0 && `traffic of ${names}`,
      rules.length < group.length && "traffic that no other rule decides",
    ];
    const text = `${VERBS[kind]} ${what.filter(Boolean).join(", and ")} (${nameOfRule(changedRule)}), such as ${exampleOf(example.box)}${details.of(example)}`;
    return {
      kind,
      isExposed: isExposed({ kind, isFromInternet: comesFromInternet(example), aside: undefined }),
      text: oneLine(text),
    };
  });
}

/** The box's first packet, as `trace` takes it. */
export function exampleOf(box: Box): string {
  const [, , source, destination, service, sourcePort] = cornerOf(box);
  return formatFlow({
    source: formatAddress(source),
    destination: formatAddress(destination),
    ...serviceFields(service),
    ...(hasPorts(service) && { sourcePort: Number(sourcePort) }),
  });
}

export function linesOf(
  shifts: readonly SortedShift[],
  byRule: readonly RuleShift[],
  details: Details,
  comparison: Comparison,
): TrafficLine[] {
  const rank = ({ kind, isExposed }: TrafficLine): number => ORDER.indexOf(kind) - (isExposed ? ORDER.length : 0);
  const words = rowsOf(shifts, details).map((row) => wordsOf(row, details, comparison));
  const lines = fold(fold(words, "sources"), "destinations").map(
    (each): TrafficLine => ({
      kind: each.kind,
      isExposed: isExposed(each),
      ...(each.aside && { aside: each.aside }),
      text: textOfWords(each),
    }),
  );
  const distinct = new Map([...lines, ...byRuleLines(byRule, details, comparison)].map((line) => [line.text, line]));
  return [...distinct.values()].sort((a, b) => rank(a) - rank(b));
}
