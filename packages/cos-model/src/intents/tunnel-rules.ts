// The rules that let a tunnel's traffic through one firewall, in both directions and untranslated.

import { mention } from "../policy/mention.ts";
import type { Model } from "../policy/model/model.ts";
import type { Rule } from "../policy/model/rule.ts";
import type { Policy } from "../policy/policy.ts";
import { deniedIn, type Goal } from "../policy/reach/goals.ts";
import { networkPlace, servicesCalled } from "../policy/reach/names.ts";
import { someOf } from "../policy/words.ts";
import type { Configuration } from "../tree/tree.ts";
import { isBlockRule } from "./blocked.ts";
import { Draft, type Position } from "./draft.ts";
import { addressFor, interfaceFor } from "./objects.ts";
import { breachesOf, type Requirement } from "./proof.ts";
import { addRule, commentFor } from "./rules.ts";
import { serviceFor } from "./services.ts";
import type { TunnelSite } from "./tunnel-site.ts";

type Side = Pick<TunnelSite, "networks" | "hosts" | "interfaces">;

interface Direction {
  name: string;
  from: Side;
  to: Side;
}

export interface TunnelRules {
  configuration: Configuration;
  holds: Requirement[];
  notes: string[];
}

/** Finds the packets that are denied, translated or sent another way. */
function strayIn(model: Model, { from, to }: Direction, items: readonly string[]): Goal {
  const services = items.flatMap((item) => servicesCalled(model, item));
  const denied = deniedIn(model, {
    sources: [networkPlace(from.hosts)],
    destinations: [networkPlace(to.hosts)],
    services,
  });
  const exits = to.interfaces.map((name) => model.numbers.find(name));
  const partsOf: Goal["partsOf"] = (box, outcome, lease) => {
    const { source, destination, port, leavesBy = [] } = outcome.delivery ?? {};
    const isPlain = !source && !destination && !port && leavesBy.every((exit) => exits.includes(exit));
    return denied.partsOf(box, isPlain ? outcome : { ...outcome, delivery: undefined }, lease);
  };
  return { ...denied, mayBeAllowed: true, partsOf };
}

/** Ahead of the rules that are in the way, and behind those of `block`. */
function positionFor({ main }: Model, inTheWay: Rule[]): Position {
  const rules = main.rules.filter(({ builtIn }) => !builtIn);
  // One that is in another rule set is reached by a Goto.
  const isElsewhere = inTheWay.some(({ entry }) => !rules.some((rule) => rule.entry === entry));
  const first = rules.findIndex(
    (rule) => inTheWay.some(({ entry }) => entry === rule.entry) || (isElsewhere && rule.target),
  );
  if (first < 0) return "end";
  const block = rules.slice(first).findLast(isBlockRule);
  return block ? { after: block.entry } : { before: (rules[first] as Rule).entry };
}

/** `policy` has the tunnel and its routes. */
export function addTunnelRules(
  policy: Policy,
  [here, there]: readonly [TunnelSite, TunnelSite],
  tunnel: string,
  services: readonly string[],
  message: string | undefined,
): TunnelRules {
  const { model } = policy;
  const far = { ...there, interfaces: [tunnel] };
  const directions: Direction[] = [
    { name: `to_${there.name}`, from: here, to: far },
    { name: `from_${there.name}`, from: far, to: here },
  ];
  const draft = new Draft(policy);
  const interfaceOf = ({ interfaces }: Side): string =>
    interfaceFor(
      draft,
      interfaces.map((name) => model.numbers.find(name)),
    );
  const [overridden, blocking] = [new Set<string>(), new Set<string>()];
  const holds = directions.map((direction): Requirement => {
    const { name, from, to } = direction;
    const goalIn = (each: Model): Goal => strayIn(each, direction, services);
    const deciders = new Set([...breachesOf(model, { goalIn })].map(({ way }) => way.outcomes[1].rule));
    const { blocks = [], others = [] } = Object.groupBy(deciders, (rule) =>
      rule && isBlockRule(rule) ? "blocks" : "others",
    );
    for (const rule of blocks) if (rule) blocking.add(mention(rule.entry));
    if (others.length > 0) {
      const inTheWay = others.flatMap((rule) => (rule && !rule.builtIn ? rule : []));
      for (const { entry } of inTheWay) overridden.add(mention(entry));
      const filter = {
        inInterface: interfaceOf(from),
        source: addressFor(draft, from.networks),
        outInterface: interfaceOf(to),
        destination: addressFor(draft, to.networks),
        service: serviceFor(draft, services),
      };
      addRule(draft, { name, action: "allow", filter, more: commentFor(message) }, positionFor(model, inTheWay));
    }
    return { goalIn, excuses: ({ way: { outcomes } }) => !!outcomes[1].rule && isBlockRule(outcomes[1].rule) };
  });
  const notes = [
    ...(overridden.size > 0 ? [`For this traffic it overrides ${someOf([...overridden])}.`] : []),
    ...(blocking.size > 0 ? [`What ${someOf([...blocking])} blocks stays blocked.`] : []),
  ];
  return { configuration: draft.configuration, holds, notes };
}
