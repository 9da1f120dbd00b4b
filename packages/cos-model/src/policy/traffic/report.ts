// The shifts as data, with exact addresses.

import { ALL_IPV4, ALL_IPV6, formatNetworks } from "../../sets/addresses.ts";
import { covers, intersect, overlaps, type Ranges, subtract } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices } from "../../sets/services.ts";
import { nameOf } from "../../tree/tree.ts";
import type { Model } from "../model/model.ts";
import { type Box, CORE, DESTINATION, IN, mergeBoxes, SERVICE, SOURCE, SOURCE_PORT } from "../space/boxes.ts";
import type { TrafficChange, TrafficComparison } from "../types.ts";
import { oneLine } from "../words.ts";
import { type SortedShift, withAsides } from "./aside.ts";
import { both } from "./both.ts";
import type { RuleShift } from "./by-rule.ts";
import type { Comparison } from "./comparison.ts";
import type { DifferenceKind } from "./differences.ts";
import { exampleOf, linesOf, nameOfRule, textOfWords, wordsOf } from "./lines.ts";
import { trafficRisks } from "./risks.ts";
import { numbering, type Shift } from "./shifts.ts";
import { Details, sideOf, VERBS } from "./wording.ts";

type Report = Omit<TrafficComparison, "links" | "complete">;

/** The items of a set, or `any except` those that it lacks, whichever is shorter. */
export function exactList(
  set: Ranges,
  universe: Ranges | undefined,
  any: string,
  format: (ranges: Ranges) => string[],
): string {
  const held = format(set);
  const lacking = universe && covers(universe, set) ? format(subtract(universe, set)) : held;
  if (lacking.length === 0) return any;
  return lacking.length < held.length ? `${any} except ${lacking.join()}` : held.join();
}

function fieldsOf(shift: Shift, box: Box, details: Details, model: Model): Omit<TrafficChange, "text"> {
  const { kind, outcomes, rule, when, lease, condition } = shift;
  const arrival = Number(box[IN][0]);
  const [family, any] = covers(ALL_IPV4, box[SOURCE]) ? [ALL_IPV4, "any"] : [ALL_IPV6, "any6"];
  // `any` is every source that is let in there. A rule for one network keeps its name for it all the same.
  const isNamed = box[SOURCE].length === 2 && rule !== undefined && !covers(rule.filter.source.maybe, family);
  const behind = isNamed ? undefined : intersect(model.admission.reversePath(arrival).maybe, family);
  const ports = covers(box[SOURCE_PORT], ALL_PORTS) ? "" : ` from port ${formatNumbers(box[SOURCE_PORT]).join()}`;
  const [was, now] = both(outcomes, (outcome) => outcome.delivery && details.endOf(outcome, shift.box));
  return {
    interface: model.numbers.names[arrival] as string,
    source: exactList(box[SOURCE], behind, any, formatNetworks),
    destination: exactList(box[DESTINATION], family, any, formatNetworks),
    service: exactList(box[SERVICE], ALL_SERVICES, "any", formatServices) + ports,
    rule: (rule && nameOf(rule.entry.object)) ?? null,
    ...(was && { was }),
    ...(now && { now }),
    ...(when && { when }),
    ...(lease && { leasedTo: lease }),
    ...((kind === "may-open" || kind === "may-close") && { direction: kind === "may-open" ? "opens" : "closes" }),
    ...(condition && { dependsOn: condition.doubt.subject }),
  };
}

function merged(shifts: readonly SortedShift[], details: Details): SortedShift[] {
  const numberOf = numbering();
  const alike = Map.groupBy(shifts, (shift) => {
    const { kind, rule, lease, aside, outcomes } = shift;
    return [
      kind,
      numberOf(rule?.entry),
      lease,
      aside,
      details.of(shift),
      ...outcomes.map((outcome) => JSON.stringify(details.endOf(outcome, shift.box))),
    ].join("\n");
  });
  return [...alike.values()].flatMap((group) =>
    mergeBoxes(
      group.map(({ box }) => box),
      [SOURCE, DESTINATION, SERVICE, SOURCE_PORT],
    ).map((box) => ({ ...(group[0] as SortedShift), box })),
  );
}

interface Listed {
  kind: DifferenceKind;
  change: TrafficChange;
}

/** The same fields for all the sources of every interface become one change, whose interface is `any`. */
function onEveryInterface(listed: Listed[], { models }: Comparison): Listed[] {
  const counts = both(models, ({ numbers, admission, routing }) => {
    const arrivals = [...numbers.names.keys()].filter(
      (each) => each !== CORE && (routing.isPartial || routing.interfaces.has(each)),
    );
    const withSources = (family: Ranges): number =>
      arrivals.filter((each) => overlaps(admission.reversePath(each).maybe, family)).length;
    return {
      all: arrivals.length,
      bySource: new Map([
        ["any", withSources(ALL_IPV4)],
        ["any6", withSources(ALL_IPV6)],
      ]),
    };
  });
  const alike = Map.groupBy(listed, ({ kind, change }) =>
    JSON.stringify([kind, { ...change, interface: "", text: "" }]),
  );
  return [...alike.values()].flatMap((group) => {
    const { kind, change } = group[0] as Listed;
    const side = sideOf({ kind });
    const { routing } = models[side];
    const needed = routing.isBare ? counts[side].all : counts[side].bySource.get(change.source);
    if (group.length !== needed || (needed === 1 && !routing.isBare)) return group;
    const text = routing.isBare ? change.text : change.text.replace(/^.*? → /, `${VERBS[kind]} ${change.source} → `);
    return { kind, change: { ...change, interface: "any", text } };
  });
}

export function reportShifts(given: readonly Shift[], byRule: readonly RuleShift[], comparison: Comparison): Report {
  const details = new Details(comparison);
  const shifts = merged(withAsides(given, comparison), details);
  const modelOf = (shift: Shift): Model => comparison.models[sideOf(shift)];
  const each = shifts.map((shift) => {
    const row = { shift, box: shift.box, arrivals: [Number(shift.box[IN][0])], detail: details.of(shift) };
    const text = textOfWords(wordsOf(row, details, comparison));
    return {
      kind: shift.kind,
      change: {
        ...fieldsOf(shift, shift.box, details, modelOf(shift)),
        ...(shift.aside && { aside: shift.aside }),
        text,
      },
    };
  });
  const listed = onEveryInterface(each, comparison);
  const told = byRule.map((shift) => {
    const { kind, changedRule, otherRule } = shift;
    const example = exampleOf(shift.box);
    const what = otherRule ? `traffic of ${nameOfRule(otherRule)}` : "traffic that no other rule decides";
    const text = oneLine(`${VERBS[kind]} ${what} (${nameOfRule(changedRule)}), such as ${example}`);
    const other = (otherRule && nameOf(otherRule.entry.object)) ?? null;
    return {
      kind,
      change: { ...fieldsOf(shift, shift.box, details, modelOf(shift)), example, otherRule: other, text },
    };
  });
  const of = (...kinds: DifferenceKind[]): TrafficChange[] =>
    [...listed, ...told].flatMap(({ kind, change }) => (kinds.includes(kind) ? change : []));
  return {
    opens: of("opens"),
    closes: of("closes"),
    redirects: of("redirects"),
    treats: of("treats"),
    unknown: of("may-open", "may-close"),
    lines: linesOf(shifts, byRule, details, comparison),
    risks: trafficRisks([...shifts.filter(({ aside }) => !aside), ...byRule], details, comparison),
  };
}
