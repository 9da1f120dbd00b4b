import { textOf } from "../../tree/properties.ts";
import { mention } from "../mention.ts";
import { type Box, boxHas, DESTINATION, IN, NO_ROUTE, type Packet, SOME_INTERFACE, withExit } from "../space/boxes.ts";
import { type Doubt, doubt, doubtsOf } from "./doubts.ts";
import type { Network } from "./network.ts";
import type { Routing } from "./routing.ts";
import type { RoutingTable, Stretch } from "./routing-table.ts";
import { createRule, doubtsOfRule, onSchedule, type Rule, rulesAt } from "./rule.ts";
import { hasEnded, type Moment, scheduleOf } from "./schedules.ts";

/** The tables for a packet's way out, and for the reverse-path check of its source. */
interface TableChoice {
  forward: RoutingTable;
  back: RoutingTable;
}

export interface RoutingRule extends TableChoice {
  rule: Rule;
}

/** Where a packet is routed. In each list the usual one comes first. */
export interface Lookup {
  exits: readonly number[];
  table: RoutingTable;
  returnTables: RoutingTable[];
  /** Why there is more than one exit or table. */
  doubt: Doubt | undefined;
}

export function compileRoutingRules({ catalogue, filters, routing, now }: Network): RoutingRule[] {
  return catalogue.enabled("RoutingRule").flatMap((entry) => {
    const schedule = scheduleOf(entry, catalogue);
    if (schedule && hasEnded(schedule, now)) return [];
    const tableIn = (property: string): RoutingTable => routing.table(textOf(entry.object, property) ?? "main");
    const [forward, back] = [tableIn("ForwardRoutingTable"), tableIn("ReturnRoutingTable")];
    const rule = createRule(entry, "either", filters.of(entry), doubtsOf(entry));
    return { rule: onSchedule({ ...rule, effect: `${forward.name} ${back.name}` }, schedule), forward, back };
  });
}

/** What a transparent pair gets to see is usually for its other side. */
function acrossFirst({ exits, route }: Stretch, packet: Packet): readonly number[] {
  return route?.use === "shared" && exits[0] === packet[IN] ? [...exits.slice(1), exits[0]] : exits;
}

/** The arrival's own table gives the interface that routing rules match. The first that does picks the tables. */
export function lookUp(routing: Routing, rules: readonly RoutingRule[], packet: Packet, moment?: Moment): Lookup {
  const home = routing.tableOf(Number(packet[IN]));
  const first = home.lookUp(packet[DESTINATION]);
  if (rules.length === 0)
    return { exits: acrossFirst(first, packet), table: home, returnTables: [home], doubt: first.doubt };

  const certain: TableChoice[] = [];
  const possible: (TableChoice & { doubt: Doubt })[] = [];
  for (const exit of first.exits) {
    const routed = withExit(packet, Math.max(exit, SOME_INTERFACE));
    const holds = (box: Box): boolean => boxHas(box, routed);
    let choice: TableChoice = { forward: home, back: home };
    for (const each of rules) {
      const [rule] = rulesAt([each.rule], moment);
      if (!rule?.maybe.some(holds)) continue;
      // Whether a rule can give a packet its first route is not documented.
      if (exit !== NO_ROUTE && rule.sure.some(holds)) {
        choice = each;
        break;
      }
      const why = doubtsOfRule(rule)[0] ?? doubt("routing-rule", `the routing rule ${mention(rule.entry)}`);
      possible.push({ ...each, doubt: why });
    }
    certain.push(choice);
  }
  const choices = [...certain, ...possible];
  const stretches = choices.map(({ forward }) => forward.lookUp(packet[DESTINATION]));
  const differs = certain.some((choice) => choice.forward !== certain[0]?.forward || choice.back !== certain[0].back);
  return {
    exits: [...new Set(stretches.flatMap((stretch) => acrossFirst(stretch, packet)))],
    table: choices[0]?.forward ?? home,
    returnTables: [...new Set(choices.map(({ back }) => back))],
    doubt: possible[0]?.doubt ?? (differs ? first.doubt : stretches[0]?.doubt),
  };
}
