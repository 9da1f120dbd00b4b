// From a log to the configuration without its idle rules.

import { actionCalled, type Configuration, NOTHING_REPLAYED, type RuleUse } from "@pi-clavister/cos-model";
import type { Reader } from "../reading/load.ts";
import type { LogSource } from "../reading/traffic/files.ts";
import { listHosts } from "../reading/traffic/host-names.ts";
import { countUsage, UNDATED_FILE, type Usage } from "../reading/traffic/usage.ts";
import { Fault } from "../safety/fault.ts";
import { counted } from "../shorten.ts";
import { wantIntent } from "./from-intent.ts";
import type { Wanted } from "./wanted.ts";

const LEAST_DAYS = 30;
const STALE_DAYS = 7;
const DAY = 86_400_000;
/** Of the reasons for which `usage` cannot judge a line, those that also hide which rule it would match. */
const UNPLACED = ["interface", "packet"] as const;

/** The log must be named, so the setting alone disables nothing, and a model cannot. */
export interface IdleSource {
  kind: "idle";
  log: LogSource & { files: string[] };
  listsAll?: boolean | undefined;
}

function describePeriod({ from, to, days }: Usage["period"]): string {
  return `${counted(days, "day")} of log, from ${from.slice(0, 10)} to ${to.slice(0, 10)}`;
}

const allows = ({ action }: RuleUse): boolean => actionCalled(action) === "allow";

/** Why the log cannot show that any rule is idle. */
function objectionTo({ period, rules, otherHosts, agreement }: Usage): string | undefined {
  const { disagreed, unknownBecause } = agreement;
  if (otherHosts.length > 0)
    return `The log also has lines of ${listHosts(otherHosts)}, which may be this firewall under another name. Give all its names with --host or the setting trafficLogHost.`;
  if (disagreed > 0)
    return `The log disagrees with this configuration on ${counted(disagreed, "decision")}, so it may be another firewall's. usage shows which.`;
  if (period.days < LEAST_DAYS)
    return `There ${period.days === 1 ? "is" : "are"} only ${describePeriod(period)}. It takes ${LEAST_DAYS} days to call a rule unused.`;
  const allowed = rules.filter(allows).reduce((sum, { hits }) => sum + hits, 0);
  const unplaced = UNPLACED.reduce((sum, why) => sum + (unknownBecause[why] ?? 0), 0);
  if (allowed === 0)
    return "The log has no connection that one of these rules allowed, so it cannot show which are in use.";
  return 2 * unplaced > allowed
    ? "Too many lines lack the packet, or name an interface that this configuration lacks. The log may be another firewall's."
    : undefined;
}

/** What a person must weigh before the yes. */
function doubtsAbout({ period, isUndated }: Usage, idle: RuleUse[]): string[] {
  const age = Math.floor((Date.now() - Date.parse(period.to)) / DAY);
  const doubts: string[] = [];
  if (isUndated) doubts.push(UNDATED_FILE);
  const empty = idle.reduce((most, { emptyDays = 0 }) => Math.max(most, emptyDays), 0);
  if (empty > 0)
    doubts.push(
      `The log has no connection on ${counted(empty, "day")} of that time. If a file is missing, a rule may have been used then.`,
    );
  if (age > STALE_DAYS) doubts.push(`The log ends ${age} days ago, and a rule may have been used since.`);
  return doubts;
}

export async function wantIdleDisabled(
  reader: Reader,
  current: Configuration,
  { log, listsAll }: IdleSource,
  from?: string,
): Promise<Wanted> {
  const usage = await countUsage(reader, current, log, from);
  const objection = objectionTo(usage);
  if (objection) throw new Fault("not sent", "plan-refused", `No rule was judged. ${objection}`);

  const { period } = usage;
  const unhit = usage.rules.filter((use) => allows(use) && use.last === null && use.notJudged !== "disabled");
  const idle = unhit.filter(({ quietDays = 0 }) => quietDays >= LEAST_DAYS);
  const rules = idle.map(({ path }) => path);
  const wanted = await wantIntent(reader, current, { kind: "intent", intent: { kind: "idle", rules, listsAll } });
  const unjudged = unhit.length - rules.length;
  const rest =
    unjudged > 0
      ? [
          `Kept, since the log cannot show ${LEAST_DAYS} days without use: ${counted(unjudged, "rule")}. usage says why.`,
        ]
      : [];
  if (wanted.configuration === current)
    return {
      ...wanted,
      notes: [`No rule can be disabled, going by ${describePeriod(period)}.`, ...wanted.notes, ...rest],
      replay: { ...NOTHING_REPLAYED, period: null },
    };
  const whose = usage.hosts.length > 0 ? `, of ${listHosts(usage.hosts)}` : "";
  const notes = [
    `These allowing rules had no hit for at least ${LEAST_DAYS} days, going by ${describePeriod(period)}${whose}.`,
    ...wanted.notes,
    ...rest,
    "Nothing opens or is sent elsewhere, and no logged packet matches a rule that is disabled.",
    "A connection that stayed open all that time, or a rarer use, leaves no hit.",
    ...doubtsAbout(usage, idle),
  ];
  return { ...wanted, notes, replay: { ...NOTHING_REPLAYED, period } };
}
