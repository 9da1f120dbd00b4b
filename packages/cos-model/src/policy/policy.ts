import { isKnownProperty, isKnownType } from "../schema/schema.ts";
import { formatAddress, formatNetworks, shift } from "../sets/addresses.ts";
import { pairsOf } from "../sets/ranges.ts";
import { type Configuration, nameOf } from "../tree/tree.ts";
import { audit } from "./audit/audit.ts";
import type { AuditOptions, Finding } from "./audit/kinds.ts";
import { type Certificate, certificatesIn } from "./certificates.ts";
import { type ExpectedFlow, findMiss, timesOf } from "./expectations.ts";
import { listInterfaces } from "./inventory/interfaces.ts";
import { listRules } from "./inventory/rules.ts";
import type { Inventory } from "./inventory/types.ts";
import { Catalogue } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { compileModel, type Model } from "./model/model.ts";
import { momentOf } from "./model/schedules.ts";
import { findCounterexample } from "./reach/lines.ts";
import { listReach, type Reachable } from "./reach/list.ts";
import { type Matrix, matrixOf } from "./reach/matrix.ts";
import { ownAddresses, placeCalled } from "./reach/names.ts";
import { onlyPacketOf, resolveSet } from "./reach/packet-set.ts";
import { traceSet } from "./reach/trace-set.ts";
import { References } from "./references.ts";
import { traceFlow } from "./trace/trace.ts";
import type { Flow, FlowSet, Trace, TraceOptions, Understood, Use } from "./types.ts";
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

  /** The policy of a later configuration, for comparing the two. */
  successor(configuration: Configuration): Policy {
    return new Policy(configuration, { now: this.#now, numbers: this.#numbers });
  }

  /** What the firewall does with the first packet of a flow, or with those of a set. */
  trace(flow: Flow | FlowSet, options: TraceOptions = {}): Trace {
    const model = this.#modelAt(options.at);
    if (!("sources" in flow)) return traceFlow(model, flow, options);
    const set = resolveSet(model, flow);
    const packet = onlyPacketOf(set, flow);
    return packet ? traceFlow(model, packet, options) : traceSet(model, flow, set, options);
  }

  /** What is allowed of a set, by rule, at any time from now on. A destination also matches by translation. */
  reach(flow: FlowSet): Reachable {
    return listReach(this.model, flow);
  }

  /** Which interface reaches which, and by which rules. */
  matrix(): Matrix {
    return matrixOf(this.model);
  }

  /** The interfaces and the rules, with every name resolved. */
  inventory(): Inventory {
    return { interfaces: listInterfaces(this.model), ...listRules(this.model) };
  }

  /** The one packet that a flow stands for, if it is one. */
  packetOf(flow: Flow | FlowSet): Flow | undefined {
    return "sources" in flow ? onlyPacketOf(resolveSet(this.model, flow), flow) : flow;
  }

  /** The trace of a line of a flows file, with why it is not as expected if it is not. */
  check(line: ExpectedFlow, options: TraceOptions = {}): Trace & { miss?: string | undefined } {
    const { flow, expected } = line;
    const times = timesOf(expected);
    const packet = this.packetOf(flow);
    const trace = this.trace(packet ?? flow, { ...options, ...times });
    if (!expected) return trace;
    const model = this.#modelAt(options.at);
    const endsAt = line.endsAt && {
      ...line.endsAt,
      address: formatNetworks(placeCalled(model, line.endsAt.address).addresses).join(),
    };
    if (packet) return { ...trace, miss: findMiss(trace, { ...line, flow: packet, endsAt }) };
    const moment = options.at ? momentOf(options.at, true) : times.fromNowOn ? undefined : model.now;
    const found = findCounterexample(model, line, moment);
    return { ...trace, miss: found && (found.packet ? `${found.packet}: ${found.reason}` : found.reason) };
  }

  /** Worst first. Asking for `shadowed` or `expired` also gives what stayed `undecided`. */
  audit(options: AuditOptions = {}): Finding[] {
    return audit(
      { catalogue: this.#catalogue, model: () => this.model, references: () => this.#references(), now: this.#now },
      options,
    );
  }

  /** The enabled certificates, each with its end date if that can be read. */
  certificates(): Certificate[] {
    return certificatesIn(this.#catalogue);
  }

  deviceName(): string | undefined {
    return this.#catalogue.ofType("Device").flatMap(({ object }) => nameOf(object) ?? [])[0];
  }

  /** The device's name, and the addresses of its interfaces. */
  ownNames(): string[] {
    const addresses = pairsOf(ownAddresses(this.model.routing)).flatMap(([from, to]) =>
      Array.from({ length: Math.min(Number(BigInt(to) - BigInt(from)), 256) }, (_, at) =>
        formatAddress(shift(from, at)),
      ),
    );
    return [this.deviceName() ?? [], addresses].flat();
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

  /** The usual model has dropped the rules that have ended. */
  #modelAt(at: Date | undefined): Model {
    if (!at || !this.#now || at >= this.#now) return this.model;
    this.#earlier ??= compileModel(this.#catalogue, new InterfaceNumbers());
    return this.#earlier;
  }

  #references(): References {
    this.#indexed ??= new References(this.#catalogue);
    return this.#indexed;
  }
}
