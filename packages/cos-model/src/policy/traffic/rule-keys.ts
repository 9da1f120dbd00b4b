import { overlaps } from "../../sets/ranges.ts";
import { mappingKey, natAddressOn } from "../model/delivery.ts";
import { treatmentsOf } from "../model/handling.ts";
import { basisOf } from "../model/inspection.ts";
import type { Model } from "../model/model.ts";
import { mappedInto, type Rewrite, rewritesOf } from "../model/rewrites.ts";
import type { Stretch } from "../model/routing-table.ts";
import { doubtsOfRule, type Rule } from "../model/rule.ts";
import { type Box, boxCovers } from "../space/boxes.ts";
import { SetNumbers } from "../space/set-numbers.ts";

/** Gives rules that do the same to the same packets the same key, whatever they and their objects are called. */
export class RuleKeys {
  readonly #sets = new SetNumbers();
  readonly #numbers = new Map<string, number>();
  readonly #keys = new Map<Rule, number>();
  readonly #effects = new Map<Rule, string>();

  constructor(models: readonly Model[]) {
    for (const model of models)
      for (const { rules } of model.sets) for (const rule of rules) this.#effects.set(rule, effectIn(model, rule));
  }

  of(rule: Rule): number {
    let key = this.#keys.get(rule);
    if (key === undefined) {
      const { sure } = rule.timed?.whenOn ?? rule;
      const text = `${this.effectOf(rule)}|${this.#boxes(sure)}|${this.#boxes(rule.maybe)}`;
      key = this.#numbers.get(text) ?? this.#numbers.size;
      this.#numbers.set(text, key);
      this.#keys.set(rule, key);
    }
    return key;
  }

  /** Whether they have the same key, without making one. */
  areAlike(a: Rule, b: Rule): boolean {
    const isSame = (boxes: readonly Box[], others: readonly Box[]): boolean =>
      boxes.length === others.length &&
      boxes.every((box, at) => boxCovers(box, others[at] as Box) && boxCovers(others[at] as Box, box));
    return (
      this.effectOf(a) === this.effectOf(b) &&
      isSame(a.maybe, b.maybe) &&
      isSame((a.timed?.whenOn ?? a).sure, (b.timed?.whenOn ?? b).sure)
    );
  }

  /** What it does to the packets that it matches, and on which conditions. */
  effectOf(rule: Rule): string {
    return this.#effects.get(rule) ?? `${rule.effect} ${conditionsOf(rule)}`;
  }

  /** It drops and logs, as the end of a rule set does. */
  isPlainDrop(rule: Rule): boolean {
    return rule.action === "deny" && this.effectOf(rule).startsWith("deny  ");
  }

  #boxes(boxes: readonly Box[]): string {
    let text = "";
    for (const box of boxes) for (const ranges of box) text += `${this.#sets.of(ranges)},`;
    return text;
  }
}

function conditionsOf(rule: Rule): string {
  return `${doubtsOfRule(rule)
    .map(({ basis }) => basis)
    .sort()}`;
}

function effectIn(model: Model, rule: Rule): string {
  const { action, target, filter } = rule;
  const effect = `${action} ${basisOf(treatmentsOf(rule, model.catalogue))} ${target?.name} ${conditionsOf(rule)}`;
  if (action === "deny") return effect;
  const inspected = filter.service.maybe.flatMap((part) =>
    part.inspection ? `${part.services}${basisOf(part.inspection)}` : [],
  );
  const { source, destination } = rewritesOf(rule, model);
  const sources = source && `${mappingKey(source.to)} ${source.onlyTo?.length}`;
  return `${effect} ${inspected} ${sources} ${destination && destinationKey(model, rule, destination)}`;
}

/** With the way to the new destination, so that a change of that way marks the rule as changed. */
function destinationKey(model: Model, { filter }: Rule, { to, port }: Rewrite): string {
  const isTarget = ({ addresses }: Stretch): boolean =>
    overlaps(filter.destination.maybe, mappedInto(to, { sure: addresses, maybe: addresses }).maybe);
  const ways = model.routing.tables.map((table) =>
    (to.kind === "one" ? [table.lookUp(to.address)] : table.stretches.filter(isTarget)).map(
      ({ addresses, exits }) =>
        `${to.kind === "one" ? "" : addresses} ${exits} ${mappingKey(natAddressOn(exits, model))}`,
    ),
  );
  const ports = port && `${port.base} ${port.isTransposed && filter.service.maybe.map(({ services }) => services)}`;
  return `${mappingKey(to)} ${ports} ${[...new Set(ways.flat())]}`;
}
