import { propertyOf } from "../../schema/schema.ts";
import { formatAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import { isOn, itemsOf } from "../../tree/properties.ts";
import { mention } from "../mention.ts";
import type { Entry } from "../model/catalogue.ts";
import { type Delivery, deliveryOf, mapAddress, rewritesFor } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import { type Mapping, rewritesOf } from "../model/rewrites.ts";
import type { Rule } from "../model/rule.ts";
import type { Hit } from "../model/scan.ts";
import { DESTINATION, type Packet, SOURCE } from "../space/boxes.ts";
import type { Translation } from "../types.ts";
import { sentence } from "../words.ts";
import type { Journey } from "./judge.ts";

/** The rules that an allowed packet surely matches on its way, and the first that it only may match and that matters. */
function passedBy({ scan: { packet, hits } }: Journey, model: Model): { passed: Rule[]; doubtful: Rule | undefined } {
  const forwarding = hits.filter(({ rule }) => rule.action === "translate" || rule.action === "allow");
  const translates = ({ rule }: Hit): boolean => Object.values(rewritesFor(rule, packet, model)).some(Boolean);
  const sure = forwarding.filter(({ isSure }) => isSure);
  const doubtful = forwarding.find(
    (hit) => !hit.isSure && !hit.rule.builtIn && (sure.some(translates) || translates(hit)),
  );
  return { passed: sure.map(({ rule }) => rule), doubtful: doubtful?.rule };
}

/** Where an allowed packet ends up. */
export interface Ending {
  /** By the usual way. Undefined if it may be one of several. */
  exit: number | undefined;
  /** The destination after translation. Undefined if it cannot be told. */
  address: Point | undefined;
  translation: Translation | undefined;
}

export function endingOf(model: Model, journey: Journey): Ending {
  const { packet } = journey.scan;
  const { passed, doubtful } = passedBy(journey, model);
  const delivery = deliveryOf(passed, packet, journey.lookup.table, model);
  const { leavesBy, destination } = delivery;
  const isInDoubt = doubtful && (destination || rewritesOf(doubtful, model).destination);
  return {
    exit: leavesBy.length === 1 ? leavesBy[0] : undefined,
    address: isInDoubt ? undefined : mapAddress(destination?.to, packet[DESTINATION]),
    translation: translationOf(delivery, packet, doubtful),
  };
}

function translationOf(
  { source, destination, port }: Delivery,
  packet: Packet,
  doubtful: Rule | undefined,
): Translation | undefined {
  const unless = doubtful ? `, unless ${mention(doubtful.entry)} applies` : "";
  if (!source && !destination) return doubtful && { text: sentence(`None${unless}`) };

  const addressOf = (side: Delivery["source"], old: Point): string | undefined => {
    const address = side && mapAddress(side.to, old);
    return address === undefined ? undefined : formatAddress(address);
  };
  const [from, to] = [addressOf(source, packet[SOURCE]), addressOf(destination, packet[DESTINATION])];
  const wordsOf = (mapping: Mapping): string =>
    mapping.kind === "unknown" ? mapping.words : "the outgoing interface's address";
  const withPort = port ? ` port ${port.number}` : "";
  const clauses = [
    source && `source becomes ${from ?? wordsOf(source.to)} (${mention(source.rule.entry)})`,
    destination &&
      `destination becomes ${to ?? wordsOf(destination.to)}${withPort} (${mention(destination.rule.entry)})`,
  ];
  const text = sentence(`The ${clauses.filter(Boolean).join(", and the ")}${unless}`);
  if (doubtful) return { text };
  return { ...(from && { source: from }), ...(to && { destination: to }), ...(port && { port: port.number }), text };
}

/** The profiles that are switched on in a rule. */
export function profilesOf({ object }: Entry): string[] {
  return Object.keys(object.properties).flatMap((property) => {
    const { bearing, switchedBy } = propertyOf(object.type, property);
    return bearing === "inspection" && switchedBy && isOn(object, switchedBy) ? itemsOf(object, property) : [];
  });
}
