import { type Doubt, doubt } from "../model/doubts.ts";
import { basisOf } from "../model/inspection.ts";
import { ALLOW, EITHER, type Outcomes } from "../model/outcomes.ts";
import { type Both, both } from "./both.ts";
import { DROPPED, type Outcome, type Transition } from "./transitions.ts";

/** `treats` is the same traffic with other inspection or logging. */
export type DifferenceKind = "opens" | "closes" | "redirects" | "treats" | "may-open" | "may-close";

/** One way in which the outcome of some packets differs. */
export interface Difference {
  kind: DifferenceKind;
  outcomes: Both<Outcome>;
  /** It is so only if this holds, or unless it does. */
  condition?: { doubt: Doubt; holds: boolean } | undefined;
}

function kindsOf([old, current]: Both<Outcome>): DifferenceKind[] {
  if (!old.delivery !== !current.delivery) return [current.delivery ? "opens" : "closes"];
  if (old.place !== current.place) return ["redirects"];
  if (basisOf(old.treatments) === basisOf(current.treatments)) return [];
  const [was, is] = both([old, current], ({ treatments }) => basisOf(treatments.filter(({ canBlock }) => canBlock)));
  if (was === is) return ["treats"];
  return [...(was ? (["may-open"] as const) : []), ...(is ? (["may-close"] as const) : [])];
}

const BY_APPLICATION = { doubt: doubt("application", "the application"), holds: true };
const BY_ADMISSION = doubt("dynamic-route", "whether the routes and Access rules let the source in");

/** Only a packet that is let in gets to the rules. */
export function admit(transitions: readonly Transition[], admission: Both<Outcomes>): readonly Transition[] {
  const ways = (side: 0 | 1): boolean[] => (admission[side] === EITHER ? [true, false] : [admission[side] === ALLOW]);
  return ways(0).flatMap((old) =>
    ways(1).flatMap((current) => {
      if (admission[0] === admission[1] && old !== current) return [];
      const isUnusual = (admission[0] === EITHER && !old) || (admission[1] === EITHER && !current);
      return transitions.map(({ outcomes, holding }) => ({
        outcomes: [old ? outcomes[0] : DROPPED, current ? outcomes[1] : DROPPED] as const,
        holding: isUnusual ? [...holding, BY_ADMISSION] : holding,
      }));
    }),
  );
}

/** What is surely open afterwards opens, and what is surely closed closes. */
export function differencesOf(given: readonly Transition[], admission: Both<Outcomes>): Difference[] {
  const transitions = admit(given, admission).map((each) => ({ ...each, kinds: kindsOf(each.outcomes) }));
  const keyOf = (kind: DifferenceKind, [old, current]: Both<Outcome>): string =>
    kind === "redirects" ? `${old.place}>${current.place}` : kind;
  const found = new Map<string, Difference>();
  for (const { outcomes, holding, kinds } of transitions) {
    for (const kind of kinds) {
      const key = keyOf(kind, outcomes);
      if (found.has(key)) continue;
      if (kind === "may-open" || kind === "may-close") {
        found.set(key, { kind, outcomes, condition: BY_APPLICATION });
        continue;
      }
      const isVerdict = kind === "opens" || kind === "closes";
      const against = transitions.find((other) =>
        isVerdict ? !other.outcomes[1].delivery !== !outcomes[1].delivery : !other.kinds.includes(kind),
      );
      const why = holding[0] ?? against?.holding[0];
      const isEdited = transitions.some((other) =>
        other.holding.some((each) => each.subject === why?.subject && each.basis !== why.basis),
      );
      const edited = why && isEdited ? doubt(why.kind, `${why.subject}, where the settings have changed`) : why;
      const condition = edited && { doubt: edited, holds: holding.length > 0 };
      const shown = !isVerdict || !against ? kind : kind === "opens" ? "may-open" : "may-close";
      found.set(key, { kind: shown, outcomes, condition });
    }
  }
  return [...found.values()];
}
