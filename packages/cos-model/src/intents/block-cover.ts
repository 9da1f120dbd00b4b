// Which addresses a configuration shuts out altogether, whoever wrote the rules.

import type { Entry } from "../policy/model/catalogue.ts";
import { doubtsOf } from "../policy/model/doubts.ts";
import type { Model } from "../policy/model/model.ts";
import { ANY_INTERFACE, boxCovers, DESTINATION, EVERYTHING, SOURCE, withAxis } from "../policy/space/boxes.ts";
import { covers, intersect, NOTHING, overlaps, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import type { Family } from "./block-lists.ts";

export interface Cover {
  /** The addresses that are not surely stopped. */
  open: Ranges;
  /** The rules that stop the others. */
  by: Entry[];
  /** The rules that may let some through before that. */
  ahead: Entry[];
}

interface Step {
  entry: Entry;
  stops: Ranges;
  passes: Ranges;
}

function scan(steps: Iterable<Step>, addresses: Ranges): Cover {
  const [by, ahead, passed]: [Entry[], Entry[], Ranges[]] = [[], [], []];
  let rest = addresses;
  for (const { entry, stops, passes } of steps) {
    if (rest.length === 0) break;
    if (overlaps(rest, stops)) {
      by.push(entry);
      rest = subtract(rest, stops);
    } else if (overlaps(rest, passes)) {
      ahead.push(entry);
      passed.push(intersect(passes, rest));
      rest = subtract(rest, passes);
    }
  }
  return { open: unite([rest, ...passed]), by, ahead };
}

/** Only an Access rule comes before management and the VPN servers. */
export function coverFrom({ catalogue, resolver }: Model, addresses: Ranges): Cover {
  const steps = catalogue.enabled("Access").map((entry): Step => {
    const text = (property: string): string => textOf(entry.object, property) ?? "";
    const { sure, maybe } = resolver.addresses(text("Network"));
    if (text("Action").toLowerCase() !== "drop") return { entry, stops: NOTHING, passes: maybe };
    const isEverywhere = covers(resolver.interfaces(text("Interface")).sure, ANY_INTERFACE);
    return { entry, stops: isEverywhere && doubtsOf(entry).length === 0 ? sure : NOTHING, passes: NOTHING };
  });
  return scan(steps, addresses);
}

export function coverTo({ main }: Model, addresses: Ranges, { all }: Family): Cover {
  const fromAnywhere = withAxis(withAxis(EVERYTHING, SOURCE, all), DESTINATION, NOTHING);
  function* steps(): Generator<Step> {
    for (const { entry, action, sure, filter, builtIn } of main.rules) {
      if (builtIn || action === "translate") continue;
      const whole = action === "deny" ? sure.filter((box) => boxCovers(box, fromAnywhere)) : [];
      const passes = action === "deny" ? NOTHING : filter.destination.maybe;
      yield { entry, stops: unite(whole.map((box) => box[DESTINATION])), passes };
    }
  }
  return scan(steps(), addresses);
}

/** Both directions. */
export function coverOf(model: Model, addresses: Ranges, family: Family): Cover {
  const own = intersect(addresses, family.all);
  const [from, to] = [coverFrom(model, own), coverTo(model, own, family)];
  return { open: unite([from.open, to.open]), by: [...from.by, ...to.by], ahead: [...from.ahead, ...to.ahead] };
}
