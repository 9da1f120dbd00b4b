import type { AgreementReport, Disagreement, NotJudged, RuleUse, UnknownReason } from "@pi-clavister/cos-model";
import { UNDATED_FILE, type Usage } from "../reading/traffic/usage.ts";
import { shorten } from "../shorten.ts";
import { describeDays, localTime } from "./local-time.ts";

const MOST_RULES = 25;
const MOST_LINES = 8;
const MOST_NAMES = 30;
const MOST_ITEMS = 4;

export const WHY_NOT_JUDGED: Record<NotJudged, string> = {
  unlogged: "does not log",
  "no-connection": "SAT, Goto, Return or stateless",
  new: "new or widened since the log began",
  undated: "may be newer than the log",
  "would-match": "would match logged traffic today",
  "same-name": "has the name of a rule with hits",
  unnamed: "has no name for the log to give",
  "none-allowed": "the log has no connection that a rule allowed",
  "none-as-mild": "the log has no line of so low a severity",
  unread: "may be in lines that do not tell their rule",
  "none-fits": "no line arrived on an interface of this configuration",
  disabled: "disabled",
};

const WHY_UNKNOWN: Record<UnknownReason, string> = {
  interface: "the configuration lacks the interface",
  packet: "the line does not give the whole packet",
  "from-core": "the firewall itself sent it, as an ALG does",
  condition: "the configuration alone does not decide it",
  alg: "its rule's ALG may have opened it, as for FTP data or a call",
  "other-drop": "it was dropped by something other than these rules",
  "own-service": "one of the firewall's own services took it",
  "no-version": "the version of that time is not stored",
  lease: "it was for a leased address",
  "unsure-version": "the version of that time is not certain",
  "earlier-rule": "its rule is from an earlier configuration",
};

const figure = (count: number): string => count.toLocaleString("en-US");

/** A name from the log may be anybody's text. */
function quotedIfOdd(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
}

function someOf(items: string[], most: number, full: boolean): string {
  const more = items.length - most;
  return full || more <= 1 ? items.join(", ") : `${items.slice(0, most).join(", ")} and ${more} more`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
}

function describeHits(rules: RuleUse[], full: boolean): string[] {
  const used = rules.filter(({ last }) => last !== null).sort((a, b) => b.hits - a.hits);
  const shown = full ? used : used.slice(0, MOST_RULES + 1);
  const names = shown.reduce((widest, { rule }) => Math.max(widest, rule.length), 0);
  const digits = figure(used[0]?.hits ?? 0).length;
  const lines = used.map(
    ({ rule, hits, last }) => `${rule.padEnd(names)}  ${figure(hits).padStart(digits)}  last ${localTime(last ?? "")}`,
  );
  return section("Hits:", shorten(lines, { full, length: MOST_RULES }));
}

function describeIdle({ rules, unused, unknownBefore, isUndated }: Usage, full: boolean): string[] {
  const namesOf = (reason: string): string[] =>
    rules.flatMap(({ rule, notJudged }) => (notJudged === reason ? rule : []));
  const listed = (names: string[]): string => shorten(names, { full, length: MOST_NAMES }).join(", ");
  const reasons = Object.entries(WHY_NOT_JUDGED).flatMap(([reason, words]) => {
    const names = reason === "undated" || (reason === "disabled" && !full) ? [] : namesOf(reason);
    return names.length > 0 ? `${words}: ${someOf(names, MOST_LINES, full)}` : [];
  });
  const undated = namesOf("undated");
  return [
    unused.length > 0 ? `Unused: ${listed(unused)}` : "No rule is known to be unused.",
    ...(isUndated && unused.length > 0 ? [`  ${UNDATED_FILE}`] : []),
    ...(unknownBefore && undated.length > 0
      ? [
          `No hit, but perhaps newer than the log: ${listed(undated)}`,
          `  The history does not say what was changed up to ${localTime(unknownBefore)}. A log that begins later can tell, and so can --from with a file that was saved before this log.`,
        ]
      : []),
    ...section("No hit, but perhaps in use:", reasons),
  ];
}

function describeNarrower(rules: RuleUse[], full: boolean): string[] {
  const lines = rules
    .toSorted((a, b) => b.hits - a.hits)
    .flatMap(({ rule, narrower }) => {
      const fields = Object.entries(narrower ?? {}).map(
        ([name, items]) => `${name} ${someOf(items, MOST_ITEMS, full)}`,
      );
      return narrower ? `${rule}: ${fields.join("; ")}` : [];
    });
  return section("These would have been enough:", shorten(lines, { full, length: MOST_LINES }));
}

function describeDrops({ drops, dropsByRule, dropsExact }: Usage, full: boolean): string[] {
  const ruleOf = (rule: string): string => (rule ? quotedIfOdd(rule) : "a rule that the log does not name");
  const digits = figure(drops[0]?.packets ?? 0).length;
  const lines = drops.map(({ flow, inInterface, rule, packets }) => {
    const arrival = inInterface && ` on ${quotedIfOdd(inInterface)}`;
    return `${figure(packets).padStart(digits)}  ${flow}${arrival}, by ${ruleOf(rule)}`;
  });
  const totals = dropsByRule.map(({ rule, packets }) => `${figure(packets)} by ${ruleOf(rule)}`);
  return section(
    `Drops: ${someOf(totals, MOST_ITEMS, full)}. The most frequent${dropsExact ? "" : ", at least"}:`,
    shorten(lines, { full, length: MOST_LINES }),
  );
}

function describeDisagreement({ count, logged, traced, example, version, hint }: Disagreement): string {
  const verb = logged.verdict === "allow" ? "allowed" : "dropped";
  const said = `${verb}${logged.rule && ` by ${quotedIfOdd(logged.rule)}`}${logged.endsUpAt ? `, to ${logged.endsUpAt}` : ""}`;
  const ending = traced.endsUpAt ? ` It ends up at ${traced.endsUpAt}.` : "";
  return [
    `${figure(count)} ${said}, such as ${example.flow} at ${localTime(example.time)}.`,
    `Trace${version ? `, on ${version}` : ""}: ${traced.reason}${ending}`,
    ...(hint ? [hint] : []),
  ].join("\n    ");
}

function describeCounts({ agreed, unknown, disagreed }: AgreementReport): string {
  return `Agreement with trace: ${figure(agreed)} agreed, ${figure(unknown)} unknown, ${figure(disagreed)} disagreed.`;
}

function describeUnknown({ unknownBecause }: AgreementReport): string[] {
  return Object.entries(unknownBecause).map(
    ([why, count]) => `${figure(count)} unknown: ${WHY_UNKNOWN[why as UnknownReason]}`,
  );
}

function describeUngrouped({ disagreed, disagreements }: AgreementReport): string[] {
  const rest = disagreements.reduce((left, { count }) => left - count, disagreed);
  return rest > 0 ? [`${figure(rest)} more are of further kinds.`] : [];
}

/** It holds no name and no address. */
export function formatSharedAgreement({ agreement }: Usage): string[] {
  const kinds = [...Map.groupBy(agreement.disagreements, ({ shareable }) => shareable)].map(
    ([kind, alike]) => `${figure(alike.reduce((sum, { count }) => sum + count, 0))} ${kind}`,
  );
  const lines = [...kinds, ...describeUngrouped(agreement), ...describeUnknown(agreement)];
  return [describeCounts(agreement), ...lines.map((line) => `  ${line}`)];
}

export function formatUsage(usage: Usage, full: boolean): string[] {
  const { lines, hosts, period, rules, agreement } = usage;
  const senders = hosts.length > 0 ? ` of ${hosts.map(quotedIfOdd).join(" and ")}` : "";
  const span = `${localTime(period.from)} to ${localTime(period.to)} (${describeDays(period.days)} of log)`;
  const differing = [
    ...shorten(agreement.disagreements.map(describeDisagreement), { full, length: MOST_LINES }),
    ...describeUngrouped(agreement),
    ...describeUnknown(agreement),
    ...(agreement.disagreed > 0 ? ["--share prints this without names or addresses, for the maintainers."] : []),
  ];
  return [
    `Used ${figure(lines.used)} of ${figure(lines.read)} lines: those${senders} on connections and drops, from ${span}.`,
    ...describeHits(rules, full),
    ...describeIdle(usage, full),
    ...describeNarrower(rules, full),
    ...describeDrops(usage, full),
    describeCounts(agreement),
    ...differing.map((line) => `  ${line}`),
  ];
}
