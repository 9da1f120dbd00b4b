// Front ends load this list at start-up, so it imports no work until that is asked for.
import type { Definition } from "./definition.ts";
import type { Work } from "./host.ts";

export interface Subcommand extends Definition {
  load(): Promise<Work>;
}

const FULL = { help: "do not shorten the list" };

const connection = (): Promise<typeof import("./work/connection.ts")> => import("./work/connection.ts");

export const SUBCOMMANDS: Record<string, Subcommand> = {
  status: {
    summary: "Show the settings and the connection, without using the network",
    effect: "local",
    startedBy: ["person"],
    targets: "every",
    load: async () => (await import("./work/status.ts")).status,
  },
  connect: {
    summary: "Log in and wait for the prompt",
    effect: "reads",
    startedBy: ["person"],
    targets: "one",
    load: async () => (await connection()).connect,
  },
  disconnect: {
    summary: "Close the connection and cancel queued commands",
    effect: "local",
    startedBy: ["person"],
    targets: "every",
    load: async () => (await connection()).disconnect,
  },
  reload: {
    summary: "Disconnect, and read the settings again on next use",
    effect: "local",
    startedBy: ["person"],
    targets: "every",
    load: async () => (await connection()).reload,
  },
  logins: {
    summary: "Create or replace a saved login",
    effect: "local",
    startedBy: ["person"],
    targets: "one",
    load: async () => (await connection()).logins,
  },
  forget: {
    summary: "Remove a saved login",
    effect: "local",
    startedBy: ["person"],
    targets: "one",
    load: async () => (await connection()).forget,
  },
  secret: {
    summary: "Enter a secret for {{secret:NAME}}, or show one",
    effect: "local",
    startedBy: ["person"],
    targets: "none",
    operands: { usage: "<NAME> [<Type>]", min: 1, max: 2 },
    options: { show: { help: "show it to you alone, also a {{random:NAME}}" } },
    load: async () => (await import("./work/secret.ts")).secret,
  },
  run: {
    summary: "Run commands in order, and stop at the first failure",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "fleet",
    operands: { usage: "<command>", min: 0, max: Number.POSITIVE_INFINITY, restOfLine: true },
    options: {
      file: { value: "path", help: "a script with one command on each line; - reads standard input" },
      context: { value: "context", help: 'where to start, such as "IPRuleSet main"' },
      "timeout-ms": { value: "ms", help: "for each command" },
    },
    json: ["results"],
    load: async () => (await import("./work/run.ts")).run,
  },
  changes: {
    summary: "Show pending changes and configuration errors",
    effect: "reads",
    startedBy: ["person", "cli", "model"],
    targets: "fleet",
    json: ["pending", "errors"],
    load: async () => (await import("./work/changes.ts")).changes,
  },
  apply: {
    summary: "Activate, and commit only if a new login works",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "one",
    options: {
      yes: { help: "do not ask" },
      "new-settings": { value: "file", help: "prove access with these settings: a new port, address or password" },
    },
    json: ["status", "text"],
    load: async () => (await import("./work/apply.ts")).apply,
  },
  backup: {
    summary: "Save config.bak and a readable script",
    effect: "saves",
    startedBy: ["person", "cli"],
    targets: "fleet",
    json: ["path", "files", "warnings"],
    load: async () => (await import("./work/backup.ts")).backup,
  },
  diff: {
    summary: "Compare the firewall with its last backup, or two backups",
    effect: "reads",
    startedBy: ["person", "cli", "model"],
    targets: "fleet",
    operands: { usage: "[<from> [<to>]]", min: 0, max: 2, looksLike: /^\d{4}-\d\d-\d\dT|[/\\]|\.(?:bak|sgs|xml)$/i },
    json: ["drift", "from", "to", "source", "diff", "warnings"],
    load: async () => (await import("./work/diff.ts")).diff,
  },
  log: {
    summary: "Show the commands that were run from this computer",
    effect: "local",
    startedBy: ["person", "cli", "model"],
    targets: "every",
    options: {
      since: { value: "when", help: "such as 7d, 12h or 2027-01-31" },
      changes: { help: "leave out the reads" },
      full: FULL,
    },
    json: ["entries"],
    load: async () => (await import("./work/log.ts")).log,
  },
  doctor: {
    summary: "Check the device with read-only commands",
    effect: "reads",
    startedBy: ["person", "cli"],
    targets: "fleet",
    json: ["healthy", "checks"],
    load: async () => (await import("./work/doctor.ts")).doctor,
  },
};
