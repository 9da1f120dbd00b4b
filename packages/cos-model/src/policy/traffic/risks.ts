import { FAMILIES, PRIVATE } from "../../sets/addresses.ts";
import { intersect, overlaps, type Ranges, unite } from "../../sets/ranges.ts";
import { hasPorts, portOf } from "../../sets/services.ts";
import { mention } from "../mention.ts";
import { type Delivery, mapAddress } from "../model/delivery.ts";
import { isStateless } from "../model/handling.ts";
import { isVpn } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import { ALLOW } from "../model/outcomes.ts";
import { type Box, CORE, cornerOf, DESTINATION, IN, SOURCE, withAxis } from "../space/boxes.ts";
import { judge } from "../trace/judge.ts";
import type { Risk } from "../types.ts";
import { sentence } from "../words.ts";
import { both } from "./both.ts";
import type { Comparison } from "./comparison.ts";
import type { Shift } from "./shifts.ts";
import type { Details } from "./wording.ts";

const REPLY_PORT = 50_000;

/** Without state, a reply is a packet like any other, and a rule that keeps state takes no reply for a first packet. */
function hasRuleForReplies(model: Model, { box, outcomes }: Shift): boolean {
  const [, , source, destination, service] = cornerOf(box);
  const delivery = outcomes[1].delivery as Delivery;
  const port = delivery.port?.number ?? portOf(service);
  const journeys = judge(model, {
    arrival: delivery.leavesBy[0],
    source: mapAddress(delivery.destination?.to, destination) ?? destination,
    destination: mapAddress(delivery.source?.to, source) ?? source,
    service: hasPorts(service) ? Number(service) - portOf(service) + REPLY_PORT : Number(service),
    sourcePort: hasPorts(service) ? port : 0,
    moment: model.now,
  });
  return journeys.every(
    ({ outcomes: verdict, scan: { decider } }) => verdict === ALLOW && decider && isStateless(decider.entry),
  );
}

/** Changes of traffic that are seldom meant. */
export function trafficRisks(
  shifts: readonly Shift[],
  details: Details,
  { models, lines, internet }: Comparison,
): Risk[] {
  const [before, after] = models;
  const found: Record<string, { kind: Risk["kind"]; boxes: Box[]; say: (from: string, to: string) => string }> = {};
  const note = (kind: Risk["kind"], about: string, box: Box, say: (from: string, to: string) => string): void => {
    found[`${kind} ${about}`] ??= { kind, boxes: [], say };
    found[`${kind} ${about}`]?.boxes.push(box);
  };
  for (const shift of shifts) {
    const { kind, box, outcomes } = shift;
    const [old, current] = both(outcomes, ({ delivery }) => delivery);
    const { rule } = outcomes[1];
    if (!current || !rule || rule.builtIn) continue;
    const exit = current.leavesBy[0] as number;
    const name = after.numbers.names[exit];
    const sources = intersect(box[SOURCE], PRIVATE);
    const isOutbound =
      lines.has(exit) && !lines.has(Number(box[IN][0])) && !current.destination && overlaps(box[DESTINATION], internet);
    if (kind !== "treats" && isOutbound && !current.source && sources.length > 0)
      note(
        "untranslated",
        `${name}`,
        withAxis(box, SOURCE, sources),
        (from) =>
          `Traffic from ${from} now leaves by ${name} for the internet untranslated, with its private addresses`,
      );
    const tunnel = old?.leavesBy.find((each) => isVpn(before, each));
    if (
      kind === "redirects" &&
      tunnel !== undefined &&
      exit > CORE &&
      !isVpn(after, exit) &&
      old?.destination === undefined
    )
      note(
        "unencrypted",
        `${name}`,
        box,
        (from, to) => `Traffic from ${from} to ${to} went through a tunnel, and now leaves by ${name} unencrypted`,
      );
    const wasStateless = outcomes[0].delivery && outcomes[0].rule && isStateless(outcomes[0].rule.entry);
    if (isStateless(rule.entry) && !wasStateless && !hasRuleForReplies(after, shift))
      note(
        "no-replies",
        mention(rule.entry),
        box,
        (from, to) =>
          `${mention(rule.entry)} keeps no state, and no stateless rule lets the replies from ${to} back to ${from}`,
      );
  }
  return Object.values(found).flatMap(({ kind, boxes, say }) =>
    FAMILIES.flatMap((family) => {
      const [from, to] = ([SOURCE, DESTINATION] as const).map((axis) =>
        intersect(unite(boxes.map((box) => box[axis])), family),
      ) as [Ranges, Ranges];
      const names = details.names[kind === "unencrypted" ? 0 : 1];
      return from.length > 0 ? { kind, text: sentence(say(names.of(from), names.of(to))) } : [];
    }),
  );
}
