import { ALL_IPV4, ALL_IPV6, formatNetworks } from "../../sets/addresses.ts";
import { covers, intersect, type Ranges, subtract } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices } from "../../sets/services.ts";
import { nameOf } from "../../tree/tree.ts";
import { mention } from "../mention.ts";
import type { Model } from "../model/model.ts";
import { CORE, DESTINATION, IN, SERVICE, SOURCE, SOURCE_PORT } from "../space/boxes.ts";
import type { TrafficChange } from "../types.ts";
import { oneLine, someOf } from "../words.ts";
import type { Direction, Shift } from "./shifts.ts";

/** `text` lists this many items of a field, and counts the rest. The field itself is whole. */
const MOST_IN_TEXT = 8;

interface Phrase {
  whole: string;
  short: string;
}

/** The items of a set, or `any except` those that it lacks, whichever is shorter. */
function phraseOf(
  set: Ranges,
  universe: Ranges | undefined,
  any: string,
  format: (ranges: Ranges) => string[],
): Phrase {
  const held = format(set);
  const lacking = universe && covers(universe, set) ? format(subtract(universe, set)) : held;
  if (lacking.length === 0) return { whole: any, short: any };
  const [lead, items] = lacking.length < held.length ? [`${any} except `, lacking] : ["", held];
  return { whole: lead + items.join(), short: lead + someOf(items, MOST_IN_TEXT, ",") };
}

/** `model` is the side on which the traffic passes. Its reverse-path check says what `any` source means. */
export function wordShifts(shifts: Shift[], direction: Direction, model: Model): TrafficChange[] {
  const { numbers, admission, routing } = model;
  const sourcesOn = (arrival: number, family: Ranges): Ranges =>
    intersect(admission.reversePath(arrival)[direction === "unknown" ? "maybe" : "sure"], family);
  const arrivals = numbers.names.flatMap((_, number) =>
    number !== CORE && (routing.isPartial || routing.interfaces.has(number)) ? number : [],
  );
  const counts = new Map(
    [ALL_IPV4, ALL_IPV6].map((family) => [
      family,
      arrivals.filter((each) => sourcesOn(each, family).length > 0).length,
    ]),
  );

  const rows = shifts.map(({ box, rule, when }) => {
    const arrival = Number(box[IN][0]);
    const [family, any] = covers(ALL_IPV4, box[SOURCE]) ? [ALL_IPV4, "any"] : [ALL_IPV6, "any6"];
    // A rule for one network keeps its name for it, even if nothing else lies behind the interface.
    const isNamed = box[SOURCE].length === 2 && rule !== undefined && !covers(rule.filter.source.maybe, family);
    const source = phraseOf(box[SOURCE], isNamed ? undefined : sourcesOn(arrival, family), any, formatNetworks);
    const destination = phraseOf(box[DESTINATION], family, any, formatNetworks);
    const service = phraseOf(box[SERVICE], ALL_SERVICES, "any", formatServices);
    const ports = covers(box[SOURCE_PORT], ALL_PORTS) ? "" : ` from port ${formatNumbers(box[SOURCE_PORT]).join()}`;
    const rest = `${source.short} → ${destination.short} ${service.short}${ports}${rule ? ` (${mention(rule.entry)})` : ""}${when && `, ${when}`}`;
    const fields = {
      source: source.whole,
      destination: destination.whole,
      service: service.whole + ports,
      rule: (rule && nameOf(rule.entry.object)) ?? null,
      ...(when && { when }),
    };
    // The same words on every interface say all that there is only if they leave the sources to the reverse-path check.
    const needed = routing.isBare || source.whole === any ? (counts.get(family) as number) : Infinity;
    return { arrival, fields, rest, needed };
  });

  return [...Map.groupBy(rows, ({ fields, rest }) => JSON.stringify([fields, rest])).values()].flatMap((alike) => {
    const first = alike[0] as (typeof alike)[number];
    const isEverywhere = alike.length >= first.needed && (alike.length > 1 || routing.isBare);
    const names = isEverywhere ? ["any"] : alike.map(({ arrival }) => numbers.names[arrival] as string);
    return names.map((name) => ({
      interface: name,
      ...first.fields,
      text: oneLine(`${direction} ${name} ${first.rest}`),
    }));
  });
}
