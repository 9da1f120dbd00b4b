import type { Model } from "../../policy/model/model.ts";
import { allowancesOf } from "../../policy/reach/allowances.ts";
import { allowedIn } from "../../policy/reach/goals.ts";
import { networkPlace, type Place, placeCalled } from "../../policy/reach/names.ts";
import type { PacketSet } from "../../policy/reach/packet-set.ts";
import { DESTINATION, SERVICE } from "../../policy/space/boxes.ts";
import { forwardsOf } from "../../policy/trace/published.ts";
import { unite } from "../../sets/ranges.ts";
import { ALL_PORTS, formatServices } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import { Refusal } from "../intent.ts";
import { UNPROVED } from "../proof.ts";
import { type Part, partsToDeny } from "./parts.ts";

/** The parts for what gets to the destinations by way of another address. A rule sees a packet before its translation. */
export function forwardedParts(model: Model, set: PacketSet): Part[] {
  if (forwardsOf(model).length === 0) return [];
  const goal = allowedIn(model, set, "anywhere", "exactly");
  const indirect = { ...goal, areas: goal.areas.filter((area) => !goal.direct.includes(area)) };
  const { allowances, complete } = allowancesOf(model, indirect);
  if (!complete) throw new Refusal(UNPROVED);
  const forwarded = allowances.filter(({ sample }) => sample.way.outcomes[1].delivery?.destination);
  return [...Map.groupBy(forwarded, ({ box, sample }) => sample.lease ?? box[DESTINATION].join()).values()].flatMap(
    (alike) => {
      const [{ box, sample }] = alike as [(typeof alike)[number]];
      const line = model.catalogue.find("interface", sample.lease ?? "")?.object;
      const outside: Place = line
        ? placeCalled(model, `address:${textOf(line, "IP")}`)
        : networkPlace(box[DESTINATION]);
      const services = unite(alike.map((each) => each.box[SERVICE]));
      const own = { ...set, destinations: [outside], services: [{ services, sourcePorts: ALL_PORTS }] };
      return partsToDeny(model, own, formatServices(services), false);
    },
  );
}
