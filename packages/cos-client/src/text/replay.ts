import type { BlindSpot, FlowGroup } from "@pi-clavister/cos-model";
import type { Replay } from "../reading/traffic/replay.ts";
import { counted, shorten } from "../shorten.ts";
import { describeDays, localTime } from "./local-time.ts";

const MOST_EXAMPLES = 3;
const MOST_NAMES = 5;

const figure = (count: number): string => count.toLocaleString("en-US");
const times = (count: number): string => (count === 1 ? "once" : `${figure(count)} times`);

/** Such as `yesterday 16:02`. */
function recently(time: string): string {
  const local = localTime(time);
  const dayOf = (daysAgo: number): string => {
    const date = new Date();
    date.setDate(date.getDate() - daysAgo);
    return localTime(date.toISOString()).slice(0, 10);
  };
  return local.replace(dayOf(0), "today").replace(dayOf(1), "yesterday");
}

function describeGroup(verb: string, happened: string, group: FlowGroup, mostExamples: number): string[] {
  const { flows, connections, last, examples, exact } = group;
  if (last === null) return [];
  const what = `${exact ? "" : "at least "}${figure(flows)} ${flows === 1 ? "flow that was" : "flows that were"}`;
  const shown = examples.slice(0, mostExamples);
  const more =
    shown.length > 0 && flows > shown.length
      ? [`  … and ${exact ? "" : "at least "}${figure(flows - shown.length)} more`]
      : [];
  return [
    `${verb} ${what} ${happened} ${times(connections)}, last ${recently(last)}`,
    ...shown.map((each) => `  ${each.flow}: ${times(each.connections)}, last ${recently(each.last)}`),
    ...more,
  ];
}

function describeBlindSpot(spot: BlindSpot, full: boolean): string {
  switch (spot.kind) {
    case "unlogged":
      return `it closes traffic that need not be in the log, that of ${shorten(spot.rules, { full, length: MOST_NAMES }).join(", ")}`;
    case "disagrees":
      return "most of the log disagrees with this configuration, so it may be another firewall's, or out of date";
    case "none-allowed":
      return "the log has no connection that a rule allowed";
    case "part-logged":
      return `connections like those that it closes were logged for only ${counted(spot.days, "day")}`;
    case "not-placed":
      return `${counted(spot.count, "logged connection")} cannot be replayed, for want of the packet or its interface`;
  }
}

/** Whether it gives a reader no cause to stop. A flow that loses its NAT, or goes elsewhere, may be as good as closed. */
function isReplayClear(replay: Replay): boolean {
  return replay.flows === 0 && replay.mayClose.flows + replay.redirects.flows === 0 && replay.blindSpots.length === 0;
}

/** Empty if there is no log, or if no traffic changes. */
export function describeReplay(replay: Replay | undefined, full: boolean): string[] {
  if (replay?.flows === null) return [`Not replayed, so what it does to real traffic is not known. ${replay.unread}`];
  if (!replay?.period) return [];
  const { period, mayClose, redirects, opens, mayOpen, blindSpots } = replay;
  const most = full ? Number.POSITIVE_INFINITY : MOST_EXAMPLES;
  const lines = [
    ...(isReplayClear(replay) ? ["closes no logged flow"] : describeGroup("closes", "used", replay, most)),
    ...describeGroup("may close", "used", mayClose, most),
    ...blindSpots.map((spot) => `unknown: ${describeBlindSpot(spot, full)}`),
    ...describeGroup("reroutes or changes the addresses of", "used", redirects, most),
    ...describeGroup("lets through", "dropped", opens, full ? most : 0),
    ...describeGroup("may let through", "dropped", mayOpen, full ? most : 0),
  ];
  const span = `${describeDays(period.days)} of log, ${recently(period.from)} to ${recently(period.to)}`;
  return [`Replay of ${span}:`, ...lines.map((line) => `  ${line}`)];
}

/** For firewalls that share a plan, and each have a log of their own. Only those that are clear may be left out. */
export function describeReplays(members: { name: string; replay: Replay | undefined }[], full: boolean): string[] {
  const texts = members.map(({ name, replay }) => ({
    name,
    text: describeReplay(replay, full).join("\n"),
    isClear: !replay || isReplayClear(replay),
  }));
  const groups = [...Map.groupBy(texts, ({ text }) => text)];
  if (groups.length === 1) return groups.flatMap(([text]) => text || []);
  const linesOf = (isClear: boolean): string[] =>
    groups.flatMap(([text, alike]) =>
      text && alike[0]?.isClear === isClear ? `${alike.map(({ name }) => name).join(", ")}: ${text}` : [],
    );
  const without = members.flatMap(({ name, replay }) => (replay ? [] : name));
  return [
    ...linesOf(false),
    ...(without.length > 0 ? [`No log to replay: ${without.join(", ")}`] : []),
    ...shorten(linesOf(true), { full, length: MOST_NAMES }),
  ];
}
