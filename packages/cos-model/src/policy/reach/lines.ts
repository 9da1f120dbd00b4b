// Whether a line of a flows file holds for every packet of its set.

import { formatAddress } from "../../sets/addresses.ts";
import { has } from "../../sets/ranges.ts";
import type { ObjectPath } from "../../tree/path.ts";
import { ModelError } from "../../tree/tree.ts";
import { Budget } from "../budget.ts";
import type { ExpectedFlow } from "../expectations.ts";
import { pathOf } from "../mention.ts";
import { mapAddress } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import type { Moment } from "../model/schedules.ts";
import { everydayPart } from "../search/samples.ts";
import { cornerOf, DESTINATION, SERVICE } from "../space/boxes.ts";
import { NOT_UNDERSTOOD } from "../trace/explain.ts";
import { nameOfRule } from "../traffic/lines.ts";
import { describeCondition } from "../traffic/wording.ts";
import type { Verdict } from "../types.ts";
import { sentence } from "../words.ts";
import { exampleIn } from "./example.ts";
import { Explorer, type Found, SET_BUDGET, unusualExit } from "./explorer.ts";
import { allowedIn, deniedIn, type Goal } from "./goals.ts";
import { ownAddresses } from "./names.ts";
import { toFlowSet } from "./notation.ts";
import { type PacketSet, resolveSet } from "./packet-set.ts";
import { refuseEmpty } from "./trace-set.ts";

/** A packet that shows that a line does not hold. Without one, that could not be told. */
export interface Counterexample {
  packet?: string;
  verdict: Verdict;
  /** The rule that decides the packet, if one does. */
  path?: ObjectPath | undefined;
  reason: string;
}

export const TOO_LARGE: Counterexample = {
  verdict: "unknown",
  reason: "The work budget ran out before every packet was judged. Split the line.",
};

const isDenial = ({ expected }: ExpectedFlow): boolean => expected?.startsWith("deny") === true;

/** The packets that break a line. Those of a `deny` line may arrive anywhere, and may get there by translation. */
export function goalOf(model: Model, line: ExpectedFlow, set: PacketSet): Goal {
  return isDenial(line) ? allowedIn(model, set, "anywhere", "exactly") : deniedIn(model, set, line.endsAt);
}

/** With a question mark, a packet that breaks the line only under a condition is accepted. */
export function isExcused({ expected }: ExpectedFlow, { transitions, way }: Found): boolean {
  const isUnderstood = !way.holding.some(({ kind }) => NOT_UNDERSTOOD.has(kind));
  return expected?.endsWith("?") === true && way !== transitions[0] && isUnderstood;
}

export function counterexampleOf(model: Model, found: Found): Counterexample {
  const { way, transitions, when } = found;
  const { rule, delivery } = way.outcomes[1];
  const example = exampleIn(model, found, {});
  const packet = cornerOf(everydayPart(found.box));
  const address = delivery?.destination && mapAddress(delivery.destination.to, packet[DESTINATION]);
  const offset = delivery?.port?.isTransposed ? Number(packet[SERVICE]) - Number(found.portsFrom) : 0;
  const end =
    address === undefined
      ? ""
      : `, and ends up at ${formatAddress(address)}${delivery?.port ? ` port ${delivery.port.number + offset}` : ""}`;
  const [doubt] = way.holding;
  const against = transitions.find(({ outcomes }) => !outcomes[1].delivery !== !delivery)?.holding[0];
  const exit = unusualExit(model, found);
  const words = [
    `It is ${delivery ? "allowed" : "denied"}${rule ? ` by ${nameOfRule(rule)}` : ""}${end}`,
    exit && `and leaves by ${exit}`,
    doubt ? describeCondition({ doubt, holds: true }) : against && describeCondition({ doubt: against, holds: false }),
    when,
  ];
  const isSure = !when && transitions.every(({ outcomes }) => !outcomes[1].delivery === !delivery);
  const isOwn = !delivery && has(ownAddresses(model.routing), packet[DESTINATION]) && found.lease === undefined;
  const hint = isOwn
    ? " That address is the firewall's own. An interface's name stands for its network without it."
    : "";
  return {
    packet: example.flow,
    verdict: isSure ? (delivery ? "allow" : "deny") : "unknown",
    path: rule ? pathOf(rule.entry) : example.path,
    reason: (isSure && !delivery ? example.reason : sentence(words.filter(Boolean).join(", "))) + hint,
  };
}

/** Without a `moment`, at any time from now on. */
export function findCounterexample(model: Model, line: ExpectedFlow, moment?: Moment): Counterexample | undefined {
  const flow = toFlowSet(line.flow);
  const goal = goalOf(model, line, resolveSet(model, flow));
  refuseEmpty(goal, flow);
  const explorer = Explorer.of(model);
  const budget = new Budget(SET_BUDGET);
  for (const area of goal.areas)
    for (const parts of explorer.candidates(goal, area, budget))
      for (const found of explorer.matches(goal, parts, budget, { moment }))
        if (!isExcused(line, found)) return counterexampleOf(model, found);
  return budget.left < 0 ? TOO_LARGE : undefined;
}

/** A name that cannot be resolved is an answer here, and no failure. */
export function attempt<Value>(work: () => Value): Value | ModelError {
  try {
    return work();
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}
