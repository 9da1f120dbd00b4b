// What a log says about the rules, and whether the model says the same.

import { stat } from "node:fs/promises";
import { resolvePath } from "@pi-clavister/config";
import type { LoggedFlow } from "@pi-clavister/cos-log";
import {
  Agreement,
  type AgreementReport,
  type Comparison,
  type Configuration,
  type Drop,
  Drops,
  LogJudge,
  MOST_DAYS_IDLE,
  Policy,
  RuleCounts,
  type RuleUse,
} from "@pi-clavister/cos-model";
import { isStoredName, type Reader } from "../load.ts";
import type { LogSource } from "./files.ts";
import { type FlowConsumer, readTrafficLog } from "./read.ts";
import { readTimeline, savedAt, Timeline } from "./timeline.ts";

const HOUR = 3_600_000;
const WIDEST_ZONE_GAP = 14 * HOUR;
/** How long before its closing a connection is looked for. */
const LONGEST_CONNECTION = 7 * 24 * HOUR;
const MOST_NEIGHBOURS = 4;
const MOST_DROPS = 100;
const PORT_CLASSES = 65_538;

export const UNDATED_FILE =
  "The file does not say when it was saved, so its rules are taken to have been there throughout the log.";

export interface Usage {
  lines: { read: number; used: number };
  /** The hosts whose lines were used. None, if the lines name none. */
  hosts: string[];
  /** Those whose lines were left out, and which are none of the user's other firewalls. */
  otherHosts: string[];
  /** `days` leaves out gaps of over a week. */
  period: { from: string; to: string; days: number };
  /** In the order of the rules. */
  rules: RuleUse[];
  unused: string[];
  drops: Drop[];
  dropsByRule: { rule: string; packets: number }[];
  /** If not, a drop's count may be a little too low. */
  dropsExact: boolean;
  agreement: AgreementReport;
  /** Up to this time in the log, the history does not say which rules there were. Then none is called unused. */
  unknownBefore?: string;
  /** The configuration is XML that does not say when it was saved. It is taken to have held throughout the log. */
  isUndated?: true;
}

const formatTime = (time: number): string => new Date(time).toISOString();

class UsageCounter implements FlowConsumer {
  readonly counts: RuleCounts;
  readonly drops = new Drops();
  readonly agreement = new Agreement(formatTime);
  readonly #subject: LogJudge;
  readonly #timeline: Timeline;
  readonly #compared = new Set<number>();

  constructor(subject: LogJudge, timeline: Timeline) {
    this.counts = new RuleCounts(subject);
    this.#subject = subject;
    this.#timeline = timeline;
  }

  async addBatch(batch: LoggedFlow[]): Promise<void> {
    this.drops.addBatch(batch);
    this.#subject.noteLeases(batch);
    for (const [era, flows] of Map.groupBy(batch, ({ first }) => this.#timeline.eraAt(first))) {
      const judge = await this.#timeline.load(era);
      if (!judge) this.counts.noteUnknownUntil(this.#timeline.endOf(era));
      else if (judge !== this.#subject && !this.#compared.has(era))
        this.counts.compareWith(judge, this.#timeline.endOf(era));
      this.#compared.add(era);
      for (const [flow, comparison] of this.#count(flows, judge))
        await this.#lookCloser(flow, comparison, era, judge as LogJudge);
    }
  }

  /** Returns the flows on which `judge` disagrees. */
  #count(flows: LoggedFlow[], judge: LogJudge | undefined): [LoggedFlow, Comparison][] {
    const differing: [LoggedFlow, Comparison][] = [];
    for (const flow of flows) {
      const today = this.#subject.compare(flow);
      this.counts.add(flow, today);
      if (flow.count === 0) continue;
      const then = judge === this.#subject ? today : judge?.compare(flow);
      if (!then) this.agreement.addUnknown(flow, "no-version");
      else if (then.result === "agreed") this.agreement.addAgreed(flow);
      else if (then.result === "unknown") this.agreement.addUnknown(flow, then.why ?? "condition");
      else if (this.#subject.mayBeForLease(flow)) this.agreement.addUnknown(flow, "lease");
      else differing.push([flow, then]);
    }
    return differing;
  }

  /** Near a change, another version may have decided. */
  async #lookCloser(flow: LoggedFlow, comparison: Comparison, era: number, judge: LogJudge): Promise<void> {
    const timeline = this.#timeline;
    const margin = flow.isZoneKnown ? 0 : WIDEST_ZONE_GAP;
    const opened = flow.first - (flow.isClosingOnly ? LONGEST_CONNECTION : 0);
    const possible = timeline.between(opened - margin, flow.last + margin);
    const others = possible.eras.filter((each) => each !== era).sort((a, b) => Math.abs(a - era) - Math.abs(b - era));
    let isOpen = possible.mayHideOthers || others.length > MOST_NEIGHBOURS;
    for (const other of others.slice(0, MOST_NEIGHBOURS)) {
      const result = (await timeline.load(other))?.compare(flow).result ?? "unknown";
      if (result === "agreed") return this.agreement.addAgreed(flow);
      isOpen ||= result === "unknown";
    }
    if (isOpen) return this.agreement.addUnknown(flow, "unsure-version");
    const isOlder = flow.first < timeline.start && opened < savedAt(judge.policy.configuration);
    if (isOlder && comparison.lacksRule) return this.agreement.addUnknown(flow, "earlier-rule");
    const isNearChange = timeline.between(flow.first - WIDEST_ZONE_GAP, flow.last + WIDEST_ZONE_GAP).eras.length > 0;
    const hint = isOlder
      ? "The configuration was saved after that, and the history does not have the one before."
      : isNearChange && "The configuration changed within hours of that. Check that the log's times are in UTC.";
    const version = timeline.nameOf(era);
    this.agreement.addDisagreed(flow, comparison, judge, { ...(version && { version }), ...(hint && { hint }) });
  }
}

/** Since when a file's rules are known to have been there. A script or an export has no date but the file's own. */
async function knownSinceIn(configuration: Configuration, path: string): Promise<number | undefined> {
  const saved = savedAt(configuration);
  if (!Number.isNaN(saved)) return saved;
  // A firewall dates its XML, so this was written by hand, for the log at hand.
  if (configuration.source !== "script") return undefined;
  return (await stat(resolvePath(".", path)).catch(() => undefined))?.mtimeMs ?? Date.now();
}

/** Since when the oldest configuration in the history is sure to have held. */
async function knownSince(timeline: Timeline): Promise<number> {
  const oldest = await timeline.load(0);
  const saved = oldest && savedAt(oldest.policy.configuration);
  return Math.min(saved || Date.now(), timeline.start);
}

/** `from` names the backup or file that the configuration is from, if it is not the firewall's own. */
export async function countUsage(
  reader: Reader,
  configuration: Configuration,
  source: LogSource,
  from: string | undefined,
): Promise<Usage> {
  const subject = new LogJudge(new Policy(configuration));
  const isFile = from !== undefined && !isStoredName(from);
  const timeline =
    reader.settings && !isFile
      ? await readTimeline(reader.settings, subject, from === undefined)
      : new Timeline(subject);
  const log = await readTrafficLog(reader, subject.policy, source, {
    classOf: (time, port) => timeline.classOf(time) * PORT_CLASSES + subject.classOfPort(port),
    gradeOf: (flow) => subject.severityOf(flow),
    createConsumer: () => new UsageCounter(subject, timeline),
  });
  const { consumer, period } = log;
  if (!log.isExact)
    reader.warnings.push("Millions of connections were open at once in the log, so a few may be counted twice.");
  consumer.counts.noteUnread(log.unread);
  const isCovered = period.from >= timeline.start;
  const known = isFile
    ? await knownSinceIn(configuration, from)
    : isCovered
      ? timeline.start
      : await knownSince(timeline);
  if (known !== undefined && known > period.from) consumer.counts.noteUnknownUntil(known);
  const { unknownUntil } = consumer.counts;
  const rules = consumer.counts.report(log.periodSince, formatTime);
  const allowed = log.periodSince(undefined, Number.MAX_VALUE);
  if (allowed && period.days - allowed.days > MOST_DAYS_IDLE)
    reader.warnings.push(
      `Allowed connections were logged for only ${allowed.days} of the log's ${period.days} days, so an allowing rule is unused for no longer than that.`,
    );
  return {
    lines: log.lines,
    hosts: log.hosts,
    otherHosts: log.strangers,
    period: { from: formatTime(period.from), to: formatTime(period.to), days: period.days },
    rules,
    unused: [...new Set(rules.flatMap(({ rule, last, notJudged }) => (last === null && !notJudged ? rule : [])))],
    drops: consumer.drops.mostFrequent(MOST_DROPS, formatTime),
    dropsByRule: consumer.drops.byRule().slice(0, MOST_DROPS),
    dropsExact: consumer.drops.isExact,
    agreement: consumer.agreement.report(),
    ...(Number.isFinite(unknownUntil) && { unknownBefore: formatTime(unknownUntil) }),
    ...(known === undefined && { isUndated: true }),
  };
}
