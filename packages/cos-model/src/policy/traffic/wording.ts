import { formatAddress, formatNetworks, shift } from "../../sets/addresses.ts";
import { covers, sizeOf, subtract } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES, formatNumbers, formatServices } from "../../sets/services.ts";
import { formatPath } from "../../tree/path.ts";
import { pathOf } from "../mention.ts";
import type { Delivery } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import type { Mapping } from "../model/rewrites.ts";
import { type Axis, type Box, CORE, DESTINATION, SERVICE, SOURCE, SOURCE_PORT } from "../space/boxes.ts";
import type { Destination } from "../types.ts";
import { someOf } from "../words.ts";
import { type Both, both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import type { Difference, DifferenceKind } from "./differences.ts";
import { AddressNames } from "./names.ts";
import type { Shift } from "./shifts.ts";
import type { Outcome } from "./transitions.ts";

export const VERBS: Record<DifferenceKind, string> = {
  opens: "opens",
  closes: "closes",
  redirects: "redirects",
  treats: "treats differently",
  "may-open": "may open",
  "may-close": "may close",
};

/** The side on which the traffic passes, whose names it goes by. */
export function sideOf({ kind }: Pick<Difference, "kind">): 0 | 1 {
  return kind === "closes" || kind === "may-close" ? 0 : 1;
}

export function describeServices(box: Box, most = 8): string {
  const [held, lacking] = [box[SERVICE], subtract(ALL_SERVICES, box[SERVICE])].map(formatServices) as [
    string[],
    string[],
  ];
  const ports = covers(box[SOURCE_PORT], ALL_PORTS) ? "" : ` from port ${formatNumbers(box[SOURCE_PORT]).join()}`;
  if (lacking.length === 0) return `any${ports}`;
  const isMost = sizeOf(box[SERVICE]) * 2 > sizeOf(ALL_SERVICES);
  return (isMost ? `any except ${someOf(lacking, most, ",")}` : someOf(held, most, ",")) + ports;
}

/** Words for what differs, after the traffic itself. */
export class Details {
  readonly #models: Both<Model>;
  readonly names: Both<AddressNames>;

  constructor({ models, lines }: Comparison) {
    this.#models = models;
    this.names = both(models, (model, side) => new AddressNames(model, models[1 - side] as Model, lines));
  }

  /** Where an outcome ends, as data. An address or port is left out if it stays, or cannot be told. */
  endOf({ delivery }: Outcome, box: Box): Destination {
    const { leavesBy = [], source, destination, port } = delivery ?? {};
    const told = (mapping: Mapping | undefined, axis: Axis): string | undefined => {
      if (mapping?.kind === "one") return formatAddress(mapping.address);
      return mapping?.kind === "shift"
        ? formatNetworks(box[axis].map((edge) => shift(edge, mapping.by))).join()
        : undefined;
    };
    const [from, to] = [told(source?.to, SOURCE), told(destination?.to, DESTINATION)];
    return {
      leavesBy: (leavesBy.length === 1 && this.#models[0].numbers.names[leavesBy[0] as number]) || null,
      ...(from && { source: from }),
      ...(to && { destination: to }),
      ...(port && (!port.isTransposed || sizeOf(box[SERVICE]) === 1) && { port: port.number }),
    };
  }

  of(difference: Shift): string {
    const { kind, outcomes, box, condition, when } = difference;
    const [old, current] = outcomes;
    let words = "";
    if (kind === "redirects") words = `: ${this.#redirect(difference)}`;
    else if (kind === "treats" || condition?.doubt.subject === "the application")
      words = `: ${describeTreatments(outcomes)}`;
    else {
      const side = sideOf(difference);
      const passing = side === 0 ? old : current;
      if (passing.delivery?.destination) words = ` ⇒ ${this.#target(passing, box, side).text}`;
    }
    return [words, condition && describeCondition(condition), when].filter((part, at) => part || at === 0).join(", ");
  }

  #target(outcome: Outcome, box: Box, side: 0 | 1, avoid?: string): { name?: string | undefined; text: string } {
    const { destination, port, leavesBy } = outcome.delivery as Delivery;
    if (!destination) {
      const taker = outcome.rule?.builtIn ? ` (${formatPath(pathOf(outcome.rule.entry))})` : "";
      return {
        text:
          leavesBy[0] === CORE
            ? `the firewall itself${taker}`
            : `by ${this.endOf(outcome, box).leavesBy ?? "its route"}`,
      };
    }
    const { to } = destination;
    const end = this.endOf(outcome, box);
    const ports = end.port !== undefined ? `:${end.port}` : port ? `, ports from ${port.number}` : "";
    if (to.kind !== "one") return { text: (to.kind === "unknown" ? to.words : (end.destination ?? "")) + ports };
    const { name, text } = this.names[side].host(to.address, avoid);
    return { name, text: text + ports };
  }

  #redirect({ outcomes, box }: Shift): string {
    const [exits, sources, destinations, ports] = [0, 1, 2, 3].map((field) => {
      const [old, current] = both(outcomes, ({ place }) => place.split("|")[field]);
      return old !== current;
    });
    const ends = both(outcomes, (outcome) => this.endOf(outcome, box));
    const isRetargeted = destinations || ports || (exits && ends.some(({ leavesBy }) => leavesBy === "core"));
    const was = this.#target(outcomes[0], box, 0);
    const targets = [was, this.#target(outcomes[1], box, 1, was.name)];
    const [old, current] = both(outcomes, ({ delivery }, side) => {
      const mapping = delivery?.source?.to;
      const from =
        ends[side].source ?? (mapping?.kind === "unknown" ? mapping.words : "the outgoing interface's address");
      const source = mapping ? `as ${from}` : "with its own address";
      const exit = `by ${ends[side].leavesBy ?? "one of several interfaces"}`;
      return [
        isRetargeted ? targets[side]?.text : exits && exit,
        sources && !(isRetargeted && ends[side].leavesBy === "core") && source,
      ]
        .filter(Boolean)
        .join(" ");
    });
    return `now ${current}, was ${old}`;
  }
}

export function describeCondition({ doubt: { unless, subject }, holds }: NonNullable<Difference["condition"]>): string {
  return unless ? `${holds ? "if" : "unless"} ${unless}` : `depending on ${subject}`;
}

function describeTreatments(outcomes: Both<Outcome>): string {
  const [lost, gained] = both(outcomes, ({ treatments }, side) =>
    treatments
      .filter(({ basis }) => !outcomes[1 - side]?.treatments.some((other) => other.basis === basis))
      .map(({ words }) => words),
  );
  return [
    ...gained.map((words) => (lost.includes(words) ? `${words}, which has changed` : `now ${words}`)),
    ...lost.flatMap((words) =>
      gained.includes(words) ? [] : words.startsWith("not ") ? `now ${words.slice(4)}` : `no longer ${words}`,
    ),
  ].join(", ");
}
