import { isKnownType, roleOf } from "../../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, ALL_IPV6, parseNetwork } from "../../sets/addresses.ts";
import { NOTHING, type Ranges, single, unite } from "../../sets/ranges.ts";
import { ALL_PORTS, ALL_SERVICES } from "../../sets/services.ts";
import { textOf } from "../../tree/properties.ts";
import { ANY_INTERFACE, SOME_INTERFACE } from "../space/boxes.ts";
import type { Catalogue, Entry } from "./catalogue.ts";
import { contentOf, type Doubt, doubt, doubtsOf } from "./doubts.ts";
import { basisOf, inspectionOf } from "./inspection.ts";
import type { InterfaceNumbers } from "./interface-numbers.ts";
import { leasedObjects, leasingInterfaces, outsideAddresses } from "./leases.ts";
import { disabledDoubt, type Leaf, Members } from "./members.ts";
import { type ServicePart, servicePartOf } from "./service-objects.ts";

/** What a reference surely stands for, and the most that it may stand for. */
export interface Match<Value = Ranges> {
  sure: Value;
  maybe: Value;
  doubts: readonly Doubt[];
}

/** One leaf of a reference. With a doubt, `value` is the most that it may be. */
export interface Piece<Value = Ranges> {
  value: Value;
  doubt: Doubt | undefined;
}

const EVERY_SERVICE: ServicePart = { services: ALL_SERVICES, sourcePorts: ALL_PORTS };
/** The only predefined addresses that are taken on trust where the file leaves them out. */
const EVERY_ADDRESS = new Map([
  ["all-nets", ALL_IPV4],
  ["all-nets6", ALL_IPV6],
]);

/** Turns the text of a reference into sets. */
export class Resolver {
  readonly #catalogue: Catalogue;
  readonly #numbers: InterfaceNumbers;
  readonly #members: Members;
  readonly #leased: Map<Entry | undefined, Doubt>;
  readonly #resolved = new Set<string>();
  #outside: Ranges | undefined;
  readonly #literals = new Map<string, Ranges | undefined>();

  constructor(catalogue: Catalogue, numbers: InterfaceNumbers) {
    this.#catalogue = catalogue;
    this.#numbers = numbers;
    this.#members = new Members(catalogue);
    this.#members.checkForLoops();
    this.#leased = leasedObjects(catalogue);
  }

  /** Where a leased address, or a roaming client's, may lie. */
  get outside(): Ranges {
    this.#outside ??= outsideAddresses(this.#catalogue, (list) =>
      this.networks(list).flatMap((piece) => (piece.doubt ? [] : [piece.value])),
    );
    return this.#outside;
  }

  /** Whether the list is just an interface's leased address. */
  isLeasedHost(list: string): boolean {
    const entry = this.#catalogue.find("address", list);
    return leasingInterfaces(this.#catalogue).some(
      ({ object }) => entry !== undefined && entry === this.#catalogue.find("address", textOf(object, "IP") ?? ""),
    );
  }

  /** Whether something has asked for this list of addresses. */
  isResolved(list: string): boolean {
    return this.#resolved.has(list);
  }

  readonly addresses = remembered((list): Match => {
    this.#resolved.add(list);
    const { leaves, doubts } = this.#members.of("address", list);
    const pieces = leaves.map((leaf) => {
      const piece = this.#addressOf(leaf);
      return this.#leased.has(leaf.holder) ? { ...piece, value: this.outside } : piece;
    });
    return matchOf(pieces, doubts, unite);
  });

  /** Each network by itself, since a route's narrowness is that of the one network that matches. */
  networks(list: string): Piece[] {
    return this.#members.of("address", list).leaves.map((leaf) => this.#addressOf(leaf));
  }

  readonly services = remembered((list): Match<ServicePart[]> => {
    const { leaves, doubts } = this.#members.of("service", list);
    const pieces = leaves.map((leaf) => this.#serviceOf(leaf));
    return matchOf(pieces, doubts, uniteServices);
  });

  readonly interfaces = remembered((list): Match => {
    const { leaves, doubts } = this.#members.of("interface", list);
    const pieces = leaves.map((leaf) => this.#interfaceOf(leaf));
    const match = matchOf(pieces, doubts, unite);
    return { ...match, maybe: unite([match.maybe, single(SOME_INTERFACE)]) };
  });

  readonly #foreign = remembered((): Map<string, Entry> => {
    const groups = this.#catalogue.ofType((type) => roleOf(type) === "group" && !isKnownType(type));
    return new Map(groups.map((entry) => [entry.name, entry]));
  });

  #addressOf({ text, entry, holder, doubt: inherited }: Leaf): Piece {
    if (entry) {
      const basis = [
        textOf(entry.object, "Address")?.toLowerCase(),
        inherited?.basis,
        ...doubtsOf(entry).map((each) => each.basis),
      ];
      const why = doubt("fqdn", `what ${entry.name} resolves to`, basis.join(" ").trim());
      return { value: ALL_ADDRESSES, doubt: { ...why, unless: `the address is one of ${entry.name}'s` } };
    }
    if (this.#leased.has(holder)) return { value: ALL_IPV4, doubt: this.#leased.get(holder) };
    let value = this.#literals.get(text);
    if (!value) {
      value = EVERY_ADDRESS.get(text) ?? parseNetwork(text);
      this.#literals.set(text, value);
    }
    return value ? { value, doubt: inherited } : { value: ALL_ADDRESSES, doubt: undefinedDoubt(text) };
  }

  #serviceOf({ text, entry, doubt: inherited }: Leaf): Piece<ServicePart> {
    if (!entry) return { value: EVERY_SERVICE, doubt: text === "all_services" ? inherited : undefinedDoubt(text) };
    const value = servicePartOf(entry.object);
    if (!value) {
      return {
        value: EVERY_SERVICE,
        doubt: doubt("unknown-property", `the values of ${text}`, contentOf(entry.object)),
      };
    }
    const [own] = entry.off ? [disabledDoubt(entry)] : doubtsOf(entry);
    const inspection = inspectionOf(entry, this.#catalogue);
    if (inspection.length > 0) value.inspection = inspection;
    return { value, doubt: own ? { ...own, basis: contentOf(entry.object) } : inherited };
  }

  #interfaceOf({ text, entry, doubt: inherited }: Leaf): Piece {
    if (text === "") return { value: ANY_INTERFACE, doubt: undefinedDoubt(text) };
    const group = entry ? undefined : this.#foreign("").get(text);
    if (group) {
      // An interface joins a zone by a property of its own.
      const joined = this.#catalogue.entries.flatMap(({ object, name }) =>
        textOf(object, "Zone") === text ? name : [],
      );
      const why = doubtsOf(group)[0] as Doubt;
      return { value: ANY_INTERFACE, doubt: { ...why, basis: `${why.basis} ${joined}` } };
    }
    return { value: text === "any" ? ANY_INTERFACE : single(this.#numbers.of(text)), doubt: inherited };
  }
}

function undefinedDoubt(name: string): Doubt {
  return doubt("undefined-name", `${name || "a property"}, which the file does not define`);
}

function remembered<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const result = results.get(text) ?? compute(text);
    results.set(text, result);
    return result;
  };
}

function matchOf<Value, Union>(
  pieces: Piece<Value>[],
  ofGroups: Doubt[],
  join: (values: Value[]) => Union,
): Match<Union> {
  const maybe = join(pieces.map(({ value }) => value));
  const certain = pieces.filter((piece) => !piece.doubt);
  if (certain.length === pieces.length) return { sure: maybe, maybe, doubts: ofGroups };
  const doubts = new Set([...pieces.flatMap((piece) => piece.doubt ?? []), ...ofGroups]);
  return { sure: join(certain.map(({ value }) => value)), maybe, doubts: [...doubts] };
}

function uniteServices(parts: ServicePart[]): ServicePart[] {
  if (parts.length <= 1) return parts;
  return [
    ...Map.groupBy(parts, ({ sourcePorts, inspection }) => sourcePorts.join() + basisOf(inspection)).values(),
  ].map((alike) => ({
    services: unite(alike.map(({ services }) => services)),
    sourcePorts: alike[0]?.sourcePorts ?? NOTHING,
    inspection: alike[0]?.inspection,
  }));
}
