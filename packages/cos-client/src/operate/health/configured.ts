// The checks of the configuration, and of what this computer has on record about it.
import { formatPath } from "@pi-clavister/cos-model";
import { findUnlistedActivation } from "../../change/readiness.ts";
import type { Transaction } from "../../connection/transaction.ts";
import { loadLastBackup, type StoredBackup } from "../../history/backups.ts";
import { timeOfBackup } from "../../history/numbering.ts";
import { hasXml } from "../../history/snapshot.ts";
import { toConfiguration } from "../../reading/load.ts";
import { changesByOthers } from "../../reading/outside.ts";
import { toFault } from "../../safety/explain.ts";
import { Fault } from "../../safety/fault.ts";
import { counted } from "../../shorten.ts";
import type { Facts } from "./facts.ts";
import {
  combine,
  countedAre,
  describeSpan,
  judgeEnd,
  LIMITS,
  listNames,
  ok,
  type Result,
  statusAt,
  unknown,
  warning,
} from "./result.ts";

export function checkPending({ pending }: Facts): Result {
  if (!pending) return unknown("pending edits could not be listed");
  const result =
    pending.length > 0 ? warning(`${countedAre(pending.length, "edit")} pending`) : ok("no edit is pending");
  return { ...result, measures: { pendingEdits: pending.length } };
}

/** It only looks at the record, so whoever activated is still told of a rollback. */
export function checkActivation(
  { configuration, version }: Facts,
  { activations, settings, clock }: Transaction,
): Result {
  const own = activations.find(settings);
  const secondsLeft = own ? Math.ceil((own.rollbackAt - clock.now()) / 1000) : 0;
  if (secondsLeft > 0) return warning(`an activation is rolled back in ${describeSpan(secondsLeft)} without a commit`);
  if (configuration && findUnlistedActivation(configuration, version).length > 0)
    return warning("an activation waits for its commit");
  if (own) return warning(`an activation ran out ${describeSpan(secondsLeft)} ago with no commit from this computer`);
  return version && configuration?.stamps.LocalCfgVersion
    ? ok("no activation is open")
    : unknown("activations made elsewhere could not be read");
}

export function checkCertificates({ upkeep }: Facts, now: number): Result {
  if (!upkeep) return unknown("certificates could not be read");
  if (upkeep.certificates.length === 0) return ok("there is no certificate");
  const unread = upkeep.certificates.flatMap(({ state, name }) => (state === "read" ? [] : name));
  const dated = upkeep.certificates
    .flatMap((each) =>
      each.state === "read" ? { name: each.name, left: Math.round((each.ends.getTime() - now) / 1000) } : [],
    )
    .sort((a, b) => a.left - b.left);
  const results = dated
    .map(({ name, left }) => judgeEnd(`certificate ${name}`, left))
    .filter(({ status }, at) => status !== "ok" || at === 0);
  if (unread.length > 0) results.push(unknown(`end date of certificate ${listNames(unread)} could not be read`));
  return { ...combine(results), measures: { certificateSecondsLeft: dated[0]?.left } };
}

function checkAge({ name }: StoredBackup, now: number): Result {
  const backupAgeSeconds = Math.round((now - Date.parse(timeOfBackup(name))) / 1000);
  if (!(backupAgeSeconds >= 0)) return unknown(`last backup is dated ${name}, so its age is not known`);
  return {
    status: statusAt(backupAgeSeconds, LIMITS.backupAge),
    detail: `last backup is ${describeSpan(backupAgeSeconds)} old`,
    measures: { backupAgeSeconds },
  };
}

/** As `diff --outside`. */
async function checkDrift(backup: StoredBackup, facts: Facts, { settings }: Transaction): Promise<Result> {
  const { configuration, isCommitted } = facts;
  if (!configuration || !hasXml(backup.snapshot)) return unknown("changes made elsewhere could not be read");
  const reader = { settings, warnings: [] };
  const before = toConfiguration(backup.name, backup.snapshot, reader);
  const changes = await changesByOthers(reader, [before, configuration], backup);
  const paths = [...new Set(changes.map(({ path }) => formatPath(path)))];
  if (paths.length === 0) return { ...ok("nothing was changed elsewhere"), measures: { changesElsewhere: 0 } };
  const objects = counted(paths.length, "object");
  if (!isCommitted || reader.warnings.length > 0)
    return unknown(`${objects} changed since the last backup, perhaps by pending edits or from this computer`);
  const detail = `${objects} changed elsewhere since the last backup (${listNames(paths)})`;
  return { ...warning(detail), measures: { changesElsewhere: paths.length } };
}

/** A firewall may be backed up by other means, so having no backup here raises no alarm. */
export async function checkBackup(facts: Facts, transaction: Transaction): Promise<Record<"backup" | "drift", Result>> {
  const backup = await loadLastBackup(transaction.settings).catch(toFault);
  if (backup instanceof Fault) {
    const why =
      backup.code === "no-backup"
        ? "backup was never run on this computer"
        : `backups could not be read (${backup.code})`;
    return { backup: unknown(why), drift: unknown("changes made elsewhere need a backup to compare with") };
  }
  const drift = await checkDrift(backup, facts, transaction).catch((error: unknown) =>
    unknown(`changes made elsewhere could not be read (${toFault(error).code})`),
  );
  return { backup: checkAge(backup, transaction.clock.now()), drift };
}
