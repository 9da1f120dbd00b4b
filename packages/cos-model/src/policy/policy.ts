import { isKnownProperty, isKnownType } from "../schema/schema.ts";
import type { Configuration } from "../tree/tree.ts";
import { audit } from "./audit/audit.ts";
import type { AuditOptions, Finding } from "./audit/kinds.ts";
import { Catalogue } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { compileModel, type Model } from "./model/model.ts";
import { momentOf } from "./model/schedules.ts";
import { References } from "./references.ts";
import { traceFlow } from "./trace/trace.ts";
import type { Flow, Trace, TraceOptions, Understood, Use } from "./types.ts";
import { findUses } from "./uses.ts";

export interface PolicyOptions {
  now?: Date | undefined;
  /** Two policies that are compared share these. */
  numbers?: InterfaceNumbers;
}

/** Answers questions about one configuration, which must not change meanwhile. Each part is prepared on first use. */
export class Policy {
  readonly #catalogue: Catalogue;
  readonly #now: Date | undefined;
  readonly #numbers: InterfaceNumbers;
  #compiled: Model | undefined;
  #earlier: Model | undefined;
  #indexed: References | undefined;

  /** Without `now`, which is the time by the firewall's clock, the dates of a schedule stay a condition. */
  constructor(configuration: Configuration, { now, numbers = new InterfaceNumbers() }: PolicyOptions = {}) {
    this.#now = now;
    this.#numbers = numbers;
    this.#catalogue = new Catalogue(configuration);
  }

  get configuration(): Configuration {
    return this.#catalogue.configuration;
  }

  /** What the firewall does with the first packet of a flow. */
  trace(flow: Flow, options: TraceOptions = {}): Trace {
    if (!options.at || !this.#now || options.at >= this.#now) return traceFlow(this.model, flow, options);
    // The usual model has dropped the rules that have ended.
    this.#earlier ??= compileModel(this.#catalogue, new InterfaceNumbers());
    return traceFlow(this.#earlier, flow, options);
  }

  /** Worst first. Asking for `shadowed` also gives the rules that stayed `undecided`. */
  audit(options: AuditOptions = {}): Finding[] {
    return audit(
      { catalogue: this.#catalogue, model: () => this.model, references: () => this.#references() },
      options,
    );
  }

  /** What refers to a name, or holds an address or a port. Empty if nothing does; an unknown name is a `ModelError`. */
  uses(query: string): Use[] {
    return findUses(this.#catalogue, this.#references(), query);
  }

  understood(): Understood {
    const counts = (isKnown: boolean): Record<string, number> => {
      const entries = this.#catalogue.ofType((type) => isKnownType(type) === isKnown);
      const types = [...Map.groupBy(entries, ({ object }) => object.type)].sort(([a], [b]) => (a < b ? -1 : 1));
      return Object.fromEntries(types.map(([type, { length }]) => [type, length]));
    };
    const unlisted = this.#catalogue
      .ofType(isKnownType)
      .flatMap(({ object: { type, properties } }) =>
        Object.keys(properties).flatMap((property) => (isKnownProperty(type, property) ? [] : `${type}.${property}`)),
      );
    return { known: counts(true), unknown: counts(false), unknownProperties: [...new Set(unlisted)].sort() };
  }

  get model(): Model {
    this.#compiled ??= compileModel(this.#catalogue, this.#numbers, this.#now && momentOf(this.#now, false));
    return this.#compiled;
  }

  #references(): References {
    this.#indexed ??= new References(this.#catalogue);
    return this.#indexed;
  }
}
