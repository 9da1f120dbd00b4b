import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareTraffic, Policy, parseFlow } from "../../src/policy/index.ts";
import { holdsAddress, holdsService, listed } from "./fields.ts";
import {
  addressOf,
  changes,
  configurationOf,
  coveredTogether,
  decidable,
  firewalls,
  HOSTS,
  PORTS,
} from "./firewalls.ts";
import { agreed, exitsOf, packetsFrom, run, tableOf } from "./oracle.ts";

const PACKETS = packetsFrom(PORTS);
const WITH_OWN = packetsFrom([...PORTS, "core"]);

function flowOf(firewall, { source, destination, service }) {
  return parseFlow(`${addressOf(source, firewall)} ${addressOf(destination, firewall)} ${service}`);
}

test("a trace agrees with brute force", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(
      firewalls,
      fc.array(fc.constantFrom(...PACKETS), { minLength: 120, maxLength: 120 }),
      (firewall, packets) => {
        const policy = new Policy(configurationOf(firewall));
        for (const packet of packets) {
          const flow = { ...flowOf(firewall, packet), inInterface: packet.arrival };
          const { verdict, ends } = run(firewall, packet);
          const trace = policy.trace(flow.port ? { ...flow, sourcePort: packet.sourcePort } : flow, { nearMisses: 2 });
          expect(trace.verdict).toBe(verdict);
          if (ends.length === 1 && ends[0].rule !== undefined) expect(trace.rule).toBe(ends[0].rule);
          seen.add(trace.cause);

          const onAnyPort = agreed([50, 5000].map((sourcePort) => run(firewall, { ...packet, sourcePort }).verdict));
          const open = policy.trace(flow);
          expect(open.verdict).toBe(onAnyPort);
          seen.add(open.cause);
          if (!firewall.table?.hasMember && exitsOf(firewall, packet.source).join() === packet.arrival) {
            expect(policy.trace(flowOf(firewall, packet)).verdict).toBe(onAnyPort);
          }
        }
      },
    ),
    propertyOptions(120),
  );
  for (const cause of [
    "rule",
    "no-rule",
    "no-route",
    "reverse-path",
    "access-rule",
    "schedule",
    "dynamic-route",
    "source-port",
    "tunnel",
  ]) {
    expect(seen).toContain(cause);
  }
});

test("the shadowed and unrouted rules are those that no packet matches", async () => {
  let together = 0;
  await fc.assert(
    fc.property(fc.oneof(firewalls, coveredTogether), (firewall) => {
      const reachedIn = (each) => new Set(WITH_OWN.flatMap((packet) => [...run(each, packet).matched]));
      const reached = reachedIn(firewall);
      const enabled = firewall.sets.flat().filter(({ disabled, folder }) => !disabled && folder !== "disabled");
      const findings = new Policy(configurationOf(firewall)).audit({ kinds: ["shadowed", "unrouted"] });
      const reported = findings.map(({ kind, name }) => (kind === "undecided" ? kind : name)).sort();
      const dead = enabled.flatMap(({ name }) => (reached.has(name) ? [] : name)).sort();
      // With two routing tables, the audit takes any packet to be routed by either.
      expect(reported).toEqual(firewall.table ? dead.filter((name) => reported.includes(name)) : dead);
      // The rules that get the blame are enough by themselves.
      for (const { name, by } of findings.filter((finding) => finding.by.length > 1)) {
        together++;
        const matters = (rule) => rule.name === name || by.includes(rule.name) || /Goto|Return/.test(rule.action);
        expect(reachedIn({ ...firewall, sets: firewall.sets.map((set) => set.filter(matters)) })).not.toContain(name);
      }
    }),
    propertyOptions(150),
  );
  expect(together).toBeGreaterThan(0);
});

/** A test for the packets that a change's own words describe. */
function readChange(change, firewall) {
  const hosts = (field, isAny) =>
    HOSTS.filter((host) => listed(field, isAny(host), (item) => holdsAddress(item, addressOf(host, firewall))));
  const isBehind = (arrival) => (host) => {
    const exits = exitsOf(firewall, host, tableOf(firewall, arrival));
    return exits.includes(arrival);
  };
  const sources = Object.fromEntries(PORTS.map((arrival) => [arrival, hosts(change.source, isBehind(arrival))]));
  const destinations = hosts(change.destination, () => true);
  return ({ arrival, source, destination, service, sourcePort }) => {
    if (![arrival, "any"].includes(change.interface)) return false;
    if (!sources[arrival].includes(source) || !destinations.includes(destination)) return false;
    return holdsService(change.service, { service, sourcePort }, firewall);
  };
}

/** The kinds of line that may hold a packet, and whether one must. */
function kindsFor(old, current) {
  const places = ({ ends }) => [...new Set(ends.map(({ place = "" }) => place))].sort();
  const [was, is] = [places(old), places(current)].map((list) => (list.length > 0 ? list : [""]));
  const kinds = [
    was.includes("") && is.some(Boolean) && (is.includes("") ? "may-open" : "opens"),
    is.includes("") && was.some(Boolean) && (is.some(Boolean) ? "may-close" : "closes"),
    // A translation to one address may leave that one packet of its line as it was.
    was.some(Boolean) && is.some(Boolean) && "redirects",
  ];
  return { kinds: kinds.filter(Boolean), differs: was.join() !== is.join() };
}

test("the traffic that a change opens, closes and redirects agrees with brute force", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(changes, ([before, after]) => {
      const result = compareTraffic(configurationOf(before), configurationOf(after));
      expect(result.complete).toBe(true);
      const claims = ["opens", "closes", "redirects", "unknown"].flatMap((list) =>
        result[list].map((change) => {
          const kind = list === "unknown" ? `may-${change.direction.slice(0, -1)}` : list;
          return { kind, change, holds: readChange(change, /close/.test(kind) ? before : after) };
        }),
      );
      // A line that brings a packet is up, so there the comparison is surer than a trace.
      const isFailover = [before, after].some(({ routes, table }) =>
        [...routes, ...(table?.routes ?? [])].some((route) => route.monitored),
      );
      const firm = (kind) => (isFailover ? kind.replace(/^may-(.*)/, "$1s") : kind);
      const wrong = PACKETS.flatMap((packet) => {
        const { kinds, differs } = kindsFor(run(before, packet), run(after, packet));
        const told = claims.filter(({ holds }) => holds(packet)).map(({ kind }) => kind);
        for (const kind of told) seen.add(kind);
        const isRight =
          told.every((kind) => kinds.map(firm).includes(firm(kind))) && (told.length > 0 || !differs || isFailover);
        return isRight ? [] : { packet, told, kinds };
      });
      expect(wrong.slice(0, 1)).toEqual([]);
    }),
    propertyOptions(150),
  );
  expect([...seen].sort()).toEqual(["closes", "may-close", "may-open", "opens", "redirects"]);
});

test("a change that is told by its rules names every rule that opens or closes, with a true example", async () => {
  let examples = 0;
  await fc.assert(
    fc.property(changes, ([before, edited]) => {
      const after = decidable({ ...before, sets: edited.sets, groups: edited.groups });
      const configurations = [before, after].map(configurationOf);
      const result = compareTraffic(...configurations, { listingBudget: 0 });
      expect(result.complete).toBe(true);
      const policies = configurations.map((configuration) => new Policy(configuration));
      for (const [direction, passing] of Object.entries({ closes: 0, opens: 1 })) {
        // The one example of a pair of rules may meet a condition that others do not.
        const told = [...result[direction], ...result.unknown.filter((change) => change.direction === direction)];
        const named = new Set(told.flatMap(({ rule, otherRule }) => [rule, otherRule]));
        for (const packet of PACKETS) {
          const runs = [before, after].map((firewall) => run(firewall, packet));
          const isPlain = runs.every(({ ends }) => ends.length === 1);
          if (!isPlain || runs[passing].verdict !== "allow" || runs[1 - passing].verdict !== "deny") continue;
          const rules = runs.map(({ ends }) => ends[0].rule);
          if (!rules.some((rule) => rule && named.has(rule)))
            expect.fail(`${direction} ${rules} ${JSON.stringify(packet)}`);
        }
        for (const { example, interface: inInterface } of result[direction].filter((change) => change.example)) {
          examples++;
          const verdicts = policies.map((policy) => policy.trace({ ...parseFlow(example), inInterface }).verdict);
          expect([verdicts[passing], verdicts[1 - passing]], example).toEqual([
            expect.not.stringMatching("deny"),
            expect.not.stringMatching("allow"),
          ]);
        }
      }
    }),
    propertyOptions(100),
  );
  expect(examples).toBeGreaterThan(10);
});
