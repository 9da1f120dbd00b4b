import type { Failure, FailureReason } from "@pi-clavister/cos-cli-framing";
import { reportCapture } from "./capture.ts";
import { type ErrorCode, FirewallError } from "./errors.ts";
import type { Secrets } from "./secrets.ts";

/** `closed`, told apart. */
type Cause = Exclude<FailureReason, "closed"> | "cancelled" | "link-lost";
type Explanation = [code: ErrorCode, reason: string];

const NOT_COS_CORE =
  'No cOS Core prompt such as "fw1:/>" appeared after the login. Check that the host and port are the firewall itself, not a server or jump host.';

const IN_COMMAND: Record<Cause, Explanation> = {
  timeout: ["timeout", "The firewall's prompt did not return in time. A slow command needs a longer timeout."],
  "too-many-bytes": ["too-many-bytes", "The reply is longer than maxResponseBytes. Narrow the query."],
  "too-many-pages": ["too-many-pages", "The reply has more than 100 pages. Narrow the query."],
  question: [
    "question",
    "The firewall asked the question below. It was not answered: use an option that skips it, or the console.",
  ],
  "not-at-prompt": ["not-at-prompt", "The firewall was no longer at its prompt, so nothing was typed."],
  "line-rewritten": [
    "line-rewritten",
    'The firewall treats "?" as a key, so Enter was withheld. Use "help <command>", or put the value in double quotes.',
  ],
  "foreign-shell": ["not-cos-core", NOT_COS_CORE],
  cancelled: ["cancelled", "Cancelled."],
  "link-lost": ["link-lost", "The connection ended before the prompt returned."],
};

const IN_LOGIN: Record<Cause, Explanation> = {
  ...IN_COMMAND,
  timeout: ["not-cos-core", `${NOT_COS_CORE} If it is only slow, raise connectTimeoutMs.`],
  "too-many-bytes": ["not-cos-core", NOT_COS_CORE],
  question: [
    "question",
    "The firewall asked the question below at login. It was not answered: log in once with ssh and settle it.",
  ],
  "link-lost": [
    "session-refused",
    "The firewall accepted the login and then closed the session. If it has no free slot, end another administrator's session or wait for one to time out.",
  ],
};

const MAY_HAVE_RUN = "The command may have run and was not repeated: check before sending it again.";

export interface Circumstances {
  during: "login" | "preparation" | "command";
  signal: AbortSignal;
  secrets: Secrets;
  linkError?: Error;
}

/** Says what a framing failure means for the caller's command. Only that command can have an unknown outcome. */
export async function explainFailure(
  failure: Failure,
  { during, signal, secrets, linkError }: Circumstances,
): Promise<FirewallError> {
  const closedBy = signal.aborted ? "cancelled" : "link-lost";
  const cause = failure.reason === "closed" ? closedBy : failure.reason;
  const [code, reason] = (during === "login" ? IN_LOGIN : IN_COMMAND)[cause];
  const mayHaveRun = during === "command" && failure.sent;
  const { lastPrompt } = failure.diagnostics;
  const diagnostics = { ...failure.diagnostics, lastPrompt: lastPrompt && secrets.redact(lastPrompt) };
  const report = await reportCapture(secrets.redactUnfinished(failure.output), diagnostics, mayHaveRun);
  const sshReason = cause === "link-lost" && linkError && secrets.redact(linkError.message);
  const sentences = [reason, sshReason, mayHaveRun && MAY_HAVE_RUN].filter(Boolean);
  return new FirewallError(mayHaveRun ? "outcome unknown" : "not sent", code, sentences.join(" "), report);
}
