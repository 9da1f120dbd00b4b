import { intersect } from "../../sets/ranges.ts";
import { textOf } from "../../tree/properties.ts";
import type { Budget } from "../budget.ts";
import { mentionRule } from "../mention.ts";
import type { Model } from "../model/model.ts";
import { rewritesOf, type Side } from "../model/rewrites.ts";
import { doubtsOfRule, type Rule, type RuleSet } from "../model/rule.ts";
import { type Box, boxesOverlap, isEmpty, OUT, withAxis } from "../space/boxes.ts";
import { someOf } from "../words.ts";
import { type Arrivals, SharedBudget } from "./arrivals.ts";
import { finding } from "./finding.ts";
import type { AuditOptions, Finding } from "./kinds.ts";
import { type Meeting, meetingsOf, Neighbours } from "./meetings.ts";

/** A SAT rule, and what the two checks need to know of it. */
interface Subject {
  sat: Rule;
  boxes: Box[];
  neighbours: Neighbours;
  mayArrive: (box: Box) => boolean;
  budget: Budget;
}

export function findDeadTranslations(
  model: Model,
  arrivals: () => Arrivals,
  { budget: steps, among }: AuditOptions,
): Finding[] {
  const work = new SharedBudget(steps);
  return model.sets.flatMap((set) => {
    const sats = set.rules.filter(({ action, entry }) => action === "translate" && among?.(entry) !== false);
    if (sats.length === 0) return [];
    const neighbours = new Neighbours(set);
    return sats.flatMap((sat) =>
      work.forOneRule((budget) => {
        const mayArrive = (box: Box): boolean => arrivals().mayReach(sat, box, budget);
        const subject = { sat, boxes: packetsOf(sat), neighbours, mayArrive, budget };
        const found = hidden(subject, model) ?? incomplete(subject, set, model);
        const isCertain = found && arrivals().isReached(sat) && subject.boxes.some(mayArrive) && budget.left >= 0;
        return isCertain ? [found] : [];
      }),
    );
  });
}

/** If a packet is for a leased address, it goes to `core` whatever the routes say. */
function packetsOf({ maybe, filter }: Rule): Box[] {
  return maybe
    .map((box) => withAxis(box, OUT, intersect(box[OUT], filter.outInterface.maybe)))
    .filter((box) => !isEmpty(box));
}

/** The rules that take a subject's packets. Undefined if a packet comes to a meeting that `isAlive`. */
function takersOf(
  { boxes, mayArrive, budget }: Subject,
  rulesNear: (box: Box) => Rule[],
  takenBy: (rule: Rule) => readonly Box[],
  isAlive: (meeting: Meeting) => boolean,
): Set<Rule> | undefined {
  const takers = new Set<Rule>();
  for (const start of boxes) {
    for (const meeting of meetingsOf(start, rulesNear(start), takenBy, budget)) {
      const { box, rule } = meeting;
      if (budget.left < 0 || (isAlive(meeting) && mayArrive(box))) return undefined;
      if (rule && !takers.has(rule) && takenBy(rule).length > 0 && mayArrive(box)) takers.add(rule);
    }
  }
  return takers;
}

function hidden(subject: Subject, model: Model): Finding | undefined {
  const { sat, neighbours } = subject;
  const sideOf = (rule: Rule): Side => (rewritesOf(rule, model).source ? "source" : "destination");
  const hiders = takersOf(
    subject,
    (box) => neighbours.before(sat, box).filter((rule) => rule.action === "translate" && sideOf(rule) === sideOf(sat)),
    (rule) => (isOnSameLease(rule, sat) ? rule.maybe : rule.sure),
    ({ rule }) => !rule,
  );
  if (!hiders) return undefined;
  const by = neighbours.inOrder(hiders).map(({ entry }) => entry);
  const clause = `Never applied: the ${sideOf(sat)} is already translated by ${someOf(by.map(mentionRule), 4)}`;
  const fix = "Move it above the SAT rules that hide it, or delete it.";
  return { ...finding("dead-translation", sat.entry, clause, by), fix };
}

/** Its only doubt is the leased address that both rules name, so it matches whenever the other does. */
function isOnSameLease(rule: Rule, other: Rule): boolean {
  const isSame = (property: string): boolean =>
    textOf(rule.entry.object, property) === textOf(other.entry.object, property);
  return (
    rule.filter.source.doubts.length === 0 &&
    doubtsOfRule(rule).every(({ kind }) => kind === "dynamic-address") &&
    isSame("DestinationNetwork") &&
    isSame("DestinationInterface")
  );
}

const mayAllow = ({ action, builtIn }: Rule): boolean => !builtIn && (action === "allow" || action === "either");

function incomplete(subject: Subject, set: RuleSet, { sets }: Model): Finding | undefined {
  const { sat, neighbours } = subject;
  // We do not follow a Goto or a Return: any other set may then complete it.
  const isAllowedElsewhere = (box: Box): boolean =>
    sets.some(
      (other) =>
        other !== set &&
        other.near(box).some((rule) => mayAllow(rule) && rule.maybe.some((each) => boxesOverlap(each, box))),
    );
  const drops = takersOf(
    subject,
    (box) => neighbours.after(sat, box),
    ({ action, sure }) => (action === "deny" ? sure : []),
    ({ box, rule }) =>
      rule !== undefined &&
      (mayAllow(rule) || ((rule.action === "goto" || rule.action === "return") && isAllowedElsewhere(box))),
  );
  if (!drops) return undefined;
  const by = neighbours.inOrder(drops).map(({ entry }) => entry);
  const dropped = by.length > 0 ? ` ahead of ${someOf(by.map(mentionRule), 4)}` : "";
  return finding("dead-translation", sat.entry, `No later rule allows its packets${dropped}`, by);
}
