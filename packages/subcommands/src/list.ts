// Front ends load this list at start-up, so it imports no work until that is asked for.

import { INTENTS } from "./intents.ts";
import { PLAN_FIELDS, TRAFFIC_FIELDS } from "./json-fields.ts";
import { QUESTIONS } from "./questions.ts";
import { BACKUP, COMMITTING, DRY_RUN, FULL, MESSAGE, SOURCE } from "./shared-arguments.ts";
import type { Subcommand } from "./subcommand.ts";

const SCRIPT = {
  value: "path",
  help: "a script with one command on each line",
  helpFor: { cli: "a script with one command on each line; - reads standard input" },
};
const DESIRED = {
  desired: { value: "path", help: "an edited export that the firewall is to equal, or a folder of them" },
  base: { value: "backup", help: "with --desired, the backup, version or file that it was taken from" },
} as const;
const NEW_KEY = { value: "NAME", help: "rotate the key of this {{random:NAME}}", repeats: true } as const;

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
    summary: "List, show or forget kept keys, or enter a secret in Pi",
    effect: "local",
    startedBy: ["person", "cli"],
    targets: "none",
    operands: { usage: "[<NAME> [<Type>]]", min: 0, max: 2 },
    options: {
      show: { help: "show it to you alone", helpFor: { cli: "print its value" } },
      earlier: { value: "n", help: "with --show, the key from n rotations ago" },
      forget: { help: "delete the kept key from this computer" },
    },
    json: ["keys", "value"],
    load: async () => (await import("./work/secret.ts")).secret,
  },
  run: {
    summary: "Run commands in order, and stop at the first failure",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "fleet",
    operands: { usage: "<command>", min: 0, max: Number.POSITIVE_INFINITY, restOfLine: true },
    options: {
      file: SCRIPT,
      context: { value: "context", help: 'where to start, such as "IPRuleSet main"' },
      match: { value: "text", help: "keep only the lines that hold this text, and their header" },
      "timeout-ms": { value: "ms", help: "for each command" },
      "new-key": NEW_KEY,
      message: MESSAGE,
    },
    json: ["results"],
    load: async () => (await import("./work/run.ts")).run,
  },
  changes: {
    summary: "Show pending changes, what they do to traffic, and errors",
    effect: "reads",
    startedBy: ["person", "cli", "model"],
    targets: "fleet",
    options: { full: FULL },
    json: ["pending", "errors", "changes", ...TRAFFIC_FIELDS, "invalidValues"],
    load: async () => (await import("./work/changes.ts")).changes,
  },
  apply: {
    summary: "Activate, and commit only if a new login works",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "one",
    options: {
      ...COMMITTING,
      "new-settings": { value: "file", help: "prove access with these settings: a new port, address or password" },
    },
    json: ["status", "text", "changes", "backup"],
    load: async () => (await import("./work/apply.ts")).apply,
  },
  plan: {
    summary: "Show what a script or an edited export would change, and send nothing",
    effect: "reads",
    startedBy: ["person", "cli"],
    targets: "fleet",
    options: {
      file: SCRIPT,
      ...DESIRED,
      format: { value: "format", help: "text, or markdown for a pull request's comment" },
      expect: COMMITTING.expect,
      "new-key": NEW_KEY,
      "without-peer": COMMITTING["without-peer"],
      ...SOURCE,
    },
    json: [...PLAN_FIELDS, "from", "warnings"],
    load: async () => (await import("./work/plan.ts")).plan,
  },
  deploy: {
    summary: "Make all of a script's changes or none, and commit safely",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "fleet",
    options: { file: SCRIPT, ...DESIRED, "new-key": NEW_KEY, ...COMMITTING },
    json: ["status", ...PLAN_FIELDS, "backup", "warnings"],
    load: async () => (await import("./work/deploy.ts")).deploy,
  },
  rollback: {
    summary: "Undo the last deploy or apply, or go back to a backup",
    effect: "changes",
    startedBy: ["person", "cli"],
    targets: "fleet",
    operands: { usage: "[<backup>]", min: 0, max: 1, looksLike: BACKUP },
    options: {
      "dry-run": DRY_RUN,
      "replacement-hardware": { help: "accept the backup of the device that this one replaces" },
      ...COMMITTING,
    },
    json: ["status", ...PLAN_FIELDS, "backup", "warnings"],
    load: async () => (await import("./work/rollback.ts")).rollback,
  },
  revert: {
    summary: "Undo one version of the history, and keep the later ones",
    effect: "changes",
    startedBy: ["person", "cli", "model"],
    targets: "one",
    operands: { usage: "<number>", min: 1, max: 1 },
    options: { "dry-run": DRY_RUN, ...COMMITTING },
    json: ["status", ...PLAN_FIELDS, "backup", "warnings"],
    load: async () => (await import("./work/revert.ts")).revert,
  },
  backup: {
    summary: "Save config.bak and a readable script",
    effect: "saves",
    startedBy: ["person", "cli"],
    targets: "fleet",
    json: ["path", "files", "warnings"],
    load: async () => (await import("./work/backup.ts")).backup,
  },
  ...QUESTIONS,
  ...INTENTS,
  log: {
    summary: "Show the commands that were run from this computer",
    effect: "local",
    startedBy: ["person", "cli", "model"],
    targets: "every",
    options: {
      since: { value: "when", help: "such as 7d, 12h or 2027-01-31" },
      changes: { help: "leave out the reads and the backups" },
      full: FULL,
    },
    json: ["entries", "leftOut"],
    load: async () => (await import("./work/log.ts")).log,
  },
  list: {
    summary: "List the firewalls, one on each line",
    effect: "local",
    startedBy: ["person", "cli", "model"],
    targets: "every",
    options: { tag: { value: "tag", help: "only those with this tag" } },
    json: ["host", "port", "username", "tags", "haPeer", "jump"],
    load: async () => (await import("./work/list.ts")).list,
  },
  import: {
    summary: "Make settings files from a spreadsheet",
    effect: "saves",
    startedBy: ["person", "cli"],
    targets: "none",
    operands: { usage: "<csv>", min: 1, max: 1 },
    options: { yes: { help: "change saved firewalls without asking" } },
    json: ["imported", "changed", "unchanged", "withoutRow"],
    load: async () => (await import("./work/import.ts")).importFirewalls,
  },
  mcp: {
    summary: "Serve the firewalls to other agents and editors, over MCP on stdio",
    effect: "changes",
    startedBy: ["cli"],
    targets: "none",
    options: { "allow-changes": { help: "let the client send any command, not only reads" } },
    load: async () => (await import("./work/mcp.ts")).mcp,
  },
  doctor: {
    summary: "Check the device with read-only commands",
    effect: "reads",
    startedBy: ["person", "cli"],
    targets: "fleet",
    options: {
      full: { help: "with --all or --tag, print each whole report" },
      thorough: { help: "also read the help on every type, for the maintainers" },
    },
    json: ["healthy", "checks", "findings"],
    load: async () => (await import("./work/doctor.ts")).doctor,
  },
};
