import { textOf } from "../../schema.ts";
import { mention } from "../mention.ts";
import type { Model } from "../model/model.ts";
import type { Rule } from "../model/rule.ts";
import type { Scan } from "../model/scan.ts";
import { formatAddress, parseNetwork, shift } from "../space/addresses.ts";
import { DESTINATION, OUT, SERVICE, SOURCE } from "../space/boxes.ts";
import { has, NOTHING, type Point, type Ranges, unite } from "../space/ranges.ts";
import type { Translation } from "../types.ts";
import { sentence } from "../words.ts";

const PRIVATE = unite(["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"].map((text) => parseNetwork(text) ?? NOTHING));

/** A new address, or the words for one that cannot be told. */
type Target = Point | string;

interface Rewrite {
  rule: Rule;
  to: Target;
  port?: number | undefined;
}

/** How the addresses of an allowed packet are rewritten. The first rule to translate a side decides that side. */
export function translationOf(model: Model, { packet, hits, decider }: Scan): Translation | undefined {
  const rewrites: { source?: Rewrite; destination?: Rewrite } = {};
  for (const { rule, isSure } of hits) {
    if (rule.builtIn || (rule.action !== "translate" && rule.action !== "allow")) continue;
    const own = new RuleTranslation(model, rule, packet);
    for (const side of ["source", "destination"] as const) {
      const rewrite = own[side]();
      if (!rewrite) continue;
      const isCertain =
        isSure && hits.every((hit) => hit.isSure || hit.rule.builtIn || hit.rule.action === "translate");
      rewrites[side] ??= isCertain ? rewrite : { rule, to: "another address, if the rule applies" };
    }
    if (rule === decider) break;
  }
  const { source, destination } = rewrites;
  if (!source && !destination) return undefined;
  const shown = (to: Target): string => (typeof to === "string" ? to : formatAddress(to));
  const clauses = Object.entries({ source, destination }).flatMap(([side, rewrite]) => {
    if (!rewrite) return [];
    const port = rewrite.port === undefined ? "" : ` port ${rewrite.port}`;
    return `${side} becomes ${shown(rewrite.to)}${port} (${mention(rewrite.rule.entry)})`;
  });
  return {
    ...(source && typeof source.to !== "string" && { source: shown(source.to) }),
    ...(destination && typeof destination.to !== "string" && { destination: shown(destination.to) }),
    ...(destination?.port !== undefined && { port: destination.port }),
    text: sentence(`The ${clauses.join(", and the ")}`),
  };
}

/** What one rule says about translation, in the words of an IPRule or of a policy. */
class RuleTranslation {
  readonly #model: Model;
  readonly #rule: Rule;
  readonly #packet: Scan["packet"];

  constructor(model: Model, rule: Rule, packet: Scan["packet"]) {
    this.#model = model;
    this.#rule = rule;
    this.#packet = packet;
  }

  source(): Rewrite | undefined {
    const to = this.#rule.entry.object.type === "IPRule" ? this.#sourceOfRule() : this.#sourceOfPolicy();
    return to === undefined ? undefined : { rule: this.#rule, to };
  }

  destination(): Rewrite | undefined {
    const rule = this.#rule;
    if (this.#is("Action", /^(?:SLB|Multiplex)_SAT$/i) || rule.entry.object.type === "SLBPolicy") {
      return { rule, to: "one of several servers" };
    }
    if (this.#is("Action", /^SAT$/i) && !this.#is("SATTranslate", /^Source/i)) {
      const to = this.#mapped("SATTranslateToIP", DESTINATION, !this.#is("SATAllToOne", /^True$/));
      return { rule, to, port: this.#port("SATTranslateToPort", true) };
    }
    if (!this.#is("DestAddressTranslation", /^SAT$/i)) return undefined;
    const isTransposed = this.#is("DestAddressAction", /^Transpose/i);
    const to = this.#mapped(isTransposed ? "DestBaseIP" : "DestNewIP", DESTINATION, isTransposed);
    if (this.#is("DestPortAction", /^Single/i))
      return { rule, to, port: this.#port("DestNewSinglePort", false) ?? this.#port("DestNewPort", false) };
    return { rule, to, port: this.#is("DestPortAction", /^Transpose/i) ? this.#port("DestBasePort", true) : undefined };
  }

  #sourceOfRule(): Target | undefined {
    if (this.#is("Action", /^NAT$/i)) return this.#nat("NATAction", "NATSenderAddress");
    if (!this.#is("Action", /^SAT$/i) || !this.#is("SATTranslate", /^Source/i)) return undefined;
    return this.#mapped("SATTranslateToIP", SOURCE, !this.#is("SATAllToOne", /^True$/));
  }

  #sourceOfPolicy(): Target | undefined {
    const { object } = this.#rule.entry;
    if (this.#is("SourceAddressTranslation", /^NAT$/i)) return this.#nat("NATSourceAddressAction", "SourceNewIP");
    if (this.#is("SourceAddressTranslation", /^SAT$/i)) {
      const isTransposed = "SourceBaseIP" in object.properties;
      return this.#mapped(isTransposed ? "SourceBaseIP" : "SourceNewIP", SOURCE, isTransposed);
    }
    // The default is Auto up to version 14, and None from 15.
    const version = Number.parseInt(this.#model.catalogue.configuration.schemaVersion ?? "", 10);
    const isDefault = object.type === "IPPolicy" && !("SourceAddressTranslation" in object.properties);
    if (isDefault ? version >= 15 : !this.#is("SourceAddressTranslation", /^Auto$/i)) return undefined;
    const target = this.destination()?.to;
    const loopsBack = target !== undefined && typeof target !== "string" && has(this.#rule.filter.source.sure, target);
    if (!has(PRIVATE, this.#packet[SOURCE]) || (has(PRIVATE, this.#packet[DESTINATION]) && !loopsBack))
      return undefined;
    if (isDefault && Number.isNaN(version))
      return "the outgoing interface's address up to cOS Core 14, and stays from 15";
    return target === undefined ? this.#interfaceAddress() : "the outgoing interface's address";
  }

  #nat(choice: string, address: string): Target {
    if (this.#is(choice, /Pool/i)) return "an address of the NAT pool";
    return this.#is(choice, /Interface/i) ? this.#interfaceAddress() : this.#mapped(address, SOURCE, false);
  }

  #interfaceAddress(): Target {
    const { catalogue, numbers, resolver } = this.#model;
    const exit = catalogue.find("interface", numbers.names[Number(this.#packet[OUT])] ?? "");
    const isPlain = exit && exit.object.type !== "IPsecTunnel" && typeof this.#packet[SOURCE] === "number";
    const [address] = isPlain ? resolver.addresses(textOf(exit.object, "IP") ?? "").sure : [];
    return address ?? "the outgoing interface's address";
  }

  /** A transposed address keeps its distance from the start of the rule's network. */
  #mapped(property: string, axis: typeof SOURCE | typeof DESTINATION, isTransposed: boolean): Target {
    const name = textOf(this.#rule.entry.object, property);
    const [base] = this.#model.resolver.addresses(name ?? "").sure;
    if (base === undefined) return name ?? "another address";
    if (!isTransposed) return base;
    const network = this.#rule.filter[axis === SOURCE ? "source" : "destination"].sure;
    const offset = offsetIn(network, this.#packet[axis]);
    return offset === undefined ? `an address counted from ${name}` : shift(base, offset);
  }

  #port(property: string, isTransposed: boolean): number | undefined {
    const base = Number(textOf(this.#rule.entry.object, property));
    if (!Number.isInteger(base)) return undefined;
    const service = this.#packet[SERVICE];
    const { services = NOTHING } = this.#rule.filter.service.sure.find((part) => has(part.services, service)) ?? {};
    const protocolStart = Number(service) - (Number(service) % 65_536);
    const lowest =
      services.find((edge, at) => at % 2 === 0 && edge >= protocolStart && edge <= service) ?? protocolStart;
    return isTransposed ? base + Number(service) - Number(lowest) : base;
  }

  #is(property: string, value: RegExp): boolean {
    return value.test(textOf(this.#rule.entry.object, property) ?? "");
  }
}

/** Undefined unless the network is one range. */
function offsetIn(network: Ranges, address: Point): bigint | undefined {
  return network.length === 2 ? BigInt(address) - BigInt(network[0] as Point) : undefined;
}
