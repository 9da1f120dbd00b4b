import { ConfigError } from "@pi-clavister/config";
import { CommandLineError } from "@pi-clavister/cos-cli-framing";
import { ModelError } from "@pi-clavister/cos-model/tree";
import { SessionError, type SessionErrorCode } from "@pi-clavister/cos-session";
import { SshError } from "@pi-clavister/ssh-transport";
import type { ErrorCode } from "./errors.ts";
import { Fault } from "./fault.ts";

type Explanation = [code: ErrorCode, reason: string];

const NOT_COS_CORE =
  'No cOS Core prompt such as "fw1:/>" appeared after the login. Check that the host and port are the firewall itself, not a server or jump host.';

const IN_COMMAND: Record<SessionErrorCode, Explanation> = {
  timeout: ["timeout", "The firewall's prompt did not return in time. A slow command needs a longer timeout."],
  "too-many-bytes": ["too-many-bytes", "The reply is longer than maxResponseBytes. Narrow the query."],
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
  "reset-failed": ["reset-failed", "It did not return to the root context."],
  "context-failed": [
    "context-failed",
    'It did not enter that context. Check the type and name with "show", and separate steps with " > ".',
  ],
};

const IN_LOGIN: Record<SessionErrorCode, Explanation> = {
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
const ONLY_A_READ = "It was a read, so it changed nothing.";
const ENDED_BEFORE = "The connection ended before the command was written.";

function explainSessionError({ code: cause, details }: SessionError, isRead: boolean): Fault {
  const { during, line, output, diagnostics, mayHaveRun } = details;
  const [code, reason] = (during === "login" ? IN_LOGIN : IN_COMMAND)[cause];
  const sentences = [
    line && during !== "command" && `At "${line}":`,
    cause === "link-lost" && !during ? ENDED_BEFORE : reason,
    cause === "link-lost" && details.cause?.message,
    mayHaveRun && (isRead ? ONLY_A_READ : MAY_HAVE_RUN),
  ];
  const outcome = mayHaveRun ? "outcome unknown" : "not sent";
  const incomplete = (isRead && mayHaveRun && (cause === "timeout" || cause === "too-many-bytes")) || undefined;
  return new Fault(outcome, code, sentences.filter(Boolean).join(" "), {
    output,
    details: { diagnostics, incomplete },
  });
}

/** Says what a failure of the libraries below means for the caller's command. Any other exception is a bug, and is thrown on. */
export function toFault(error: unknown, isRead = false): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof SessionError) return explainSessionError(error, isRead);
  if (error instanceof CommandLineError) return new Fault("not sent", "bad-command", error.message);
  if (error instanceof ModelError) return new Fault("not sent", "bad-input", error.message);
  if (error instanceof ConfigError) return new Fault("not sent", error.code, error.message);
  if (!(error instanceof SshError)) throw error;
  return new Fault("not sent", error.code, error.message, { details: { offeredAlgorithms: error.offered } });
}
