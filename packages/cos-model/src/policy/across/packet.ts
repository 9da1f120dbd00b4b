import { formatNetworks } from "../../sets/addresses.ts";
import { formatServices, parseServices } from "../../sets/services.ts";
import { ModelError } from "../../tree/tree.ts";
import { formatFlow, refusal } from "../flow.ts";
import type { Model } from "../model/model.ts";
import type { Policy } from "../policy.ts";
import { attempt } from "../reach/lines.ts";
import { placeCalled, servicesCalled } from "../reach/names.ts";
import { parseTraffic } from "../reach/notation.ts";
import type { Flow, FlowSet } from "../types.ts";
import { oneLine } from "../words.ts";

/** The one packet that a flow's names stand for. Each is looked up on `start`, and else on every firewall. */
export function packetAcross(policies: ReadonlyMap<string, Policy>, flow: Flow | FlowSet, start?: string): Flow {
  if (!("sources" in flow)) return flow;
  const spellOut = (items: string[], spell: (model: Model, item: string) => string[]): string => {
    const typed = items.join();
    const values = new Map<string, string>();
    let failure: ModelError | undefined;
    for (const [name, { model }] of policies) {
      const value = attempt(() => items.flatMap((item) => spell(model, item)).join());
      if (value instanceof ModelError) failure ??= value;
      else if (name === start) return value;
      else if (!values.has(value)) values.set(value, name);
    }
    const [only, second] = values;
    if (!only) throw failure;
    if (second)
      throw refusal(
        typed,
        oneLine(
          `is ${only[0]} on ${only[1]}, and ${second[0]} on ${second[1]}. Write the value, or name the first firewall with --firewall.`,
        ),
      );
    return only[0];
  };
  const address = (model: Model, item: string): string[] => formatNetworks(placeCalled(model, item).addresses);
  const service = (model: Model, item: string): string[] =>
    parseServices(item) ? [item] : servicesCalled(model, item).flatMap(({ services }) => formatServices(services));
  const spelt = {
    ...flow,
    sources: [spellOut(flow.sources, address)],
    destinations: [spellOut(flow.destinations, address)],
    services: [spellOut(flow.services, service)],
  };
  const packet = attempt(() => parseTraffic(formatFlow(spelt)));
  if (packet instanceof ModelError || "sources" in packet)
    throw new ModelError(
      `A path is that of one packet, and ${formatFlow(flow)} is not one. Give one host on each side, and one port.`,
    );
  return packet;
}
