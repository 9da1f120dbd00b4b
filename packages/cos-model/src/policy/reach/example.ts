import { formatAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import { hasPorts } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import { nameOf } from "../../tree/tree.ts";
import { flowOf, formatFlow } from "../flow.ts";
import { pathOf } from "../mention.ts";
import { ITSELF } from "../model/built-in.ts";
import { mapAddress } from "../model/delivery.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, verdictOf } from "../model/outcomes.ts";
import { everydayPart } from "../search/samples.ts";
import { cornerOf, DESTINATION, IN, type Packet, SERVICE, SOURCE_PORT } from "../space/boxes.ts";
import { traceFlow } from "../trace/trace.ts";
import { nameOfRule } from "../traffic/lines.ts";
import type { Flow, Trace, TraceOptions, Verdict } from "../types.ts";
import { sentence } from "../words.ts";
import type { Found, Slice } from "./explorer.ts";

export type Example = Trace & { flow: string };

/** The packet as a flow, without and with its interface and its source port. */
function spellingsOf(model: Model, packet: Packet): Flow[] {
  const flow = flowOf(packet);
  const name = model.numbers.names[Number(packet[IN])];
  const isReal = model.routing.isPartial || model.routing.interfaces.has(Number(packet[IN]));
  const arrivals = [{}, ...(isReal && name ? [{ inInterface: name }] : [])];
  const ports = [{}, ...(hasPorts(packet[SERVICE]) ? [{ sourcePort: Number(packet[SOURCE_PORT]) }] : [])];
  return arrivals.flatMap((arrival) => ports.map((port) => ({ ...flow, ...arrival, ...port })));
}

function verdictIn({ transitions }: Slice): Verdict {
  return verdictOf(transitions.reduce((sum, { outcomes }) => sum | (outcomes[1].delivery ? ALLOW : DENY), 0));
}

/** No trace can be made of a packet for a leased address, since nobody knows the address. */
function leasedExample(model: Model, found: Found, flow: Flow): Example {
  const { rule, delivery } = found.way.outcomes[1];
  const [condition] = found.transitions.flatMap(({ holding }) => holding);
  const verdict = verdictIn(found);
  const by = rule ? ` by ${nameOfRule(rule)}` : "";
  const leased = textOf(model.catalogue.find("interface", found.lease ?? "")?.object ?? ITSELF.object, "IP");
  const end = delivery?.destination && mapAddress(delivery.destination.to, found.box[DESTINATION][0] as Point);
  const depends = verdict === "unknown" ? `, depending on ${condition?.subject}` : "";
  return {
    flow: formatFlow({ ...flow, destination: leased ?? `(the leased address of ${found.lease})` }),
    verdict,
    ...(rule && { path: pathOf(rule.entry) }),
    rule: (rule && nameOf(rule.entry.object)) ?? null,
    cause: verdict === "unknown" ? (condition?.kind ?? "dynamic-address") : rule ? (rule.builtIn ?? "rule") : "no-rule",
    reason: sentence(`${delivery ? "Allowed" : "Denied"}${by}${depends}`),
    inInterface: model.numbers.names[Number(found.box[IN][0])] ?? null,
    outInterface: "core",
    leavesBy: model.numbers.names[delivery?.leavesBy[0] ?? -1] ?? null,
    ...(end !== undefined && { endsUpAt: formatAddress(end) }),
    nearMisses: [],
  };
}

/** One of the packets, in the fewest words with which `trace` gives it the same verdict. */
export function exampleIn(
  model: Model,
  found: Found,
  options: TraceOptions & Pick<Flow, "inInterface">,
  namesLease = true,
): Example {
  const spellings = spellingsOf(model, cornerOf(everydayPart(found.box))).filter(
    ({ inInterface }) => inInterface !== undefined || options.inInterface === undefined,
  );
  if (found.lease !== undefined && namesLease) return leasedExample(model, found, spellings[0] as Flow);
  const [verdict, arrival] = [verdictIn(found), model.numbers.names[Number(found.box[IN][0])]];
  const examples: Example[] = [];
  for (const flow of spellings) {
    const example = { flow: formatFlow(flow), ...traceFlow(model, flow, options) };
    if (example.verdict === verdict && (example.inInterface ?? arrival) === arrival) return example;
    examples.push(example);
  }
  return examples.at(-1) as Example;
}
