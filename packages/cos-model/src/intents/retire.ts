// `retire`: take a host out of the configuration, so that only its own traffic closes and nothing opens.

import { mention } from "../policy/mention.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import type { Model } from "../policy/model/model.ts";
import { actionOf } from "../policy/model/rule-sets.ts";
import type { Policy } from "../policy/policy.ts";
import { exampleIn } from "../policy/reach/example.ts";
import type { Found } from "../policy/reach/explorer.ts";
import { ownAddresses, placeCalled } from "../policy/reach/names.ts";
import { QUALIFIER, toFlowSet } from "../policy/reach/notation.ts";
import { boxesOverlap, onAnyExit } from "../policy/space/boxes.ts";
import { oneLine, quoted, someOf } from "../policy/words.ts";
import { kindOf, roleOf } from "../schema/schema.ts";
import { formatAddress, parseNetwork } from "../sets/addresses.ts";
import { overlaps, type Point, type Ranges, sizeOf } from "../sets/ranges.ts";
import { nameOf } from "../tree/tree.ts";
import { type IntentContext, type Proposal, Refusal } from "./intent.ts";
import { bareName } from "./objects.ts";
import { DENIALS, type Exceptions, type Removal, removeFromRules, removeOrphans } from "./retire-edits.ts";
import { findHarm } from "./retire-harm.ts";
import { HostUses, isAddress, isOfBlock } from "./retire-uses.ts";

export interface RetireIntent {
  kind: "retire";
  /** An address, or a name for one. */
  host: string;
}

/** A name in the notation, without what only tells it apart from others. */
const keyOf = (typed: string): string => bareName(QUALIFIER.exec(typed)?.[2] ?? typed).toLowerCase();

const listOf = (entries: Iterable<Entry>): string => someOf([...new Set([...entries].map(mention))], 4);

export function planRetire(policy: Policy, { host: typed }: RetireIntent, { standing = [] }: IntentContext): Proposal {
  const { model, configuration } = policy;
  const host = hostCalled(model, typed);
  if (!host) {
    const note = `No address here is called ${quoted(typed)}. If the host has another name here, give its IP address.`;
    return { configuration, notes: [note] };
  }
  const uses = new HostUses(model, host);
  const { removal, exceptions } = settle(policy, uses);
  const standingNames = new Set(
    standing.flatMap(({ flow, endsAt }) => {
      const { sources, destinations, services } = toFlowSet(flow);
      return [...sources, ...destinations, ...services, endsAt?.address ?? ""].map(keyOf);
    }),
  );
  const spared = new Set<Entry>();
  const removed = removeOrphans(removal, uses, (entry) => {
    if (standingNames.has(keyOf(entry.name))) spared.add(entry);
    return spared.has(entry);
  });

  const address = formatAddress(host[0] as Point);
  const { kept, denying } = exceptions;
  const bans = uses.bans.map(({ from }) => from);
  const denials = [
    ...[...kept].filter((entry) => actionOf(entry) === "deny"),
    ...bans.filter((ban) => !isOfBlock(ban)),
  ];
  const naming = new Set(uses.mentions.map(({ from }) => from));
  const allowing = [...kept].filter((entry) => actionOf(entry) !== "deny");
  const others = allowing.filter((entry) => naming.has(entry));
  const partners = allowing.filter((entry) => !naming.has(entry));
  const lasting = uses.duties.filter(({ from }) => !removal.deleted.has(from));
  const duties = [...new Set(lasting.map(({ from, property }) => `${property} of ${mention(from)}`))];
  const groups = [...uses.pinnedBy(kept)].filter(
    (entry) => isAddress(entry) && !isOfBlock(entry) && !uses.isHost(entry.name),
  );
  const converted = [...denying].filter((entry) => !kept.has(entry));
  const isUnchanged = removal.deleted.size + removal.narrowed.size + converted.length + removed.length === 0;
  const containers = uses.containers();
  const notes = [
    isUnchanged && `Nothing here can be removed for ${address}.`,
    converted.length > 0 && `Turned into a denial, since a later rule would take its packets: ${listOf(converted)}.`,
    denials.length > 0 && `Kept, since it still denies what a later rule allows: ${listOf(denials)}.`,
    partners.length > 0 && `Kept, since it passes more than the host's forwards: ${listOf(partners)}.`,
    bans.some(isOfBlock) && `${address} stays blocked.`,
    groups.length > 0 && `${address} stays in ${listOf(groups)}, for what is kept.`,
    spared.size > 0 && `Kept, since a standing rule names it: ${listOf(spared)}.`,
    containers.length > 0 &&
      `These merely contain ${address}, so their rules still apply to it: ${someOf(containers, 4)}.`,
  ];
  const shortfalls = [
    duties.length > 0 && `${address} is still the ${someOf(duties, 4)}. Change that, and retire it again.`,
    others.length > 0 &&
      `Kept, since traffic would go another way without it, or another host's would close: ${listOf(others)}. Edit it by hand, or deny the host first.`,
  ];
  const sentences = (texts: (string | false)[]): string[] => texts.flatMap((text) => (text ? oneLine(text) : []));
  return { configuration: removal.draft.configuration, notes: sentences(notes), shortfalls: sentences(shortfalls) };
}

/** Undefined for a name that this firewall does not have: in a fleet, most do not. */
function hostCalled(model: Model, typed: string): Ranges | undefined {
  const namesakes = model.catalogue
    .ofType((type) => kindOf(type) === "address" || kindOf(type) === "interface")
    .filter(({ object }) => nameOf(object)?.toLowerCase() === keyOf(typed));
  const isWord = /^(?:any|internet)6?$|^all-nets6?$|^core$/.test(keyOf(typed));
  if (!parseNetwork(typed) && !isWord && namesakes.length === 0) return undefined;
  const { kind, addresses, leases } = placeCalled(model, typed);
  if (leases.length > 0 || (sizeOf(addresses) === 1 && overlaps(addresses, ownAddresses(model.routing))))
    throw new Refusal(`${quoted(typed)} is the firewall's own address. Give a host.`);
  const isGroup = namesakes.length > 0 && namesakes.every(({ object }) => roleOf(object.type) === "group");
  if (kind === "interface" || isGroup || sizeOf(addresses) !== 1)
    throw new Refusal(`${quoted(typed)} is not one host. Give its address, or the name of that address.`);
  return addresses;
}

/** Tries to remove all, and makes exceptions of the rules whose loss does harm, until the comparison finds none. */
function settle(policy: Policy, uses: HostUses): { removal: Removal; exceptions: Exceptions } {
  const exceptions: Exceptions = { kept: new Set(), denying: new Set() };
  const { kept, denying } = exceptions;
  const forwarding = new Set(uses.forwards.map(({ entry }) => entry));
  for (;;) {
    const removal = removeFromRules(policy, uses, exceptions);
    const after = policy.successor(removal.draft.configuration).model;
    const harm = findHarm(uses, after);
    const [first] = harm;
    if (!first) return { removal, exceptions };
    const edited = [...removal.deleted, ...removal.narrowed, ...uses.mentions.map(({ from }) => from)];
    const suspects = new Set(
      [...edited, ...denying].filter((entry) => !kept.has(entry) && "Service" in entry.object.properties),
    );
    const culprits = new Set(harm.flatMap((found) => culpritsOf(found, suspects, uses)));
    if (culprits.size === 0) {
      const { flow } = exampleIn(after, first, {});
      throw new Refusal(`Without the host, the outcome of ${flow} would change too. Make the edits with a script.`);
    }
    // A denial that stays may make the rules before it safe to delete.
    const denials = [...culprits].filter((entry) => actionOf(entry) === "deny");
    for (const entry of denials.length > 0 ? denials : culprits) {
      const mayDeny = forwarding.has(entry) && entry.object.type in DENIALS && !denying.has(entry);
      (mayDeny ? denying : kept).add(entry);
    }
  }
}

/** The edited rule that gave these packets their outcome, or else each one that matched them. */
function culpritsOf({ box, way }: Found, suspects: ReadonlySet<Entry>, uses: HostUses): Entry[] {
  const { rule, delivery } = way.outcomes[0];
  const deciding = [rule, delivery?.destination?.rule, delivery?.source?.rule].find(
    (each) => each && suspects.has(each.entry),
  );
  if (deciding) return [deciding.entry];
  return [...suspects].filter(
    (entry) => !entry.off && uses.ruleOf(entry).maybe.some((each) => boxesOverlap(each, onAnyExit(box))),
  );
}
