// Both ends of an IPsec tunnel, planned and proved together.
import { listed } from "../policy/across/mismatches.ts";
import type { Path } from "../policy/across/path.ts";
import type { TunnelEnd } from "../policy/across/tunnel-end.ts";
import { Policy } from "../policy/policy.ts";
import { servicesCalled } from "../policy/reach/names.ts";
import { intersect, NOTHING, overlaps, type Ranges, unite } from "../sets/ranges.ts";
import { textOf } from "../tree/properties.ts";
import { type Configuration, ModelError, Secret } from "../tree/tree.ts";
import { Draft } from "./draft.ts";
import { type IntentContext, type Proposal, Refusal } from "./intent.ts";
import { prove } from "./proof.ts";
import { findEnd } from "./tunnel-existing.ts";
import { addTunnel, extendTunnel } from "./tunnel-interface.ts";
import {
  mayChangeFor,
  noteOtherServices,
  type PlannedSite,
  proveAgreement,
  proveIke,
  provePath,
} from "./tunnel-proof.ts";
import { addTunnelRules } from "./tunnel-rules.ts";
import { type TunnelSite, tunnelSiteOf } from "./tunnel-site.ts";

export type Pair<Each> = readonly [Each, Each];

/** In the notation of `reach`. `local` is read on the first firewall and `remote` on the second, and each is its LAN by default. */
export interface TunnelWish {
  local?: string[] | undefined;
  remote?: string[] | undefined;
  services: string[];
}

export interface TunnelParty {
  name: string;
  configuration: Configuration;
  /** The pair's key is on record as written to it. */
  holdsKey: boolean;
}

export interface TunnelContext extends Pick<IntentContext, "now" | "message"> {
  key: Secret;
  /** What stands for the key in a command. */
  reference: string;
}

export interface TunnelProposal extends Proposal {
  writesKey: boolean;
}

interface Side extends TunnelSite {
  holdsKey: boolean;
  end: TunnelEnd | undefined;
}

/** With two firewalls, an error must say which one it is about. */
function on<Result>(name: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw new (error instanceof Refusal ? Refusal : ModelError)(`On ${name}: ${error.message}`);
  }
}

function refuseBadPair([first, second]: Pair<TunnelSite>, items: string[]): void {
  const both = `${first.name} and ${second.name}`;
  if (overlaps(first.address, second.address))
    throw new Refusal(`${both} have the same address, ${listed(first.address)}. Name firewalls at two sites.`);
  const shared = intersect(first.networks, second.networks);
  if (shared.length > 0)
    throw new Refusal(`${both} both have ${listed(shared)}. Renumber one, or choose others with --local and --remote.`);
  for (const item of items) {
    const [here, there] = [first, second].map(({ name, policy }) =>
      unite(on(name, () => servicesCalled(policy.model, item)).map(({ services }) => services)).join(),
    );
    if (here !== there) throw new Refusal(`The service ${item} differs between ${both}. Give its ports instead.`);
  }
}

function refuseRoutedElsewhere({ outline, end }: Side, there: TunnelSite, remote: Ranges): void {
  const others = outline.ways.filter(({ isDefault, exit }) => !isDefault && exit !== end?.entry.name);
  const all = [...others, { addresses: outline.own, exit: "core" }];
  const taken = all.find(({ addresses }) => overlaps(addresses, remote));
  const rival = outline.tunnels.find(({ entry, peers }) => entry.name === taken?.exit && peers.length > 0);
  const moved =
    rival && !end && there.address.length > 0
      ? ` If ${there.name} has moved from ${listed(rival.peers)}, set the RemoteEndpoint of ${rival.entry.name} to ${listed(there.address)} instead.`
      : "";
  const fix = `Renumber one, or choose others with --local and --remote.${moved}`;
  if (taken)
    throw new Refusal(
      `${listed(intersect(unite(all.map(({ addresses }) => addresses)), remote))} of ${there.name} is routed to ${taken.exit} already. ${fix}`,
    );
  if (overlaps(remote, there.address))
    throw new Refusal(
      `The tunnel cannot carry ${listed(there.address)}, at which it calls ${there.name}. Leave that out.`,
    );
}

/** A key is never copied from one firewall to another, and one that someone else chose is never replaced. */
function refuseOtherKey({ name, policy, end, holdsKey }: Side, { key, reference }: TunnelContext): void {
  if (!end) return;
  const { catalogue } = policy.model;
  const tunnel = catalogue.find("interface", end.entry.name)?.object;
  const psk = tunnel && catalogue.find("psk", textOf(tunnel, "PSK") ?? "");
  const held = psk?.object.properties.PSKAscii;
  if (held instanceof Secret && (held.isWithheld ? holdsKey : held.equals(key))) return;
  const give = psk
    ? `give it that key there: set PSK ${psk.name} Type=ASCII PSKAscii=${reference}`
    : "add this end by hand.";
  throw new Refusal(
    `${end.entry.name} on ${name} leads here, and is not known to have this pair's key. Delete it, or ${give}`,
  );
}

/** What a new end must be told, or else why there can be none. */
function notesOnNewEnd(here: Side, there: Side): string[] {
  if (here.address.length === 0 && there.address.length === 0)
    throw new Refusal(
      `Neither it nor ${there.name} has a fixed public address, so neither can be called. One needs that.`,
    );
  const open = here.outline.tunnels.find(
    ({ isIpsec, isRoaming, terms }) => isIpsec && isRoaming && terms.authentication.includes("psk"),
  );
  if (there.address.length > 0)
    return open
      ? [`${open.entry.name} answers every caller. If it takes those of ${there.name}, move the new tunnel above it.`]
      : [];
  if (open)
    throw new Refusal(
      `${there.name} has no fixed public address, and ${open.entry.name} answers every caller already. Build this tunnel by hand, with IDs or a DNS name.`,
    );
  return [`${there.name} has no fixed public address, so only it can bring the tunnel up.`];
}

/** A configuration does not tell where a leased line is, so such an end may be waiting at an old address. */
function notesOnKeptEnd({ entry, hasOpenPeer, peers }: TunnelEnd, there: Side): string[] {
  if (hasOpenPeer || there.address.length > 0 || overlaps(peers, there.outline.own)) return [];
  return [`${entry.name} works only while ${there.name} is at ${listed(peers)}, which cannot be checked.`];
}

function planEnd(
  here: Side,
  there: Side,
  { services }: TunnelWish,
  context: TunnelContext,
): PlannedSite & { notes: string[] } {
  const { policy, end } = here;
  // A new end mirrors all that the other one carries.
  const mirrored = end ? undefined : there.end;
  const local = unite([here.networks, mirrored?.remote ?? NOTHING]);
  const remote = unite([there.networks, mirrored?.local ?? NOTHING]);
  refuseRoutedElsewhere(here, there, remote);
  if (!end) refuseOtherKey(there, context);
  const notes = end ? notesOnKeptEnd(end, there) : notesOnNewEnd(here, there);
  const draft = new Draft(policy);
  const tunnel = end
    ? extendTunnel(draft, end, local, remote)
    : addTunnel(draft, there, { local, remote, key: context.key });
  const rules = addTunnelRules(policy.successor(draft.configuration), [here, there], tunnel, services, context.message);
  const mayChange = mayChangeFor(policy.model, unite([remote, end?.remote ?? NOTHING]));
  const planned = {
    site: here,
    tunnel,
    after: prove(policy, rules.configuration, { holds: rules.holds, ...mayChange }),
  };
  proveIke(planned, there);
  return { ...planned, notes: [...notes, ...rules.notes] };
}

/** Works out the edits of both ends, and proves them. Throws `Refusal`, or `ModelError` for bad input. */
export function planTunnel(parties: Pair<TunnelParty>, wish: TunnelWish, context: TunnelContext): Pair<TunnelProposal> {
  const siteOf = ({ name, configuration }: TunnelParty, items: string[] | undefined, option: string): TunnelSite =>
    on(name, () => tunnelSiteOf(name, new Policy(configuration, { now: context.now }), items, option));
  const sites = [siteOf(parties[0], wish.local, "--local"), siteOf(parties[1], wish.remote, "--remote")] as const;
  refuseBadPair(sites, wish.services);
  const sideOf = (here: TunnelSite, there: TunnelSite, { holdsKey }: TunnelParty): Side => ({
    ...here,
    holdsKey,
    end: findEnd(here, there, holdsKey),
  });
  const [first, second] = [sideOf(sites[0], sites[1], parties[0]), sideOf(sites[1], sites[0], parties[1])];
  const near = on(first.name, () => planEnd(first, second, wish, context));
  const far = on(second.name, () => planEnd(second, first, wish, context));
  proveAgreement([near, far]);
  const [out, back] = [provePath(near, far, wish.services), provePath(far, near, wish.services)];
  near.notes.push(...noteOtherServices(far, near, wish.services));
  far.notes.push(...noteOtherServices(near, far, wish.services));

  const cannotCompareKeys =
    first.end &&
    second.end &&
    [first.end, second.end].some(({ key, terms }) => !key && terms.authentication.includes("psk"));
  const proposalOf = (
    { end }: Side,
    { after, notes, tunnel }: typeof near,
    sent: Path,
    received: Path,
  ): TunnelProposal => {
    const rules = [sent.hops[0], received.hops[1]].map((hop) => hop?.rule ?? "a rule without a name");
    const carried = `${tunnel} carries it, by ${[...new Set(rules)].join(" and ")}.`;
    return {
      configuration: after.configuration,
      notes: [
        ...(end ? [carried] : []),
        ...notes,
        ...(cannotCompareKeys ? ["The keys of the two ends cannot be compared."] : []),
      ],
      writesKey: !end,
    };
  };
  return [proposalOf(first, near, out, back), proposalOf(second, far, back, out)];
}
