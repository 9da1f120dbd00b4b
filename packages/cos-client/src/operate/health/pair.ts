// The checks that hold a node against its HA peer.
import { formatPath } from "@pi-clavister/cos-model";
import { differencesBetweenNodes } from "../../change/readiness.ts";
import { type Facts, type NodeFacts, nodeOf } from "./facts.ts";
import { combine, critical, listNames, ok, type Result, unknown, warning } from "./result.ts";

export function checkFirmware(facts: Facts, haPeer: string | undefined): Result {
  const { firmware, peer, upkeep, ha } = facts;
  if (!firmware) return unknown("firmware could not be read");
  if (!haPeer && !upkeep?.cluster && typeof ha !== "object") return ok(`firmware is ${firmware}`);
  if (!haPeer) return unknown("peer's firmware is not compared until haPeer is set");
  if (!peer?.firmware) return unknown("peer's firmware could not be read");
  return peer.firmware === firmware
    ? ok(`firmware is ${firmware} on both nodes`)
    : warning(`firmware is ${firmware}, and the peer's ${peer.firmware}`);
}

function compareRoles(own: NodeFacts, peer: NodeFacts): Result[] {
  if (peer.ha === "standalone") return [critical("the haPeer of the settings is in no cluster")];
  const [mine, theirs] = [nodeOf(own), nodeOf(peer)];
  if (mine.isActive === undefined || theirs.isActive === undefined)
    return [unknown("peer's HA state could not be read")];
  return [
    ...(mine.isActive === theirs.isActive
      ? [critical(`both HA nodes are ${mine.isActive ? "active" : "inactive"}`)]
      : []),
    ...(mine.role && mine.role === theirs.role ? [critical(`both HA nodes are ${mine.role}`)] : []),
  ];
}

function compareSaved(own: NodeFacts, peer: NodeFacts): Result[] {
  const paths =
    own.configuration && peer.configuration && differencesBetweenNodes(own.configuration, peer.configuration);
  if (paths?.length === 0) return [];
  if (!paths || !own.isCommitted || !peer.isCommitted)
    return [unknown("HA nodes' configurations could not be compared")];
  return [warning(`HA nodes differ in ${listNames(paths.map(formatPath))}`)];
}

function checkMember(facts: Facts): Result {
  const { peer, peerFault, upkeep } = facts;
  const { role = "node", isActive, isPeerAlive } = nodeOf(facts);
  if (isPeerAlive === false) return critical("HA peer is dead");
  return combine([
    isPeerAlive && isActive !== undefined
      ? ok(`HA ${role} is ${isActive ? "active" : "inactive"}, and its peer is alive`)
      : unknown("HA state could not be read"),
    ...(upkeep ? [] : [unknown("HA settings could not be read")]),
    ...(upkeep?.cluster?.synchronises === false ? [warning("HA synchronisation is off")] : []),
    ...(peer ? [...compareRoles(facts, peer), ...compareSaved(facts, peer)] : []),
    ...(peerFault ? [unknown(`HA peer could not be read (${peerFault.code})`)] : []),
  ]);
}

export function checkHa(facts: Facts, haPeer: string | undefined): Result {
  const { ha, upkeep } = facts;
  const isMember = typeof ha === "object";
  if (upkeep?.cluster && ha === "standalone") return critical("HA is configured, but is not running");
  if (upkeep && !upkeep.cluster && isMember) return warning("HA is running, but is off in the configuration");
  if (isMember || upkeep?.cluster) return checkMember(facts);
  if (!upkeep && !ha) return unknown("HA state could not be read");
  return haPeer ? warning("HA is off, but the settings name an haPeer") : ok("HA is not used");
}
