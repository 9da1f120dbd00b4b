// Why a rule without a hit stays enabled, whatever disabling it would do.

import type { ExpectedFlow } from "../policy/expectations.ts";
import { pathOf } from "../policy/mention.ts";
import { sshPortsOf } from "../policy/model/built-in.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { natAddressOn } from "../policy/model/delivery.ts";
import { internetLines } from "../policy/model/internet.ts";
import type { Model } from "../policy/model/model.ts";
import type { Rule } from "../policy/model/rule.ts";
import { momentOf } from "../policy/model/schedules.ts";
import type { Policy } from "../policy/policy.ts";
import { attempt } from "../policy/reach/lines.ts";
import { toFlowSet } from "../policy/reach/notation.ts";
import { CORE, OUT, SERVICE } from "../policy/space/boxes.ts";
import { holdsWholeFamily } from "../sets/addresses.ts";
import { covers, has, overlaps, type Ranges, single, unite } from "../sets/ranges.ts";
import { formatPath } from "../tree/path.ts";
import { ModelError } from "../tree/tree.ts";
import type { IntentContext } from "./intent.ts";
import { Holds } from "./tidy-holds.ts";
import { RuleJudge, satPartnersIn } from "./tidy-rules.ts";
import type { Reason } from "./tidy-verdicts.ts";

/** The interfaces that take over when another fails: further lines, and the ways behind a monitored route. */
function standbysOf(model: Model): number[] {
  const routed = model.routing.main.stretches.flatMap(({ route, exits }) => (route ? { route, exits } : []));
  const { wide = [], narrow = [] } = Object.groupBy(routed, ({ route }) =>
    holdsWholeFamily(route.network) ? "wide" : "narrow",
  );
  const usual = new Set(wide.flatMap(({ route, exits }) => (route.use === "shared" ? exits : route.exit)));
  const spare = narrow.flatMap(({ route, exits }) => (route.use === "monitored" ? exits.slice(1) : []));
  return [...internetLines(model), ...spare].filter((exit) => exit > CORE && !usual.has(exit));
}

/** The paths of the rules that let through what a standing rule wants allowed. */
function neededBy(standing: readonly ExpectedFlow[], policy: Policy): Set<string> {
  const paths = standing.flatMap(({ flow, expected = "allow" }) => {
    const found = expected.startsWith("allow") && attempt(() => policy.reach(toFlowSet(flow)));
    return !found || found instanceof ModelError ? [] : found.reach.map(({ path }) => formatPath(path));
  });
  return new Set(paths);
}

/** Whether a rule is written for the firewall's SSH port, or is a wider one on which SSH depends. */
function managementTest({ catalogue, main }: Model): (rule: Rule) => boolean {
  const ahead = new Set(main.rules.flatMap(({ builtIn, entry }) => (builtIn ? entry : [])));
  const servers = catalogue.enabled("RemoteMgmtSSH");
  const all = unite(servers.map(sshPortsOf));
  const behindRules = unite(servers.filter((entry) => !ahead.has(entry)).map(sshPortsOf));
  return ({ filter, maybe }) => {
    const ports = covers(single(CORE), filter.outInterface.sure) ? all : behindRules;
    return maybe.some((box) => has(box[OUT], CORE) && overlaps(box[SERVICE], ports));
  };
}

export function holdsOnIdleRules(
  policy: Policy,
  { now, standing = [] }: IntentContext,
): (rule: Rule) => Reason | undefined {
  const { model } = policy;
  const holds = new Holds(model.catalogue, standing);
  const { kept } = new RuleJudge(model, holds, momentOf(now, false)).judge(new Set(["shadowed"]));
  const shadowed = new Map<Entry, Reason>(kept.map(({ entry, reason }) => [entry, reason]));
  const partners = satPartnersIn(model);
  const needed = neededBy(standing, policy);
  const isForManagement = managementTest(model);
  const standbys = standbysOf(model);
  const interfaces = unite(standbys.map(single));
  const addresses = unite(
    standbys
      .map((exit) => natAddressOn([exit], model))
      .flatMap((own) => (own.kind === "one" ? [single(own.address)] : [])),
  );
  const isWithin = (outer: Ranges, inner: Ranges): boolean => inner.length > 0 && covers(outer, inner);

  return (rule) => {
    const { entry, filter } = rule;
    const { inInterface, outInterface, destination } = filter;
    if (isForManagement(rule)) return "management";
    if (needed.has(formatPath(pathOf(entry)))) return "needed-by-standing";
    if (partners.has(entry)) return "sat-partner";
    const isOfStandby =
      isWithin(interfaces, inInterface.sure) ||
      isWithin(interfaces, outInterface.sure) ||
      isWithin(addresses, destination.maybe);
    if (isOfStandby) return "standby";
    // A disabled rule is all still there, so it need not be one that can be typed again.
    const held = [shadowed.get(entry), holds.againstDeleting(entry)];
    return held.find((reason) => reason && reason !== "irreplaceable");
  };
}
