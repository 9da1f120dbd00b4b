import { canBeRetyped } from "../plan/steps.ts";
import { possibleUseTest, predefinedTest } from "../policy/audit/objects.ts";
import type { ExpectedFlow } from "../policy/expectations.ts";
import type { Catalogue, Entry } from "../policy/model/catalogue.ts";
import { doubtsOf } from "../policy/model/doubts.ts";
import { leasedObjects } from "../policy/model/leases.ts";
import { QUALIFIER, toFlowSet } from "../policy/reach/notation.ts";
import { type Reference, References } from "../policy/references.ts";
import { MATCH_ALL } from "../schema/predefined.ts";
import { kindOf, propertyOf, roleOf } from "../schema/schema.ts";
import { nameOf, Secret } from "../tree/tree.ts";
import { isBlockGroup } from "./blocked.ts";
import type { Reason } from "./tidy-verdicts.ts";

/** What holds an object in its place, whatever the audit finds. */
export class Holds {
  readonly references: References;
  readonly isPredefined: (entry: Entry) => boolean;
  readonly #mayBeUsed: (entry: Entry) => boolean;
  readonly #named: Map<Entry, Reference[]>;
  readonly #standing: Set<Entry>;
  readonly #block: Set<Entry>;
  readonly #ofInterfaces: Set<Entry>;
  readonly #ofSettings: Set<Entry>;

  constructor(catalogue: Catalogue, standing: readonly ExpectedFlow[]) {
    this.references = new References(catalogue);
    this.isPredefined = predefinedTest(catalogue);
    this.#mayBeUsed = possibleUseTest(catalogue, this.references);
    this.#named = Map.groupBy(this.references.all, ({ from }) => from);
    const targetsOf = (test: (reference: Reference) => boolean): Entry[] =>
      this.references.all.flatMap((reference) => (reference.to && test(reference) ? reference.to : []));

    const words = new Set(standing.flatMap(namesIn));
    const isStanding = ({ name, object }: Entry): boolean =>
      words.has(name.toLowerCase()) || words.has(nameOf(object)?.toLowerCase() ?? "");
    this.#standing = this.#withMembers(catalogue.ofType((type) => kindOf(type) !== undefined).filter(isStanding));

    const addresses = catalogue.ofType((type) => kindOf(type) === "address");
    const blockGroups = addresses.filter(isOfBlock);
    const blockRules = blockGroups.flatMap((group) => this.references.to(group).map(({ from }) => from));
    this.#block = this.#withMembers(blockGroups).union(new Set(blockRules));

    this.#ofInterfaces = this.#withMembers([
      ...targetsOf(({ from, kind }) => kind === "address" && roleOf(from.object.type) === "port"),
      ...targetsOf(({ from, property }) => propertyOf(from.object.type, property).isOwnAddress === true),
      ...[...leasedObjects(catalogue).keys()].flatMap((entry) => entry ?? []),
      // The firewall makes these for its interfaces, whether or not one names them.
      ...addresses.filter((entry) => this.isPredefined(entry) && !MATCH_ALL.has(entry.name)),
    ]);
    this.#ofSettings = this.#withMembers(targetsOf((reference) => !isByValue(reference)));
  }

  isOfBlock(entry: Entry): boolean {
    return this.#block.has(entry);
  }

  /** Why a rule or an object may not be deleted. */
  againstDeleting(entry: Entry): Reason | undefined {
    if (this.isPredefined(entry)) return "predefined";
    if (entry.off) return "disabled";
    if (this.#block.has(entry)) return "block";
    if (this.#standing.has(entry)) return "standing";
    if (this.#isPossiblyUsed(entry)) return "possibly-used";
    if (kindOf(entry.object.type) === "rule-set" && entry.object.children.length > 0) return "holds-rules";
    return canBeRestored(entry) ? undefined : "irreplaceable";
  }

  /** Why an object may neither replace its duplicate nor be replaced: its value may change for reasons of its own. */
  againstSharing(entry: Entry): Reason | undefined {
    if (this.#ofInterfaces.has(entry)) return "of-interface";
    if (this.#block.has(entry)) return "block";
    if (this.isPredefined(entry)) return undefined;
    if (this.#isPossiblyUsed(entry)) return "possibly-used";
    return this.#ofSettings.has(entry) ? "of-settings" : undefined;
  }

  #isPossiblyUsed(entry: Entry): boolean {
    // What we do not know of an object may work without a reference, as a pool's proxy ARP does.
    if (doubtsOf(entry).some(({ kind }) => kind === "unknown-type" || kind === "unknown-property")) return true;
    return entry.index === undefined && (this.#mayBeUsed(entry) || this.references.to(entry).some(({ kind }) => !kind));
  }

  #withMembers(entries: readonly Entry[]): Set<Entry> {
    const all = new Set(entries);
    for (const entry of all)
      for (const each of this.#named.get(entry) ?? []) if (each.to && isMember(each)) all.add(each.to);
    return all;
  }
}

function namesIn({ flow, endsAt }: ExpectedFlow): string[] {
  const { sources, destinations, services, inInterface } = toFlowSet(flow);
  return [...sources, ...destinations, ...services, inInterface, endsAt?.address].flatMap((item) =>
    item ? (QUALIFIER.exec(item)?.[2] ?? item).toLowerCase() : [],
  );
}

function isOfBlock({ object }: Entry): boolean {
  return roleOf(object.type) === "group" && isBlockGroup(nameOf(object) ?? "");
}

function isMember({ from: { object }, kind }: Reference): boolean {
  return kind !== undefined && kind === kindOf(object.type) && (kind === "address" || roleOf(object.type) === "group");
}

/** A rule or a group asks only for the value. In a list whose order counts, so does each repeat. */
function isByValue(reference: Reference): boolean {
  const { type } = reference.from.object;
  return isMember(reference) || (roleOf(type) === "rule" && !propertyOf(type, reference.property).isOrdered);
}

function canBeRestored({ object }: Entry): boolean {
  // Some firewalls leave a key out instead of masking it.
  const lacksKey =
    kindOf(object.type) === "psk" && !Object.values(object.properties).some((value) => value instanceof Secret);
  return !lacksKey && canBeRetyped(object) && object.children.every(canBeRetyped);
}
