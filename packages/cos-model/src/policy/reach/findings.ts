// The findings of an audit that are questions about sets.

import { formatNetworks } from "../../sets/addresses.ts";
import { covers, intersect, NOTHING, overlaps, type Ranges, sizeOf, unite } from "../../sets/ranges.ts";
import { formatServices, parseServices, WITH_PORTS } from "../../sets/services.ts";
import { lastStep } from "../../tree/path.ts";
import { ModelError } from "../../tree/tree.ts";
import { finding } from "../audit/finding.ts";
import { type AuditOptions, type Finding, KINDS } from "../audit/kinds.ts";
import { type ExpectedFlow, formatExpected } from "../expectations.ts";
import { internetLines, routedAddresses } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import { doubtsOfRule } from "../model/rule.ts";
import { CORE, SOURCE } from "../space/boxes.ts";
import { forwardsOf } from "../trace/published.ts";
import { oneLine, someOf } from "../words.ts";
import { type Allowance, allowancesOf } from "./allowances.ts";
import { Explorer } from "./explorer.ts";
import { allowedIn } from "./goals.ts";
import { attempt, type Counterexample, findCounterexample } from "./lines.ts";
import { describeAllowance } from "./list.ts";
import { type Place, placeCalled, servicesCalled } from "./names.ts";
import { describeBreach } from "./standing.ts";

const RISKY: Record<string, string> = {
  "remote desktop": "tcp/3389 udp/3389 tcp/5900-5901",
  "file sharing": "tcp/21 tcp/139 tcp/445 udp/137-138 tcp/548 tcp/2049 udp/2049",
  "a database": "tcp/1433 udp/1434 tcp/1521 tcp/3306 tcp/5432 tcp/6379 tcp/9200 tcp/11211 tcp/27017",
  telnet: "tcp/23",
};
const RISKY_PORTS = Object.entries(RISKY).map(([what, list]) => ({
  what,
  ports: unite(list.split(" ").map((item) => parseServices(item) as Ranges)),
}));
/** More ports than this are a wide range. */
const MOST_PORTS = 100;
/** A rule for up to this many sources lets in someone in particular. */
const MOST_PARTNERS = 2 ** 16;

function risksOf({ delivered }: Allowance): string[] {
  if (WITH_PORTS.some((ports) => sizeOf(intersect(delivered, ports)) > MOST_PORTS)) return ["a wide range of ports"];
  return RISKY_PORTS.flatMap(({ what, ports }) => (overlaps(delivered, ports) ? what : []));
}

export function findExposed(model: Model, among: AuditOptions["among"]): Finding[] {
  const lines = new Set(internetLines(model));
  const inside = routedAddresses(model, (exit) => exit > CORE && !lines.has(exit));
  if (lines.size === 0 || inside.length === 0) return [];
  const internet = placeCalled(model, "word:internet");
  const hosts: Place = { kind: "interface", addresses: inside, hosts: NOTHING, leases: [] };
  const set = { sources: [internet], destinations: [hosts], services: servicesCalled(model, "word:any") };
  const changedSat = forwardsOf(model).some(({ rule }) => rule.action === "translate" && among?.(rule.entry));
  const { allowances } = allowancesOf(
    model,
    allowedIn(model, set, "anywhere", "exactly"),
    (rule) => !rule.builtIn && (changedSat || among?.(rule.entry) !== false),
  );
  // Where the routes are in doubt, the internet may seem to lie behind any interface.
  const isFromOutside = ({ arrivals, box }: Allowance): boolean =>
    arrivals.some((each) => lines.has(each) || !covers(model.admission.on(each).dropped, box[SOURCE]));
  const exposed = allowances.filter((each) => risksOf(each).length > 0 && isFromOutside(each));
  return [...Map.groupBy(exposed, ({ rule }) => rule.entry)].map(([entry, own]) => {
    const ways = own.map((each) => {
      const { words, condition, when } = describeAllowance(each, Explorer.of(model), internet.addresses);
      const from = sizeOf(each.box[SOURCE]) <= MOST_PARTNERS && `from ${someOf(formatNetworks(each.box[SOURCE]), 4)}`;
      return [`${words.to}${words.target && ` ⇒ ${words.target}`}`, from, condition, when].filter(Boolean).join(", ");
    });
    const isForAnyone = own.some(
      ({ box, rule }) =>
        sizeOf(box[SOURCE]) > MOST_PARTNERS &&
        !doubtsOfRule(rule).some(({ kind }) => kind === "user" || kind === "fqdn"),
    );
    const found = finding(
      "exposed",
      entry,
      `The internet reaches ${[...new Set(own.flatMap(risksOf))].join(" and ")}: ${someOf([...new Set(ways)], 4, "; ")}`,
    );
    const exposes = own.map((each) => {
      const { target, destination } = describeAllowance(each, Explorer.of(model), internet.addresses);
      const from = sizeOf(each.box[SOURCE]) > MOST_PARTNERS ? "anyone" : formatNetworks(each.box[SOURCE]).join();
      return {
        host: target?.replace(/:[\d,-]+$/, "") ?? destination,
        ports: formatServices(each.delivered).join(),
        from,
      };
    });
    return { ...found, exposes, ...(!isForAnyone && { severity: "medium" }) };
  });
}

/** A line that cannot be checked guards nothing, so it is reported too. */
export function findViolated(model: Model, lines: readonly ExpectedFlow[]): Finding[] {
  return lines.flatMap((line) => {
    const found = attempt(() => findCounterexample(model, line));
    if (!found) return [];
    const shown: Counterexample = found instanceof ModelError ? { verdict: "unknown", reason: found.message } : found;
    const rule = formatExpected(line);
    const path = shown.path ?? [{ type: "Device" }];
    const { type, name = "" } = lastStep(path);
    const [severity, fix] = KINDS.violated;
    const detail = oneLine(describeBreach({ ...shown, line: line.line, rule }));
    return {
      kind: "violated",
      severity,
      path,
      type,
      name,
      detail,
      fix: shown.packet ? fix : "Correct the line.",
      standingRule: rule,
      ...(!shown.packet && { isUnchecked: true }),
    };
  });
}
