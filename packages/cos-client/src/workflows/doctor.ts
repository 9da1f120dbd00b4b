import { cancelled, type ErrorCode, toFirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import { anonymiser, type Check, type Finding, PROBES } from "./probes.ts";

/** In the order in which a login passes them, each with the failures that stop there. */
const LOGIN_STAGES: [name: string, codes: ErrorCode[]][] = [
  ["Reachability", ["name-lookup", "refused", "unreachable", "connect-timeout", "not-ssh"]],
  ["Algorithms", ["no-common-algorithm"]],
  ["Host key", ["host-key-mismatch"]],
  ["Login", ["login-refused"]],
  ["Prompt", ["shell-refused", "session-refused", "not-cos-core", "question", "reset-failed", "timeout"]],
];

/** Checks a device with read-only commands, on a new login. Check failures are results, not exceptions. */
export function examine(firewall: Firewall, signal?: AbortSignal): Promise<Check[]> {
  return firewall.operate(async (operation) => {
    const checks = await checkLogin(operation);
    const hide = anonymiser(operation);
    const usable = checks.every(({ status }) => status === "ok");
    for (const [name, probe] of PROBES) {
      const finding = usable
        ? await probe(operation, hide).catch((error: unknown) => failed(error, name === "Pager" ? hide : undefined))
        : SKIPPED;
      if (operation.signal.aborted) throw cancelled();
      checks.push(toCheck(name, finding));
    }
    return checks;
  }, signal);
}

const SKIPPED: Finding = { status: "skipped", detail: "not checked" };

function toCheck(name: string, { status = "ok", detail, shareable = detail }: Finding): Check {
  return { name, status, detail, shareable };
}

/** With `hide`, the last line received is shared too: in help, which holds nothing private, it is the missed pager. */
function failed(thrown: unknown, hide?: (text: string) => string): Finding {
  const { code, message, reason, report } = toFirewallError(thrown);
  // Algorithm names and counters identify nobody, and are what a fix needs.
  const counters = report.notes
    .filter((note) => note.startsWith("Diagnostics"))
    .map((note) => note.replace(/lastPrompt: .*?, csi/, "csi"));
  const offered =
    code === "no-common-algorithm"
      ? (reason.match(/\b[a-z\d]+(?:-[a-z\d]+)*-(?:sha\d+|md5|cbc|dss|rsa)\b/g) ?? [])
      : [];
  const lastLine =
    hide && code === "timeout" ? [JSON.stringify(hide(report.output.split("\n").at(-1) ?? "").slice(0, 80))] : [];
  return { status: "failed", detail: message, shareable: [code, ...offered, ...lastLine, ...counters].join(" ") };
}

async function checkLogin(operation: Operation): Promise<Check[]> {
  const { link, settings } = operation;
  link.shell?.close();
  link.refusal.forget();
  const error = await operation.enter().then(() => undefined, toFirewallError);
  if (error) {
    const lostAt = link.ssh ? LOGIN_STAGES.length - 1 : 0;
    const stage =
      error.code === "link-lost" ? lostAt : LOGIN_STAGES.findIndex(([, codes]) => codes.includes(error.code));
    // A fault on this side, such as a missing password, proves nothing about any stage.
    if (stage < 0) throw error;
    return LOGIN_STAGES.map(([name], index) =>
      toCheck(name, index === stage ? failed(error) : index < stage ? { detail: "passed" } : SKIPPED),
    );
  }
  const { ssh } = link;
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
    { detail: link.secrets.redact(link.shell?.session.prompt?.text ?? ""), shareable: "<name>:/>" },
  ];
  return LOGIN_STAGES.map(([name], index) => toCheck(name, findings[index] ?? SKIPPED));
}

const MARKS: Record<Check["status"], string> = { ok: "[ ok ]", warning: "[warn]", failed: "[FAIL]", skipped: "[ -- ]" };

export function formatChecks(checks: Check[], productVersion: string): string {
  return [
    ...checks.map(({ name, status, detail }) => `${MARKS[status]} ${name}: ${detail}`),
    "",
    "Report, safe to paste into a bug report (no host, user, device name, fingerprint or configuration):",
    `Client: pi-clavister ${productVersion}, Node ${process.versions.node} on ${process.platform}`,
    ...checks.map(({ name, status, shareable }) => `${name}: ${status}, ${shareable}`),
  ].join("\n");
}
