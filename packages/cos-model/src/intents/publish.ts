// `publish`: a port forward from the internet to a host.

import { mention } from "../policy/mention.ts";
import { contentOf } from "../policy/model/doubts.ts";
import { internetLines, internetOf } from "../policy/model/internet.ts";
import type { Model } from "../policy/model/model.ts";
import { doubtsOfRule, type Rule } from "../policy/model/rule.ts";
import type { Policy } from "../policy/policy.ts";
import type { Found } from "../policy/reach/explorer.ts";
import { counterexampleOf } from "../policy/reach/lines.ts";
import { placeCalled, servicesCalled } from "../policy/reach/names.ts";
import { SERVICE, SOURCE, withAxis } from "../policy/space/boxes.ts";
import { oneLine, someOf } from "../policy/words.ts";
import { ALL_IPV4, formatAddress, MULTICAST } from "../sets/addresses.ts";
import { covers, intersect, NOTHING, overlaps, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { isBlockGroup } from "./blocked.ts";
import { Draft, fitsAsName } from "./draft.ts";
import { type IntentContext, type Proposal, Refusal } from "./intent.ts";
import { addressFor, bareName } from "./objects.ts";
import { prove } from "./proof.ts";
import { areaOf, arrivalsIn, type Forward, listenerOn, reachesHost } from "./publish-arrivals.ts";
import { addForward, positionFor } from "./publish-rules.ts";
import { type Entrance, entrancesOf, insideHost, outsideSources, portsOf } from "./publish-target.ts";
import { commentFor } from "./rules.ts";
import { serviceFor } from "./services.ts";

export interface PublishIntent {
  kind: "publish";
  host: string;
  /** What the host listens on. */
  services: string[];
  /** What it is published as, if that differs. */
  as?: string[] | undefined;
  /** The address of every line to the internet, if left out. */
  address?: string | undefined;
  /** The internet, if left out. */
  sources?: string[] | undefined;
}

/** One entrance, and the ways that its packets go today. */
interface Survey {
  entrance: Entrance;
  arrivals: Found[];
  /** The denials that single out some of the sources. They stay in force. */
  standing: Rule[];
}

const ruleOf = ({ way }: Found): Rule | undefined => way.outcomes[1].rule;
const namesOf = (rules: (Rule | undefined)[]): string =>
  someOf([...new Set(rules.flatMap((rule) => (rule ? mention(rule.entry) : [])))], 4);

export function planPublish(policy: Policy, intent: PublishIntent, { message }: IntentContext): Proposal {
  const { model, configuration } = policy;
  const host = insideHost(model, intent.host);
  const forward: Forward = { host: host.addresses, ...portsOf(model, intent.services, intent.as) };
  const places = intent.sources?.map((item) => placeCalled(model, item));
  const isForAll = !places || places.some(({ kind, addresses }) => kind === "internet" || covers(addresses, ALL_IPV4));
  const asked = isForAll
    ? intersect(internetOf(model, new Set(internetLines(model))), ALL_IPV4)
    : outsideSources(model, places);
  // A rule for the internet says all-nets, and so takes private sources on the line too.
  const matched = isForAll ? subtract(ALL_IPV4, MULTICAST) : asked;
  const entrances = entrancesOf(model, intent.address);
  refuseIfBlocked(model, { host: forward.host, source: asked, "outside address": entrances[0]?.address });

  const surveys = entrances.map((entrance) => survey(model, entrance, forward, asked, matched));
  const missing = surveys.filter(({ arrivals, standing }) =>
    arrivals.some((found) => isMiss(found, forward, standing)),
  );
  const denials = surveys.flatMap(({ standing }) => standing);
  const closed = surveys.filter(({ arrivals }) => arrivals.length === 0).map(({ entrance }) => entrance.line.name);
  const notes = [
    ...(denials.length > 0 ? [`Some sources stay denied by ${namesOf(denials)}.`] : []),
    ...(closed.length > 0
      ? [`Not published on ${someOf(closed)}: its routes or Access rules let none of the sources in.`]
      : []),
  ];

  const draft = new Draft(policy);
  const outside = intent.as ?? intent.services;
  for (const { entrance, arrivals, standing } of missing) {
    const misses = arrivals.filter((found) => isMiss(found, forward, standing));
    const inTheWay = misses.flatMap((found) => ruleOf(found) ?? []);
    // A second forward for a port that has one would leave one of the two dead.
    const isMissing = (item: string): boolean =>
      servicesCalled(model, item).some(({ services }) => misses.some(({ box }) => overlaps(box[SERVICE], services)));
    const position = positionFor(model, areaOf(model, entrance, matched, forward.outside).box, inTheWay, standing);
    const filter = {
      inInterface: entrance.line.name,
      source: isForAll ? "all-nets" : addressFor(draft, asked, places),
      outInterface: "core",
      destination: entrance.reference ?? addressFor(draft, entrance.address ?? NOTHING),
      service: serviceFor(draft, forward.shift === 0 ? outside.filter(isMissing) : outside),
    };
    const target = addressFor(draft, host.addresses, [host]);
    const [service, to] = [filter.service, target].map(bareName);
    const name = [`${service}_to_${to}`, `in_to_${to}`].find((each) => fitsAsName(`sat_${each}`)) ?? `in_${service}`;
    addForward(draft, { name, filter, more: commentFor(message) }, target, forward, position);
    if (inTheWay.length > 0) notes.unshift(`On ${entrance.line.name} it overrides ${namesOf(inTheWay)}.`);
  }
  const areas = missing.map(({ entrance }) => areaOf(model, entrance, matched, forward.outside));
  const after =
    missing.length === 0
      ? policy
      : prove(policy, draft.configuration, {
          holds: [],
          mayChange: areas.flatMap(({ box, lease }) => (lease ? [] : [box])),
          mayChangeLeased: areas.filter(({ lease }) => lease),
        });
  const reaching = proveDelivery(after.model, surveys, forward, asked, isForAll);
  if (missing.length > 0) return { configuration: draft.configuration, notes: notes.map(oneLine) };
  const by = namesOf(reaching.map(({ way }) => way.outcomes[1].delivery?.destination?.rule));
  return { configuration, notes: [`It is already published by ${by}.`, ...notes].map(oneLine) };
}

function isMiss(found: Found, forward: Forward, standing: readonly Rule[]): boolean {
  const rule = ruleOf(found);
  const staysDenied =
    rule?.action === "deny" && standing.some(({ entry }) => contentOf(entry.object) === contentOf(rule.entry.object));
  return !staysDenied && !reachesHost(found, forward);
}

function refuseIfBlocked({ catalogue, resolver }: Model, parties: Record<string, Ranges | undefined>): void {
  const groups = catalogue.enabled("IP4Group").filter(({ name }) => isBlockGroup(name));
  const blocked = unite(groups.map(({ name }) => resolver.addresses(name).sure));
  for (const [party, addresses] of Object.entries(parties))
    if (addresses && covers(blocked, addresses))
      throw new Refusal(`The ${party} is blocked. Take it off with block --remove first.`);
}

function survey(model: Model, entrance: Entrance, forward: Forward, asked: Ranges, matched: Ranges): Survey {
  const all = arrivalsIn(model, areaOf(model, entrance, matched, forward.outside), entrance.arrival);
  const arrivals = all.flatMap((found) => {
    const sources = intersect(found.box[SOURCE], asked);
    return sources.length > 0 ? { ...found, box: withAxis(found.box, SOURCE, sources) } : [];
  });
  for (const found of arrivals) refuseIfTaken(model, found, forward);
  // What the firewall takes ahead of the rules from other sources stays as it is, and another forward would not.
  for (const found of all) if (!ruleOf(found)?.builtIn) refuseIfTaken(model, found, forward);

  const sources = unite(arrivals.map(({ box }) => box[SOURCE]));
  const isSelective = (rule: Rule): boolean =>
    doubtsOfRule(rule).some(({ leaseOf }) => !leaseOf) || !covers(rule.filter.source.sure, sources);
  const standing = all
    .flatMap((found) => ruleOf(found) ?? [])
    .filter((rule) => rule.action === "deny" && isSelective(rule));
  return { entrance, arrivals, standing };
}

function refuseIfTaken(model: Model, found: Found, forward: Forward): void {
  const { rule, delivery } = found.way.outcomes[1];
  if (!rule || !delivery) return;
  const refuse = (problem: string, remedy: string): never => {
    const { packet, reason } = counterexampleOf(model, found);
    throw new Refusal(oneLine(`${problem}: ${packet}. ${reason} ${remedy}`));
  };
  const elsewhere = "Choose another port with --as, or other sources with --source.";
  if (delivery.destination) {
    const name = mention(delivery.destination.rule.entry);
    if (!reachesHost(found, forward)) refuse(`The forward ${name} uses that port`, elsewhere);
    const doubts = [delivery.destination.rule, rule].flatMap(doubtsOfRule);
    const condition = found.way.holding.find(({ subject }) => doubts.some((each) => each.subject === subject));
    if (condition && found.transitions.some((way) => !reachesHost({ ...found, way }, forward)))
      refuse(
        `${name} already publishes it under a condition, ${condition.subject}`,
        "Edit that rule to lift the condition.",
      );
    return;
  }
  const listener = rule.builtIn ? rule.entry : listenerOn(model, found.box[SERVICE]);
  if (listener) refuse(`The firewall's own ${listener.object.type} ${mention(listener)} uses that port`, elsewhere);
}

/** Each packet that is let in ends up at the host, apart from what a standing denial stops. Returns those that do. */
function proveDelivery(model: Model, surveys: Survey[], forward: Forward, asked: Ranges, isForAll: boolean): Found[] {
  const arrivals = surveys.flatMap(({ entrance, standing }) => {
    const found = arrivalsIn(model, areaOf(model, entrance, asked, forward.outside), entrance.arrival);
    const miss = found.find((each) => isMiss(each, forward, standing));
    if (!miss) return found;
    const { packet, reason } = counterexampleOf(model, miss);
    throw new Refusal(oneLine(`A forward would not bring ${packet} to the host. ${reason} Change that first.`));
  });
  const reaching = arrivals.filter((found) => reachesHost(found, forward));
  const [stranger] =
    isForAll && arrivals.length > 0 ? [] : subtract(asked, unite(arrivals.map(({ box }) => box[SOURCE])));
  if (stranger !== undefined)
    throw new Refusal(
      `${formatAddress(stranger)} is not let in on the line. Check the Access rules and the routes back to it.`,
    );
  if (reaching.length === 0)
    throw new Refusal(oneLine(`Every source is denied by ${namesOf(arrivals.map(ruleOf))}. Change that first.`));
  return reaching;
}
