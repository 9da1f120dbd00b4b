import { describeUnlistedName, type Effects, type FindingKind, formatPath, type Risk } from "@pi-clavister/cos-model";
import { counted, shorten } from "../shorten.ts";

const MOST_LINES = 20;
const MOST_OF_A_KIND = 5;

const FINDING_TITLES: Record<FindingKind, string> = {
  violated: "Newly violated",
  exposed: "Newly exposed",
  "tunnel-mismatch": "Tunnel mismatch",
  "any-any": "Newly any-any",
  "open-management": "Newly open management",
  missing: "Broken reference",
  insecure: "Newly insecure",
  expired: "Out of date",
  "dead-translation": "Newly a dead translation",
  shadowed: "Newly shadowed",
  "weak-ipsec": "Newly weak",
  undecided: "Not decided",
  unrouted: "Newly without traffic",
  redundant: "Newly redundant",
  duplicate: "Newly a duplicate",
  unused: "Newly unused",
};

const RISK_TITLES: Partial<Record<Risk["kind"], string>> = {
  login: "Risk to management access, ours too",
  management: "Risk to SSH from other addresses",
};

/** What opens from the internet is never cut. */
export function describeTraffic({ lines, complete }: Effects, full: boolean): string[] {
  const {
    exposed = [],
    others = [],
    asides = [],
  } = Object.groupBy(lines, ({ isExposed, aside }) => (aside ? "asides" : isExposed ? "exposed" : "others"));
  const textOf = ({ text }: { text: string }): string => text;
  const reasons = [...new Set(asides.map(({ aside }) => aside))].join("; ");
  const closing = `also ${counted(asides.length, "line")} on: ${reasons}${full ? "" : ". See --full"}`;
  const traffic = [
    ...exposed.map(textOf),
    ...shorten(others.map(textOf), { full, length: MOST_LINES }),
    ...(asides.length > 0 ? [closing] : []),
    ...(full ? asides.map(({ text }) => `  ${text}`) : []),
    ...(complete ? [] : ["unknown: the change is too large to work out in full, so there may be more"]),
  ];
  return traffic.length > 0 ? ["Traffic:", ...traffic.map((line) => `  ${line}`)] : ["No effect on traffic."];
}

export function describeRisks(effects: Effects, full: boolean): string[] {
  const { findings, possibleUses, unlistedNames, risks, misses } = effects;
  const lists = [
    ...[...Map.groupBy(risks, ({ kind }) => kind).values()].map((alike) =>
      alike.map(({ kind, text }) => `${RISK_TITLES[kind] ?? "Risk"}: ${text}`),
    ),
    unlistedNames.map((name) => `Warning: ${describeUnlistedName(name)}`),
    possibleUses.map(
      ({ path, reference }) =>
        `Possibly broken: ${formatPath(path)}: Its ${reference.property} may name ${reference.name}, which would be gone.`,
    ),
    misses.map(
      ({ flow, expected, verdict, reason }) =>
        `Not as expected: ${flow} would be ${verdict}, expected ${expected}. ${reason}`,
    ),
  ];
  const found = [...Map.groupBy(findings, ({ kind }) => kind)].flatMap(([kind, alike]) =>
    shorten(
      alike.map(({ path, detail }) => `${FINDING_TITLES[kind]}: ${formatPath(path)}: ${detail}`),
      { full, length: MOST_OF_A_KIND },
    ),
  );
  return [...lists.flatMap((list) => shorten(list, { full })), ...found];
}

export function describeEffects(effects: Effects, full: boolean): string[] {
  return [...describeTraffic(effects, full), ...describeRisks(effects, full)];
}
