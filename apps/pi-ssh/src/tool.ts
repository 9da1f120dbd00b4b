import { type Static, type TUnsafe, Type } from "typebox";

export const DEFAULT_TIMEOUT_SECONDS = 600;
export const OUTPUT_LIMITS = { maxBytes: 50 * 1024, maxLines: 2000 };

function oneOf<const Value extends string>(values: Value[], description: string): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values, description });
}

// One flat object, because some providers reject a union at the root.
const parameters = Type.Object({
  action: Type.Optional(oneOf(["command", "file", "info"], 'What to do. The default is "command".')),
  host: Type.Optional(
    Type.String({ description: "[user@]host[:port], or an alias from the SSH config. Optional only for info." }),
  ),
  command: Type.Optional(Type.String({ description: "For the host's login shell. It gets no stdin and no terminal." })),
  sudo: Type.Optional(Type.Boolean({ description: "Run the whole command as root through POSIX sudo." })),
  bare: Type.Optional(
    Type.Boolean({
      description: "Send only the command's text, for a host that allow-lists commands. It then cannot be stopped.",
    }),
  ),
  fresh: Type.Optional(Type.Boolean({ description: "Log in anew first, as is needed after usermod -aG." })),
  direction: Type.Optional(oneOf(["upload", "download"], "For file.")),
  source: Type.Optional(Type.String({ description: "For file: the path to copy. It is literal, with no wildcards." })),
  destination: Type.Optional(Type.String({ description: "For file: the new path, or a directory to copy into." })),
  recursive: Type.Optional(Type.Boolean({ description: "For file: copy a directory." })),
  reason: Type.Optional(Type.String({ description: "Why this is needed, in one line. The user reads it to decide." })),
  timeout: Type.Optional(
    Type.Number({
      exclusiveMinimum: 0,
      maximum: 86_400,
      description: `Seconds until the command or transfer is stopped. The default is ${DEFAULT_TIMEOUT_SECONDS}.`,
    }),
  ),
});

export type ToolParameters = typeof parameters;
export type Request = Static<ToolParameters>;

/** Kept in Pi's session for drawing the row. It holds no output and no secret. */
export interface Details {
  outcome: "running" | "succeeded" | "failed" | "denied";
  /** The end of the collapsed row, such as `exit 0 · 12 lines`. */
  summary: string;
  finishedAt?: number;
}

export const TOOL = {
  name: "ssh_run",
  label: "SSH",
  description: [
    "Run a command on a remote host through the user's OpenSSH, copy files, or look up hosts.",
    "command: returns the exit code, stdout and stderr. Each call starts a new shell in the remote home.",
    `Output is cut to its last ${OUTPUT_LIMITS.maxLines} lines or 50 KB, and the rest is saved in a local file.`,
    "file: uploads or downloads, replacing what is there, without sudo.",
    "info: lists the configured aliases, or with host shows its effective settings. It does not connect.",
    "The user approves commands and transfers, and types any password.",
  ].join(" "),
  promptSnippet: "Run commands on, and copy files to or from, ordinary SSH hosts",
  promptGuidelines: [
    'Find hosts with ssh_run action "info" instead of reading ~/.ssh/config.',
    "With ssh_run, set sudo: true instead of writing sudo, give a reason, and never ask for or pass a password.",
    "If ssh_run is denied, do not reach the host another way. If it says a command may have taken effect, check before repeating it.",
    "ssh_run cannot answer interactive prompts. Start a lasting process with: nohup program >log 2>&1 &",
    "On Windows hosts ssh_run suits simple commands only: back away when the result depends on the choice of shell, complex quoting, PowerShell errors, streams or encodings, or administrator rights.",
  ],
  parameters,
  // Calls keep the model's order, and only one dialog is open at a time.
  executionMode: "sequential" as const,
};

export const SUBCOMMANDS = {
  ask: "Ask first, then allow unprivileged commands on that target for 15 minutes",
  yolo: "Allow unprivileged commands unless a password is missing",
  afk: "Deny every command and transfer at once",
  status: "List the connections and approval windows",
  disconnect: "Close the connections and windows, and forget passwords",
};
