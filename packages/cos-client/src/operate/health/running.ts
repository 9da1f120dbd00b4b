// The checks of the running firewall.
import type { ConfiguredTunnel } from "@pi-clavister/cos-model";
import { clockError } from "../../reading/clock.ts";
import type { Associations } from "../../reading/vitals.ts";
import { counted } from "../../shorten.ts";
import { type Facts, nodeOf } from "./facts.ts";
import {
  combine,
  countedAre,
  critical,
  DAY,
  describeSpan,
  judgeEnd,
  LIMITS,
  listNames,
  ok,
  type Result,
  statusAt,
  unknown,
} from "./result.ts";

export function checkRestart({ stats }: Facts): Result {
  const uptimeSeconds = stats?.uptimeSeconds;
  if (uptimeSeconds === undefined) return unknown("uptime could not be read");
  const status = uptimeSeconds < LIMITS.uptime.warning ? "warning" : "ok";
  return { status, detail: `restarted ${describeSpan(uptimeSeconds)} ago`, measures: { uptimeSeconds } };
}

export function checkLoad({ stats }: Facts): Result {
  const cpuPercent = stats?.cpuPercent;
  if (cpuPercent === undefined) return unknown("CPU load could not be read");
  const status = statusAt(cpuPercent, LIMITS.percentUsed);
  return { status, detail: `CPU load is ${cpuPercent}%`, measures: { cpuPercent } };
}

export function checkConnections({ stats }: Facts): Result {
  if (!stats?.connections) return unknown("connections could not be counted");
  const { open, limit } = stats.connections;
  return {
    status: statusAt((100 * open) / limit, LIMITS.percentUsed),
    detail: `${open} of ${limit} connections are in use`,
    measures: { connections: open, connectionLimit: limit },
  };
}

export function checkTime({ clock, upkeep }: Facts): Result {
  if (!clock) return unknown("clock could not be read");
  const error = clockError(clock, upkeep?.zone);
  if (!error) return unknown(`clock says ${clock.text}, in an unknown time zone`);
  if (error.mayBeSummer) return unknown(`clock says ${clock.text}, which is right only if it keeps summer time`);
  const clockOffsetSeconds = Math.round(error.aheadMs / 1000) || 0;
  const status = statusAt(Math.abs(clockOffsetSeconds), LIMITS.clockOffset);
  const off = `${describeSpan(clockOffsetSeconds)} ${clockOffsetSeconds < 0 ? "slow" : "fast"}`;
  return { status, detail: `clock is ${status === "ok" ? "right" : off}`, measures: { clockOffsetSeconds } };
}

export function checkLicence({ licence }: Facts, now: number): Result {
  const { ends, restriction, runsNormally, isUnclear } = licence ?? {};
  const licenceSecondsLeft = ends ? Math.round((Date.parse(ends) - now) / 1000) + DAY : undefined;
  const results = [
    ...(restriction ? [critical(`licence is in ${restriction} mode`)] : []),
    ...(licenceSecondsLeft === undefined ? [] : [judgeEnd("licence", licenceSecondsLeft)]),
    ...(isUnclear ? [unknown("licence could not be read in full")] : []),
  ];
  if (results.length > 0) return { ...combine(results), measures: { licenceSecondsLeft } };
  return runsNormally ? ok("licence is in force") : unknown("licence could not be read");
}

type TunnelState = "up" | "unread" | ConfiguredTunnel["isUp"];

function tunnelStates(tunnels: ConfiguredTunnel[], { names, isWhole }: Associations): Map<TunnelState, string[]> {
  const [listed, configured] = [new Set(names), new Set(tunnels.map(({ name }) => name))];
  const cutNames = [...listed].filter((name) => !configured.has(name)).map((name) => name.replace(/[.…~]+$/, ""));
  const stateOf = ({ name, isUp }: ConfiguredTunnel): TunnelState => {
    if (listed.has(name)) return "up";
    return isUp === "roaming" || (isWhole && !cutNames.some((start) => name.startsWith(start))) ? isUp : "unread";
  };
  const groups = [...Map.groupBy(tunnels, stateOf)];
  return new Map(groups.map(([state, members]) => [state, members.map(({ name }) => name)]));
}

export function checkTunnels(facts: Facts): Result {
  const { upkeep, associations } = facts;
  const { isActive } = nodeOf(facts);
  if (upkeep?.tunnels.length === 0) return ok("no IPsec tunnel leads to another site");
  if (isActive === false) return ok("tunnels are left to the active node");
  if (!upkeep || !associations) return unknown("tunnels could not be read");
  const results = [...tunnelStates(upkeep.tunnels, associations)].map(([state, names]): Result => {
    const these = names.length === 1 ? `tunnel ${names} is` : `tunnels ${listNames(names)} are`;
    if (state === "up") return ok(`${countedAre(names.length, "tunnel")} up`);
    if (state === "roaming") return ok(`${counted(names.length, "tunnel")} for roaming clients may be idle`);
    // An inactive node that we could not tell from an active one has no tunnels either.
    if (state === "unread" || (upkeep.cluster && !isActive)) return unknown(`${these} in an unknown state`);
    return state === "always" ? critical(`${these} down`) : unknown(`${these} idle or down`);
  });
  return combine(results);
}
