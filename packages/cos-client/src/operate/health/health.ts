import type { Transaction } from "../../connection/transaction.ts";
import type { ErrorCode } from "../../safety/errors.ts";
import { toFault } from "../../safety/explain.ts";
import { Fault } from "../../safety/fault.ts";
import { type CallOptions, type Firewall, TRANSACT } from "../firewall.ts";
import { checkActivation, checkBackup, checkCertificates, checkPending } from "./configured.ts";
import { type Facts, readFacts } from "./facts.ts";
import { HealthLogins } from "./logins.ts";
import { checkFirmware, checkHa } from "./pair.ts";
import { critical, type HealthStatus, type Measures, ok, type Result, unknown, warning, worstOf } from "./result.ts";
import { checkConnections, checkLicence, checkLoad, checkRestart, checkTime, checkTunnels } from "./running.ts";

const NAMES = [
  "login",
  "firmware",
  "restart",
  "load",
  "connections",
  "ha",
  "clock",
  "pending",
  "activation",
  "certificates",
  "backup",
  "drift",
  "licence",
  "tunnels",
] as const;

/** A fault on this side, such as a missing password, says nothing about the firewall. */
const ON_THIS_SIDE: ErrorCode[] = [
  "cancelled",
  "no-credential",
  "key-store",
  "unreadable-key",
  "agent-unavailable",
  "bad-config",
  "no-config",
  "save-failed",
];

export interface HealthCheck {
  name: (typeof NAMES)[number];
  status: HealthStatus;
  /** One line. */
  detail: string;
}

export interface Health {
  /** The worst of the checks. Those that are unknown do not count. */
  status: Exclude<HealthStatus, "unknown">;
  checks: HealthCheck[];
  measures: Measures;
}

/** By name, since redaction leaves keys alone, and a password may be a word such as "backup". */
type Results = Partial<Record<HealthCheck["name"], Result>>;

function checkLogin({ fault }: Facts): Result {
  if (!fault) return ok("login works");
  const result = fault.outcome === "not sent" ? critical : warning;
  return result(`stopped answering after the login (${fault.code})`);
}

async function runChecks(transaction: Transaction, logins: HealthLogins): Promise<Results> {
  // A connection that was kept would not show that logins still work.
  transaction.logOut();
  const refusal = await logins.enter(transaction).catch(toFault);
  if (refusal instanceof Fault) {
    if (ON_THIS_SIDE.includes(refusal.code)) throw refusal;
    return { login: critical(`no login (${refusal.code}): ${refusal.reason}`) };
  }
  const facts = await readFacts(transaction, logins);
  const [now, { haPeer }] = [transaction.clock.now(), transaction.settings];
  return {
    login: checkLogin(facts),
    firmware: checkFirmware(facts, haPeer),
    restart: checkRestart(facts),
    load: checkLoad(facts),
    connections: checkConnections(facts),
    ha: checkHa(facts, haPeer),
    clock: checkTime(facts),
    pending: checkPending(facts),
    activation: checkActivation(facts, transaction),
    certificates: checkCertificates(facts, now),
    ...(await checkBackup(facts, transaction)),
    licence: checkLicence(facts, now),
    tunnels: checkTunnels(facts),
  } satisfies Required<Results>;
}

/** The morning check, by reads on a new login. A firewall that is down is a result. Only a fault on this side throws. */
export async function checkHealth(
  firewall: Firewall,
  { logins = new HealthLogins(), ...options }: CallOptions & { logins?: HealthLogins } = {},
): Promise<Health> {
  const results = await firewall[TRANSACT](options, (transaction) => runChecks(transaction, logins));
  const checks = NAMES.map((name): HealthCheck => {
    const { status, detail } = results[name] ?? unknown("not checked without a login");
    return { name, status, detail: detail.replace(/\s+/g, " ") };
  });
  const worst = worstOf(checks.map(({ status }) => status));
  const measures: Measures = Object.assign({}, ...Object.values(results).map((result) => result.measures));
  return { status: worst === "unknown" ? "ok" : worst, checks, measures };
}
