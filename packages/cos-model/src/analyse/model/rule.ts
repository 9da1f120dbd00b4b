import { textOf } from "../../schema.ts";
import { ALL_ADDRESSES } from "../space/addresses.ts";
import { BoxIndex } from "../space/box-index.ts";
import { ANY_INTERFACE, type Box, CORE, isEmpty } from "../space/boxes.ts";
import { has } from "../space/ranges.ts";
import type { Entry } from "./catalogue.ts";
import type { Doubt } from "./doubts.ts";
import type { Match, Resolver } from "./resolver.ts";
import type { ServicePart } from "./service-objects.ts";

/** `either` may allow or deny. `translate` is SAT, which does not end the scan. */
export type Action = "allow" | "deny" | "either" | "translate" | "goto" | "return";

export interface Filter {
  inInterface: Match;
  outInterface: Match;
  source: Match;
  destination: Match;
  service: Match<ServicePart[]>;
}

export interface Rule {
  entry: Entry;
  action: Action;
  /** Where a Goto leads. */
  target?: RuleSet;
  filter: Filter;
  /** What else must hold for it to match, such as a schedule. */
  conditions: readonly Doubt[];
  /** The packets that surely match, and those that may. */
  sure: readonly Box[];
  maybe: readonly Box[];
  /** The firewall applies it ahead of the rule set. */
  builtIn?: true;
}

/** Rules in the order in which they are scanned. */
export class RuleSet {
  readonly entry: Entry | undefined;
  readonly rules: Rule[] = [];
  #index: BoxIndex<Rule> | undefined;

  constructor(entry?: Entry) {
    this.entry = entry;
  }

  get name(): string {
    return this.entry?.name ?? "main";
  }

  /** Those of the first `count` rules that may match a part of the box, and perhaps a few more. */
  near(box: Box, count?: number): readonly Rule[] {
    this.#index ??= new BoxIndex(this.rules, ({ maybe }) => maybe);
    return this.#index.near(box, count);
  }
}

export function exactly<Value>(value: Value): Match<Value> {
  return { sure: value, maybe: value, doubts: [] };
}

export const FROM_ANYWHERE = { inInterface: exactly(ANY_INTERFACE), source: exactly(ALL_ADDRESSES) };

export const FILTER_PROPERTIES: Record<keyof Filter, string> = {
  inInterface: "SourceInterface",
  source: "SourceNetwork",
  outInterface: "DestinationInterface",
  destination: "DestinationNetwork",
  service: "Service",
};

export function filterOf({ object }: Entry, resolver: Resolver): Filter {
  const text = (field: keyof Filter): string => textOf(object, FILTER_PROPERTIES[field]) ?? "";
  const destination = resolver.addresses(text("destination"));
  const out = resolver.interfaces(text("outInterface"));
  // No route can be made for a leased address, so any destination may turn out to be the firewall's own.
  const mayBeOwn = destination.doubts.some(({ kind }) => kind === "dynamic-address") && has(out.maybe, CORE);
  return {
    inInterface: resolver.interfaces(text("inInterface")),
    outInterface: mayBeOwn ? { ...out, maybe: ANY_INTERFACE } : out,
    source: resolver.addresses(text("source")),
    destination,
    service: resolver.services(text("service")),
  };
}

export function createRule(entry: Entry, action: Action, filter: Filter, conditions: readonly Doubt[]): Rule {
  const { inInterface, outInterface, source, destination, service } = filter;
  const boxes = (side: "sure" | "maybe"): Box[] =>
    service[side]
      .map(({ services, sourcePorts }): Box => {
        return [inInterface[side], outInterface[side], source[side], destination[side], services, sourcePorts];
      })
      .filter((box) => !isEmpty(box));
  return { entry, action, filter, conditions, sure: conditions.length > 0 ? [] : boxes("sure"), maybe: boxes("maybe") };
}

export function doubtsOfRule({ filter, conditions }: Rule): Doubt[] {
  const { inInterface, outInterface, source, destination, service } = filter;
  return conditions.concat(inInterface.doubts, outInterface.doubts, source.doubts, destination.doubts, service.doubts);
}
