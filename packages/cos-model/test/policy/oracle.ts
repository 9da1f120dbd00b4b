// Takes a packet through a small firewall, step by step. It shares no code with the analysis.
import { actionOf, HOSTS, MULTICAST, OUTSIDE, OWN, SERVICE_OBJECTS, SERVICES } from "./firewalls.ts";

function holds({ groups }, value, host) {
  if (value === "all") return true;
  const ranges = value === "g0" ? groups[0] : value === "g1" ? [...groups[0], groups[1]] : [value];
  return ranges.some(([first, last]) => first <= host && host <= last);
}

const names = (filter, name) => filter === "any" || filter === name || (filter === "ab" && /^[ab]$/.test(name));

export const tableOf = ({ table }, arrival) => (table?.hasMember && arrival === "b" ? "t" : "main");

/** Several, where a monitored route may be down. */
export function exitsOf(firewall, host, table = "main") {
  if (host === OWN || host === MULTICAST) return ["core"];
  const cost = ({ network, metric }) => (network === "all" ? 100 : network[1] - network[0]) * 10 + metric;
  const best = (list) => list.filter(({ network }) => holds(firewall, network, host)).sort((a, b) => cost(a) - cost(b));
  let routes = best(firewall.routes);
  if (table === "t") {
    const own = best(firewall.table.routes);
    const narrow = routes.filter(({ network }) => network !== "all");
    routes = { Only: own, First: [...own, ...routes], Default: [...narrow, ...own, ...routes] }[
      firewall.table.ordering
    ];
  }
  const firm = routes.findIndex(({ monitored }) => !monitored);
  return [...new Set((firm < 0 ? routes : routes.slice(0, firm + 1)).map(({ via }) => via))];
}

/** Pairs of the forward and the return table. A routing rule may or may not take a packet that has no route. */
function tablesFor(firewall, { arrival, source, destination }) {
  const home = tableOf(firewall, arrival);
  const picked = firewall.table?.picked;
  const fits =
    picked &&
    names(picked.from, arrival) &&
    holds(firewall, picked.source, source) &&
    holds(firewall, picked.destination, destination);
  if (!fits) return [[home, home]];
  const chosen = [picked.forward, picked.back].map((isSecond) => (isSecond ? "t" : "main"));
  return exitsOf(firewall, destination, home).length > 0 ? [chosen] : [[home, home], chosen];
}

/** A transposed address may lie past the hosts. */
const hostOf = (address) => (address > MULTICAST ? OUTSIDE : address);

function tablesOf({ table }) {
  return table && (table.hasMember || table.picked.forward || table.picked.back) ? ["main", "t"] : ["main"];
}

function translated(rule, packet) {
  const { host, side, toOne } = rule.translation;
  if (rule.action === "NAT") return { source: host };
  const moved = toOne || rule[side] === "all" ? host : host + packet[side] - rule[side][0];
  return { [side]: moved > OWN ? moved + 100 : moved };
}

function isCarried(firewall, packet, exit, rewritten) {
  const { tunnel } = firewall;
  if (!tunnel) return true;
  const { source, destination } = { ...packet, ...rewritten };
  const entersTunnel = ("destination" in rewritten ? exitsOf(firewall, hostOf(destination))[0] : exit) === "c";
  return !entersTunnel || (holds(firewall, tunnel.local, source) && holds(firewall, tunnel.remote, destination));
}

function admissions(firewall, { arrival, source }, table) {
  for (const { action, on, network } of firewall.access) {
    if (!holds(firewall, network, source)) continue;
    if (action === "Expect") return [names(on, arrival)];
    if (names(on, arrival)) return [action === "Accept"];
  }
  const exits = exitsOf(firewall, source, table);
  return exits.length === 0 ? [false] : exits.map((exit) => exit === arrival);
}

/** Every way in which the packet can end, and the rules that it can match. A schedule may be on or off. */
export function run(firewall, packet) {
  const ends = [];
  const matched = new Set();
  let table = "main";
  const step = (exit, set, position, callers, rewritten = {}) => {
    const each = firewall.sets[set][position];
    if (!each) return ends.push({ verdict: "deny", rule: null });
    const next = (after = rewritten) => step(exit, set, position + 1, callers, after);
    const fits =
      !each.disabled &&
      each.folder !== "disabled" &&
      names(each.from, packet.arrival) &&
      names(each.to, exit) &&
      holds(firewall, each.source, packet.source) &&
      holds(firewall, each.destination, packet.destination) &&
      SERVICE_OBJECTS[each.service][1](packet);
    if (!fits) return next();
    matched.add(each.name);
    if (each.scheduled) next();
    const { action, target } = actionOf(each, set);
    const after = /AT$/.test(action) ? { ...translated(each, packet), ...rewritten } : rewritten;
    if (action === "SAT") return next(after);
    if (action === "Goto") return step(exit, target, 0, [[set, position + 1], ...callers], rewritten);
    if (action === "Return") return step(exit, ...callers[0], callers.slice(1), rewritten);
    if (/Allow|NAT/.test(action) && !isCarried(firewall, packet, exit, after))
      return ends.push({ verdict: "deny", rule: "c" });
    if (!/Allow|NAT/.test(action)) return ends.push({ verdict: "deny", rule: each.name });
    const { source, destination } = { ...packet, ...after };
    const exits = "destination" in after ? exitsOf(firewall, hostOf(destination), table) : [exit];
    if (
      "destination" in after &&
      tablesOf(firewall).every((name) => exitsOf(firewall, hostOf(destination), name).length === 0)
    )
      return ends.push({ verdict: "deny", rule: null });
    return ends.push({ verdict: "allow", rule: each.name, place: `${exits} ${source} ${destination}` });
  };
  const tables = tablesFor(firewall, packet);
  for (const isAdmitted of new Set(tables.flatMap(([, back]) => admissions(firewall, packet, back)))) {
    for ([table] of tables) {
      const exits = exitsOf(firewall, packet.destination, table);
      if (!isAdmitted || exits.length === 0) ends.push({ verdict: "deny", rule: undefined });
      else for (const exit of exits) step(exit, 0, 0, []);
    }
  }
  const { local, remote } = (packet.arrival === "c" && firewall.tunnel) || { local: "all", remote: "all" };
  if (!holds(firewall, remote, packet.source) || !holds(firewall, local, packet.destination))
    return { verdict: "deny", ends: [], matched };
  return { verdict: agreed(ends.map(({ verdict }) => verdict)), ends, matched };
}

export const agreed = (verdicts) => (new Set(verdicts).size === 1 ? verdicts[0] : "unknown");

export function packetsFrom(arrivals) {
  return arrivals.flatMap((arrival) =>
    HOSTS.flatMap((source) =>
      HOSTS.flatMap((destination) =>
        SERVICES.flatMap((service) =>
          (/tcp\/[12]/.test(service) ? [50, 5000] : [5000]).map((sourcePort) => ({
            arrival,
            source,
            destination,
            service,
            sourcePort,
          })),
        ),
      ),
    ),
  );
}
