// What is allowed, rule by rule.

import { type Ranges, single, unite } from "../../sets/ranges.ts";
import { portOf, protocolOf, servicePoint } from "../../sets/services.ts";
import { Budget } from "../budget.ts";
import { type Delivery, mappingKey } from "../model/delivery.ts";
import type { Doubt } from "../model/doubts.ts";
import type { Model } from "../model/model.ts";
import type { Rule } from "../model/rule.ts";
import {
  ANY_INTERFACE,
  type Box,
  boxesOverlap,
  DESTINATION,
  IN,
  intersectBoxes,
  mergeBoxes,
  SERVICE,
  SOURCE,
  SOURCE_PORT,
  withAxis,
} from "../space/boxes.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { decidesIt, Explorer, type Found, SET_BUDGET, unusualExit } from "./explorer.ts";
import type { Goal } from "./goals.ts";

/** Packets that one rule allows in one way. */
export interface Allowance {
  rule: Rule;
  /** On any interface. */
  box: Box;
  arrivals: number[];
  /** The services after translation. */
  delivered: Ranges;
  /** One of its packets' slices, with the way in which the rule takes them. */
  sample: Found;
  condition: { doubt: Doubt; holds: boolean } | undefined;
  /** Earlier rules that take some of these packets. They are too many to cut out of the box. */
  except: readonly Rule[];
}

/** With more earlier rules than this in the way, or more pieces, a rule is told as its box without theirs. */
const MOST_CUT_OUT = 32;
const MOST_PIECES = 256;
/** After this many pieces in all, the answer is one for programs, and nothing more is cut. */
const MOST_PIECES_IN_ALL = 3000;

export function conditionIn({ way, transitions }: Found, rule: Rule): Allowance["condition"] {
  const [doubt] = way.holding;
  if (doubt) return { doubt, holds: true };
  const against = transitions.find(({ outcomes }) => outcomes[1].place !== way.outcomes[1].place)?.holding[0];
  if (against) return { doubt: against, holds: false };
  return rule.timed && { doubt: rule.timed.schedule.doubt, holds: true };
}

function deliveredBy({ box, way, portsFrom }: Found): Ranges {
  const { port } = way.outcomes[1].delivery as Delivery;
  if (!port) return box[SERVICE];
  if (!port.isTransposed) return single(servicePoint(protocolOf(portsFrom), port.number));
  return box[SERVICE].map((edge) => Number(edge) + port.number - portOf(portsFrom));
}

/** Joins the matches that a reader could not tell apart. */
function join(model: Model, rule: Rule, matches: Found[], except: readonly Rule[]): Allowance[] {
  const described = matches.map((sample) => ({ sample, condition: conditionIn(sample, rule) }));
  const alike = Map.groupBy(described, ({ sample, condition }) => {
    const { way, when, lease, box, portsFrom } = sample;
    const { destination, port } = way.outcomes[1].delivery as Delivery;
    const ports = port && (port.isTransposed ? `+${port.number - portOf(portsFrom)}` : port.number);
    return [
      mappingKey(destination?.to),
      ports,
      unusualExit(model, sample),
      when,
      lease,
      condition?.doubt.basis,
      condition?.holds,
      typeof box[SOURCE][0],
    ].join("\n");
  });
  return [...alike.values()].flatMap((group) => {
    const boxes = group.map(({ sample }) => withAxis(sample.box, IN, ANY_INTERFACE));
    return mergeBoxes(boxes, [SOURCE, DESTINATION, SERVICE, SOURCE_PORT]).map((box) => {
      const own = group.filter(({ sample }) => boxesOverlap(sample.box, box));
      const arrivals = [...new Set(own.map(({ sample }) => Number(sample.box[IN][0])))];
      const delivered = unite(own.map(({ sample }) => deliveredBy(sample)));
      return { ...(own[0] as (typeof own)[number]), rule, box, arrivals, delivered, except };
    });
  });
}

/** In the order of the rules. `complete` is false if the work budget ran out. */
export function allowancesOf(
  model: Model,
  goal: Goal,
  among?: (rule: Rule) => boolean,
): { allowances: Allowance[]; complete: boolean } {
  const explorer = Explorer.of(model);
  const budget = new Budget(SET_BUDGET);
  let piecesLeft = MOST_PIECES_IN_ALL;

  const allowedBy = ({ rule, areas, ahead, matchesIn }: Candidate): Allowance[] => {
    if (ahead.length === 0) return join(model, rule, matchesIn(areas), []);

    if (ahead.length <= MOST_CUT_OUT && piecesLeft > 0) {
      const parts = areas.flatMap(({ box, lease }) =>
        explorer.search
          .partsFor(rule, box, budget, { toLease: lease !== undefined })
          .take(MOST_PIECES + 1)
          .map((part) => ({ box: part, lease }))
          .toArray(),
      );
      piecesLeft -= parts.length;
      if (parts.length <= MOST_PIECES) return join(model, rule, matchesIn(parts, ahead), []);
    }
    const isReached = ({ box, sample: { lease } }: Allowance): boolean =>
      areas.some(
        (area) =>
          area.lease === (area.lease && lease) &&
          explorer
            .matches(goal, explorer.partsFor(rule, { ...area, box: intersectBoxes(area.box, box) }, budget), budget, {
              byRule: true,
            })
            .some((found) => decidesIt(found, rule)),
      );
    return join(model, rule, matchesIn(areas), ahead).filter(isReached);
  };
  const allowances = candidatesOf(model, goal, budget, among).flatMap(allowedBy).toArray();
  return { allowances, complete: budget.left >= 0 };
}
