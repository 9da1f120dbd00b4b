export { findTunnelMismatches } from "./across/mismatches.ts";
export { type HaPeers, type Outline, outlineOf } from "./across/outline.ts";
export { packetAcross } from "./across/packet.ts";
export { type Hop, type Path, type PathOptions, tracePath } from "./across/path.ts";
export * from "./audit/kinds.ts";
export { CERTIFICATE_NOTICE_MS, type Certificate } from "./certificates.ts";
export * from "./expectations.ts";
export { formatFlow, parseFlow } from "./flow.ts";
export type * from "./inventory/types.ts";
export { managementRisks } from "./management.ts";
export { MOST_DAYS_IDLE } from "./model/logging.ts";
export { actionCalled } from "./model/rule-sets.ts";
export { Policy } from "./policy.ts";
export type { Reachable, Reached } from "./reach/list.ts";
export type { Matrix, MatrixCell } from "./reach/matrix.ts";
export type { NarrowedName } from "./reach/meanings.ts";
export { trafficNamesIn } from "./reach/names.ts";
export { parseFlowSet, parsePlaces, parseServiceList, parseTraffic } from "./reach/notation.ts";
export {
  type Breach,
  checkStandingRules,
  describeBreach,
  type StandingCheck,
} from "./reach/standing.ts";
export { ChangeJudge } from "./replay/change-judge.ts";
export { Replayer } from "./replay/replay.ts";
export * from "./replay/types.ts";
export { compareTraffic, NO_TRAFFIC } from "./traffic/compare.ts";
export * from "./types.ts";
export { type ConfiguredTunnel, type Upkeep, upkeepOf, type Zone, zoneOf } from "./upkeep.ts";
export { Agreement } from "./usage/agreement.ts";
export { Drops } from "./usage/drops.ts";
export { type Comparison, LogJudge } from "./usage/log-judge.ts";
export { RuleCounts } from "./usage/rule-counts.ts";
export type * from "./usage/types.ts";
export { isAddressOrPort } from "./uses.ts";
