// The rules of a forward, and their place.

import { mention } from "../policy/mention.ts";
import type { Model } from "../policy/model/model.ts";
import { rewritesOf } from "../policy/model/rewrites.ts";
import type { Rule, RuleSet } from "../policy/model/rule.ts";
import { type Box, boxCovers, boxesOverlap, CORE, OUT, withAxis } from "../policy/space/boxes.ts";
import { forwardsOf } from "../policy/trace/published.ts";
import { oneLine } from "../policy/words.ts";
import { type Point, pairsOf, single, sizeOf } from "../sets/ranges.ts";
import { portOf } from "../sets/services.ts";
import type { Draft, Position } from "./draft.ts";
import { Refusal } from "./intent.ts";
import type { Ports } from "./publish-target.ts";
import { addRule, type NewRule, ruleTypeOf } from "./rules.ts";

const meets = ({ maybe }: Rule, box: Box): boolean => maybe.some((each) => boxesOverlap(each, box));

/** After the other forwards and the denials that stay in force, and before whatever else would take the packets. */
export function positionFor(
  model: Model,
  packets: Box,
  inTheWay: readonly Rule[],
  standing: readonly Rule[],
): Position {
  const box = withAxis(packets, OUT, single(CORE));
  const taking = new Set(inTheWay.map(({ entry }) => entry));
  const ahead = new Set(standing.map(({ entry }) => entry));
  const isObstacle = (rule: Rule): boolean =>
    taking.has(rule.entry) || (["translate", "goto", "return"].includes(rule.action) && meets(rule, box));

  const positionIn = (set: RuleSet): Position => {
    const rules = set.rules.filter(({ builtIn }) => !builtIn);
    let kin: Rule | undefined;
    let translation: Rule | undefined;
    for (const rule of rules) {
      if (isObstacle(rule)) {
        const leadsAllOn = rule.target?.rules.length && rule.sure.some((each) => boxCovers(each, box));
        if (rule.target && leadsAllOn) return positionIn(rule.target);
        const [late] = ahead;
        if (!late) return kin ? { after: kin.entry } : { before: rule.entry };
        const [first, second] = [rule.entry, late].map(mention);
        throw new Refusal(
          oneLine(
            `The forward must come before ${first}, and would then override ${second}. Move ${second} above ${first}.`,
          ),
        );
      }
      const isForward = rewritesOf(rule, model).destination !== undefined;
      const isPartner = translation?.maybe.some((each) => meets(rule, each));
      if (rule.action === "translate") translation = isForward ? rule : translation;
      else if (rule.action === "allow" && (isForward || isPartner) && rule.filter.outInterface.sure.includes(CORE))
        kin = rule;
      if (ahead.delete(rule.entry) && kin) kin = rule;
    }
    const last = kin ?? (set === model.main ? undefined : rules.at(-1));
    return last ? { after: last.entry } : "end";
  };
  return positionIn(model.main);
}

/** That of most of the site's forwards, or else of its rules. */
function forwardTypeOf(model: Model): "IPPolicy" | "IPRule" {
  const types = forwardsOf(model).map(({ rule }) => rule.entry.object.type);
  const [policies = 0, rules = 0] = ["IPPolicy", "IPRule"].map((type) => types.filter((each) => each === type).length);
  return policies === rules ? ruleTypeOf(model) : policies > rules ? "IPPolicy" : "IPRule";
}

/** `host` is the name of an object. */
export function addForward(
  draft: Draft,
  rule: Omit<NewRule, "action">,
  host: string,
  { outside, shift }: Ports,
  position: Position,
): void {
  // Only a SAT rule is documented to move a range of ports.
  const movesRange = shift !== 0 && pairsOf(outside).some((range) => sizeOf(range) > 1);
  const type = movesRange ? "IPRule" : forwardTypeOf(draft.model);
  const port = String(portOf(outside[0] as Point) + shift);
  const add = (name: string, translation: Record<string, string>): void => {
    addRule(draft, { ...rule, type, name, action: "allow", more: { ...translation, ...rule.more } }, position);
  };
  if (type === "IPPolicy") {
    add(rule.name, {
      DestAddressTranslation: "SAT",
      DestAddressAction: "SingleIP",
      DestNewIP: host,
      ...(shift !== 0 && { DestPortAction: "SinglePort", DestNewSinglePort: port }),
    });
    return;
  }
  const pair = [
    () =>
      add(`sat_${rule.name}`, {
        Action: "SAT",
        SATTranslateToIP: host,
        ...(shift !== 0 && { SATTranslateToPort: port }),
      }),
    () => add(rule.name, {}),
  ];
  for (const step of typeof position === "object" && "after" in position ? pair.toReversed() : pair) step();
}
