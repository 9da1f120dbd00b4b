import type { Transaction } from "../../connection/transaction.ts";
import type { ErrorCode } from "../../safety/errors.ts";
import { toFault } from "../../safety/explain.ts";
import { cancelled, type Fault } from "../../safety/fault.ts";
import type { Check, Finding, Survey } from "./check.ts";
import { Examination } from "./examination.ts";
import { PROBES } from "./probes.ts";
import { runSurvey } from "./survey.ts";

/** In the order in which a login passes them, each with the failures that stop there. */
const LOGIN_STAGES: [name: string, codes: ErrorCode[]][] = [
  ["Reachability", ["name-lookup", "refused", "unreachable", "connect-timeout", "not-ssh"]],
  ["Algorithms", ["no-common-algorithm"]],
  ["Host key", ["host-key-mismatch"]],
  ["Login", ["login-refused"]],
  ["Prompt", ["shell-refused", "session-refused", "not-cos-core", "question", "reset-failed", "timeout"]],
];
/** Short, about paging, and without the marks of a log line. */
const LOOKS_LIKE_PAGER = /^(?=.*\b(?:more|page|press|continue)\b)[^=@]{1,60}$/i;
const SKIPPED: Finding = { status: "skipped", detail: "not checked" };

/** A check whose detail, if it failed, is still to be worded from its fault. */
export type Examined = Check & Pick<Finding, "fault">;

/** Checks a device with read-only commands, on a new login. Check failures are results, not exceptions. */
export async function runChecks(
  transaction: Transaction,
  redact: (text: string) => string,
  survey?: Survey,
): Promise<Examined[]> {
  const checks = await checkLogin(transaction);
  const settingsWarning = transaction.settings.warnings.join(" ");
  const examination = new Examination(transaction, redact);
  const usable = checks.every(({ status }) => status === "ok");
  for (const [name, probe] of PROBES) {
    const finding = usable
      ? await probe(examination).catch((error: unknown) =>
          failed(toFault(error), name === "Pager" ? examination : undefined),
        )
      : SKIPPED;
    if (transaction.signal.aborted) throw cancelled();
    checks.push(toCheck(name, finding));
  }
  if (usable && survey) {
    for (const [name, detail] of await runSurvey(examination, survey))
      checks.push(toCheck(name, { status: "noted", detail }));
  }
  if (settingsWarning) checks.push(toCheck("Settings", { status: "warning", detail: settingsWarning }));
  return checks;
}

function toCheck(name: string, { status = "ok", detail, shareable = detail, fault }: Finding): Examined {
  return { name, status, detail, shareable, fault };
}

/** With `examination`, the shape of the last line received is shared too, as it may be the missed pager. */
function failed(fault: Fault, examination?: Examination): Finding {
  // Algorithm names and counters identify nobody, and are what a fix needs.
  const { offeredAlgorithms = [], diagnostics } = fault.details;
  const { lastPrompt: _, controls, ...counters } = diagnostics ?? {};
  const counted = Object.entries({ ...counters, ...controls }).map(([name, value]) => `${name}: ${value}`);
  const last = (fault.code === "timeout" && examination?.hide(fault.output).split("\n").at(-1)) || "";
  const lastLine = LOOKS_LIKE_PAGER.test(last) && JSON.stringify(examination?.shape(last));
  const shareable = [fault.code, ...offeredAlgorithms, lastLine, counted.join(", ")].filter(Boolean).join(" ");
  return { status: "failed", detail: "", shareable, fault };
}

async function checkLogin(transaction: Transaction): Promise<Examined[]> {
  const { settings } = transaction;
  transaction.logOut();
  const fault = await transaction
    .connectOnRequest()
    .then(() => transaction.enter())
    .then(() => undefined, toFault);
  const { ssh } = transaction.lastLogin;
  if (fault) {
    const lostAt = ssh ? LOGIN_STAGES.length - 1 : 0;
    const byCode =
      fault.code === "link-lost" ? lostAt : LOGIN_STAGES.findIndex(([, codes]) => codes.includes(fault.code));
    const stage = fault.details.atBastion ? 0 : byCode;
    // A fault on this side, such as a missing password, proves nothing about any stage.
    if (stage < 0) throw fault;
    return LOGIN_STAGES.map(([name], index) =>
      toCheck(name, index === stage ? failed(fault) : index < stage ? { detail: "passed" } : SKIPPED),
    );
  }
  const findings: Finding[] = [
    {
      detail: `${settings.host} port ${settings.port} answers as ${ssh?.serverVersion}`,
      shareable: ssh?.serverVersion,
    },
    {
      detail: Object.values(ssh?.algorithms ?? {})
        .filter(Boolean)
        .join(", "),
    },
    { detail: `${ssh?.hostKey.type} ${ssh?.hostKey.fingerprint} is pinned`, shareable: ssh?.hostKey.type },
    { detail: `${settings.username}, by ${settings.auth.type}`, shareable: settings.auth.type },
    { detail: transaction.prompt?.text ?? "", shareable: "<name>:/>" },
  ];
  return LOGIN_STAGES.map(([name], index) => toCheck(name, findings[index] ?? SKIPPED));
}
