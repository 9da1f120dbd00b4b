import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkStandingRules, Policy, parseExpected, parseFlow, parseFlowSet } from "../../src/policy/index.ts";
import { holdsAddress, holdsService, listed } from "./fields.ts";
import {
  addressOf,
  changes,
  configurationOf,
  decidable,
  firewalls,
  OUTSIDE,
  OWN,
  PORTS,
  SERVICES,
} from "./firewalls.ts";
import { exitsOf, packetsFrom, run } from "./oracle.ts";

const PACKETS = packetsFrom(PORTS);
const hostsUpTo = (last) => fc.tuple(fc.nat(last), fc.nat(last)).map((ends) => ends.toSorted());
const sets = fc.record({
  from: hostsUpTo(OWN - 1),
  // A range leaves out the firewall's own VPN ports, which these firewalls' services do not hold anyway.
  to: hostsUpTo(OWN),
  services: fc.uniqueArray(fc.constantFrom(...SERVICES), { minLength: 1, maxLength: 4 }),
});

/** Few random firewalls translate a destination and then allow the packet, so these get a rule that does. */
const forwarding = fc
  .tuple(firewalls, hostsUpTo(OWN), fc.nat(6), fc.boolean())
  .map(([firewall, destination, host, toOne]) => {
    const wide = { from: "any", to: "any", source: "all", service: "all", target: 0, destination };
    const sat = { ...wide, name: "sat", action: "SAT", translation: { host, side: "destination", toOne } };
    const main = [sat, ...firewall.sets[0], { ...sat, name: "last", action: "Allow" }];
    return decidable({ ...firewall, sets: firewall.sets.with(0, main) });
  });

const isWithin = ([first, last], host) => first <= host && host <= last;
const isAsked = ({ from, to, services }, packet, destination = packet.destination) =>
  isWithin(from, packet.source) && isWithin(to, destination) && services.includes(packet.service);

function textOf(firewall, { from, to, services }) {
  const range = (ends) => ends.map((host) => addressOf(host, firewall)).join("-");
  return `${range(from)} ${range(to)} ${services.map((each) => (each === "icmp" ? "word:icmp" : each))}`;
}

/** The ends at which a packet is delivered into the set, as it was sent or by translation. */
function endsIn(firewall, set, packet) {
  return run(firewall, packet).ends.filter(
    ({ place }) => place && (isAsked(set, packet) || isAsked(set, packet, Number(place.split(" ")[2]))),
  );
}

/** With one table and no monitored route, each source has one way in. */
const isPlain = ({ table, routes }) => !table && !routes.some(({ monitored }) => monitored);

function verdictsOf(firewall, set) {
  const packets = PACKETS.filter((packet) => isAsked(set, packet));
  return new Set(
    packets.flatMap((packet) => {
      const [usual] = exitsOf(firewall, packet.source);
      if (!usual) return "deny";
      return usual === packet.arrival ? run(firewall, packet).verdict : [];
    }),
  );
}

test("a set is allowed or denied only if every packet is, and each example is true", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(firewalls, fc.array(sets, { minLength: 4, maxLength: 4 }), (firewall, asked) => {
      const policy = new Policy(configurationOf(firewall));
      for (const set of asked) {
        for (const arrival of PORTS) {
          const packets = PACKETS.filter((packet) => packet.arrival === arrival && isAsked(set, packet));
          const verdicts = [...new Set(packets.map((packet) => run(firewall, packet).verdict))].sort();
          const { verdict, examples } = policy.trace(parseFlowSet(`${textOf(firewall, set)} --in ${arrival}`));
          // One packet gets an ordinary trace, to which verdicts that differ by source port are unknown.
          expect(verdict).toBe(verdicts.length === 1 ? verdicts[0] : examples ? "partly" : "unknown");
          for (const example of examples ?? [])
            expect(policy.trace(parseFlow(example.flow)).verdict).toBe(example.verdict);
          for (const sure of examples ? verdicts.filter((each) => each !== "unknown") : [])
            expect(examples.map((each) => each.verdict)).toContain(sure);
          seen.add(verdict);
        }
        if (!isPlain(firewall) || (firewall.access.length > 0 && exitsOf(firewall, OUTSIDE).length === 0)) continue;
        const verdicts = [...verdictsOf(firewall, set)];
        const { verdict, examples } = policy.trace(parseFlowSet(textOf(firewall, set)));
        expect(verdict).toBe(verdicts.length === 1 ? verdicts[0] : examples ? "partly" : "unknown");
      }
    }),
    propertyOptions(20, 100),
  );
  expect([...seen].sort()).toEqual(["allow", "deny", "partly", "unknown"]);
});

test("reach lists each packet that may be allowed under its rule, and no other", async () => {
  let translated = 0;
  await fc.assert(
    fc.property(fc.oneof(firewalls, forwarding), sets, (firewall, set) => {
      const { reach, complete } = new Policy(configurationOf(firewall)).reach(parseFlowSet(textOf(firewall, set)));
      expect(complete).toBe(true);
      const holds = (field, host) => listed(field, true, (item) => holdsAddress(item, addressOf(host, firewall)));
      for (const packet of PACKETS.filter(({ source }) => isWithin(set.from, source))) {
        const rows = reach.filter(
          (row) =>
            row.interfaces.includes(packet.arrival) &&
            holds(row.source, packet.source) &&
            holds(row.destination, packet.destination) &&
            holdsService(row.service, packet, firewall),
        );
        for (const { rule } of endsIn(firewall, set, packet)) expect(rows.map((row) => row.rule)).toContain(rule);
        for (const { rule, interfaces, condition } of rows) {
          // Each source comes in on those of the interfaces that let it in.
          const ways = interfaces.map((arrival) => ({ ...packet, arrival }));
          expect(ways.flatMap((way) => endsIn(firewall, set, way)).map((end) => end.rule)).toContain(rule);
          if (!condition && isPlain(firewall)) expect(ways.map((way) => run(firewall, way).verdict)).toContain("allow");
        }
        if (rows.length > 0 && !isAsked(set, packet)) translated++;
      }
    }),
    propertyOptions(30, 150),
  );
  expect(translated).toBeGreaterThan(0);
});

test("a standing rule stops each change that adds a packet to those that break it", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(changes, fc.array(sets, { minLength: 3, maxLength: 3 }), (sides, asked) => {
      const [before, after] = sides.map(configurationOf);
      const hasConditions = sides.some((each) => !isPlain(each) || each.sets.flat().some(({ scheduled }) => scheduled));
      for (const set of asked) {
        const breaks = {
          deny: (firewall, packet) => endsIn(firewall, set, packet).length > 0,
          allow: (firewall, packet) =>
            isAsked(set, packet) &&
            (exitsOf(firewall, packet.source).length === 0 ||
              (exitsOf(firewall, packet.source)[0] === packet.arrival && run(firewall, packet).verdict !== "allow")),
        };
        for (const expected of sides.every(isPlain) ? ["deny", "allow"] : ["deny"]) {
          const line = parseExpected(`${expected} ${textOf(sides[0], set)}`);
          const packets = PACKETS.filter(({ source }) => isWithin(set.from, source));
          const breaking = packets.filter((packet) => breaks[expected](sides[1], packet));
          // A source that moves to another interface is still the same packet to an allow line.
          const brokeBefore = (packet) =>
            (expected === "deny" ? [packet.arrival] : PORTS).some((arrival) =>
              breaks[expected](sides[0], { ...packet, arrival }),
            );
          const isStopped = checkStandingRules(before, after, [line]).breaches.length > 0;
          const isRerouted = expected === "allow" && sides[0].routes !== sides[1].routes;
          const placesOf = (firewall, packet) =>
            endsIn(firewall, set, packet).map(({ place }) => place.replace(/ .* /, " "));
          const isResent =
            expected === "deny" &&
            breaking.some((packet) => `${placesOf(sides[0], packet)}` !== `${placesOf(sides[1], packet)}`);
          if (!breaking.every(brokeBefore)) expect(isStopped).toBe(true);
          else if (breaking.length === 0 || !(hasConditions || isRerouted || isResent)) expect(isStopped).toBe(false);
          const found = new Policy(after).audit({ kinds: ["violated"], standing: [line] });
          expect(found.length).toBe(Number(breaking.length > 0));
          seen.add(`${expected} ${breaking.length > 0} ${isStopped}`);
        }
      }
    }),
    propertyOptions(30, 150),
  );
  expect(seen.size).toBe(6);
});
