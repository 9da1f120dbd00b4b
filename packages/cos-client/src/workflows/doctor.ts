import { type ErrorCode, FirewallError, toFirewallError } from "../errors.ts";
import type { Firewall } from "../firewall.ts";
import type { Operation } from "../operation.ts";
import type { CommandResult } from "../report.ts";

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed" | "skipped";
  /** For the administrator. It may name the host, the user and the device. */
  detail: string;
  /** The same finding without anything that identifies the firewall. */
  shareable: string;
}

type Finding = Pick<Check, "detail"> & Partial<Check>;

/** In the order in which a login passes them, each with the failures that stop there. */
const LOGIN_STAGES: [name: string, codes: ErrorCode[]][] = [
  ["Reachability", ["name-lookup", "refused", "unreachable", "connect-timeout", "not-ssh"]],
  ["Algorithms", ["no-common-algorithm"]],
  ["Host key", ["host-key-mismatch"]],
  ["Login", ["login-refused"]],
  ["Prompt", ["shell-refused", "session-refused", "not-cos-core", "question", "reset-failed", "timeout"]],
];

const FIRMWARE = /\b(?:cOS Core|CorePlus|NetDefendOS|Firewall) \d[\w.-]{0,30}/;
const ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/gi;

/** Checks a device with read-only commands, on a new login. Check failures are results, not exceptions. */
export function examine(firewall: Firewall, signal?: AbortSignal): Promise<Check[]> {
  return firewall.operate(async (operation) => {
    const checks = await checkLogin(operation);
    let usable = checks.every(({ status }) => status === "ok");
    for (const [name, probe] of PROBES) {
      const finding = usable ? await probe(operation).catch(failed) : SKIPPED;
      if (operation.signal.aborted) usable = false;
      checks.push(toCheck(name, finding));
    }
    return checks;
  }, signal);
}

const SKIPPED: Finding = { status: "skipped", detail: "not checked" };

function toCheck(name: string, { status = "ok", detail, shareable = detail }: Finding): Check {
  return { name, status, detail, shareable };
}

function failed(thrown: unknown): Finding {
  const { code, message, reason, report } = toFirewallError(thrown);
  // Algorithm names and counters identify nobody, and are what a fix needs.
  const counters = report.notes
    .filter((note) => note.startsWith("Diagnostics"))
    .map((note) => note.replace(/lastPrompt: .*?, csi/, "csi"));
  const offered =
    code === "no-common-algorithm"
      ? (reason.match(/\b[a-z\d]+(?:-[a-z\d]+)*-(?:sha\d+|md5|cbc|dss|rsa)\b/g) ?? [])
      : [];
  return { status: "failed", detail: message, shareable: [code, ...offered, ...counters].join(" ") };
}

async function checkLogin(operation: Operation): Promise<Check[]> {
  const { link, settings } = operation;
  link.shell?.close();
  const error = await operation.enter().then(() => undefined, toFirewallError);
  if (error) {
    const stage = LOGIN_STAGES.findIndex(([, codes]) => codes.includes(error.code));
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

/** A refusal is an answer too. */
async function answerTo(operation: Operation, command: string): Promise<CommandResult | FirewallError> {
  return operation.run({ command }).catch((error: unknown) => {
    if (error instanceof FirewallError && error.outcome === "rejected") return error;
    throw error;
  });
}

function anonymous(text: string, { link, settings }: Operation): string {
  const names = [settings.host, settings.username, link.shell?.session.prompt?.name].filter(
    (name) => name !== undefined,
  );
  return names.reduce((rest, name) => rest.replaceAll(name, "<name>"), text.replace(ADDRESS, "<address>"));
}

const PROBES: [name: string, probe: (operation: Operation) => Promise<Finding>][] = [
  [
    "Echo",
    async (operation): Promise<Finding> => {
      // Spaces make the line wrap on a narrow terminal and leave the command valid.
      const { exactEcho } = await operation.run({ command: `show${" ".repeat(300)}-changes` });
      return exactEcho
        ? { detail: "exact on a 312-character line" }
        : { status: "warning", detail: "clipped or rewritten on a 312-character line" };
    },
  ],
  [
    "Firmware",
    async (operation): Promise<Finding> => {
      const version = FIRMWARE.exec((await operation.run({ command: "about" })).output)?.[0];
      return version ? { detail: version } : { status: "warning", detail: 'no version found in "about"' };
    },
  ],
  [
    "Pager",
    async (operation): Promise<Finding> => {
      const { output, pagerMarker, pagesAdvanced } = await operation.run({ command: "help userauth" });
      const pager = pagerMarker ? `"${pagerMarker}" advanced ${pagesAdvanced} time(s)` : "no pager";
      return { detail: `${pager} in ${output.split("\n").length} lines of help` };
    },
  ],
  [
    "Error wording",
    async (operation): Promise<Finding> => {
      const answer = await answerTo(operation, "show NoSuchType");
      const known = answer instanceof FirewallError;
      const wording = JSON.stringify((known ? answer.report : answer).output.slice(0, 200));
      const detail = `${known ? "recognised" : "not recognised, so errors will look like ordinary output"}: ${wording}`;
      return { status: known ? "ok" : "warning", detail, shareable: anonymous(detail, operation) };
    },
  ],
  [
    "Round trip",
    async (operation): Promise<Finding> => {
      const times: number[] = [];
      while (times.length < 3) {
        const startedAt = performance.now();
        await operation.enter();
        times.push(performance.now() - startedAt);
      }
      return { detail: `${Math.min(...times).toFixed(1)} ms` };
    },
  ],
];

const MARKS: Record<Check["status"], string> = { ok: "[ ok ]", warning: "[warn]", failed: "[FAIL]", skipped: "[ -- ]" };

export function formatChecks(checks: Check[]): string {
  return [
    ...checks.map(({ name, status, detail }) => `${MARKS[status]} ${name}: ${detail}`),
    "",
    "Report, safe to paste into a bug report (no host, user, device name, fingerprint or configuration):",
    `Client: Node ${process.versions.node} on ${process.platform}`,
    ...checks.map(({ name, status, shareable }) => `${name}: ${status}, ${shareable}`),
  ].join("\n");
}
