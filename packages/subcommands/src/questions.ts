// The subcommands that answer questions about a configuration.

import type { Definition } from "./definition.ts";
import { BACKUP, FROM, FULL, LOG, SINCE, SOURCE, TRAFFIC } from "./shared-arguments.ts";
import type { Subcommand } from "./subcommand.ts";

const QUESTION: Pick<Definition, "effect" | "startedBy" | "targets"> = {
  effect: "reads",
  startedBy: ["person", "cli", "model"],
  targets: "fleet",
};

export const QUESTIONS: Record<string, Subcommand> = {
  diff: {
    summary: "Compare the firewall with its last backup, or two backups",
    effect: "reads",
    startedBy: ["person", "cli", "model"],
    targets: "fleet",
    operands: { usage: "[<from> [<to>]]", min: 0, max: 2, looksLike: BACKUP },
    options: { outside: { help: "leave out what this computer committed" }, ...SOURCE },
    json: ["drift", "from", "to", "source", "diff", "changes", "saved", "warnings"],
    load: async () => (await import("./work/diff.ts")).diff,
  },
  history: {
    ...QUESTION,
    summary: "List the versions: who changed what, and what it did to traffic",
    effect: "local",
    operands: { usage: "[<number or name>]", min: 0, max: 1 },
    options: {
      since: SINCE,
      flow: { value: "flow", help: 'only those that changed its verdict, as in "10.0.0.5 printer1 tcp/9100"' },
      full: FULL,
    },
    json: ["versions"],
    load: async () => (await import("./work/history.ts")).history,
  },
  uses: {
    ...QUESTION,
    summary: "Show what refers to a name, or contains an address or a port",
    operands: { usage: "<name, address or port>", min: 1, max: 1 },
    options: SOURCE,
    json: ["uses", "from", "warnings"],
    load: async () => (await import("./work/uses.ts")).uses,
  },
  trace: {
    ...QUESTION,
    summary: "Show which route and rule decide a flow",
    operands: { usage: "<source>[:port] <destination> <service>", min: 0, max: 3, names: TRAFFIC },
    options: {
      in: { value: "interface", help: "where it arrives, if not where its source is routed" },
      at: { value: "time", help: "judge the hours of schedules too: now, or as in 2027-01-31T09:30" },
      file: {
        value: "path",
        help: "one flow on each line, optionally after the expected allow or deny",
        readsFile: true,
      },
      pending: { help: "answer as if the pending edits were committed" },
      path: { help: "follow one packet from firewall to firewall; --firewall names the first", spansFleet: true },
      ...SOURCE,
    },
    json: ["flows", "verdict", "hops", "from", "warnings"],
    load: async ({ options }) =>
      "path" in options ? (await import("./work/path.ts")).path : (await import("./work/trace.ts")).trace,
  },
  reach: {
    ...QUESTION,
    summary: "List what a source may reach, by rule, and where that ends up",
    operands: { usage: "<source> [<destination> [<service>]]", min: 1, max: 3, names: TRAFFIC },
    options: {
      in: { value: "interface", help: "only what arrives on this interface" },
      pending: { help: "answer as if the pending edits were committed" },
      ...SOURCE,
    },
    json: ["reach", "complete", "from", "warnings"],
    load: async () => (await import("./work/reach.ts")).reach,
  },
  audit: {
    ...QUESTION,
    summary: "Find shadowed and any-any rules, unused objects and weak settings",
    options: {
      kind: { value: "kind", help: "only findings of this kind, such as shadowed" },
      baseline: {
        value: "path",
        help: "only findings that this earlier output of audit --json lacks",
        readsFile: true,
      },
      ...SOURCE,
    },
    json: ["findings", "known", "from", "warnings"],
    load: async () => (await import("./work/audit.ts")).audit,
  },
  usage: {
    ...QUESTION,
    summary: "Show from the syslog which rules are used, and whether trace agrees",
    operands: {
      usage: "[<more log files>]",
      min: 0,
      max: Number.POSITIVE_INFINITY,
      looksLike: /[./\\]/,
      areFiles: true,
    },
    options: {
      ...LOG,
      share: { help: "print only a summary of the agreement, without names or addresses" },
      ...SOURCE,
    },
    json: [
      "lines",
      "hosts",
      "period",
      "rules",
      "unused",
      "drops",
      "dropsByRule",
      "dropsExact",
      "agreement",
      "from",
      "warnings",
    ],
    load: async () => (await import("./work/usage.ts")).usage,
  },
  report: {
    ...QUESTION,
    summary: "Write a review for auditors, as one HTML page",
    effect: "saves",
    startedBy: ["person", "cli"],
    options: {
      out: { value: "file", help: "where to write it" },
      format: { value: "format", help: "html, or csv for the rules alone" },
      since: SINCE,
      expect: { value: "path", help: "flows that must hold, beside the standing rules", readsFile: true },
      ...LOG,
      from: FROM,
    },
    json: [
      "madeAt",
      "device",
      "findings",
      "interfaces",
      "internet",
      "matrix",
      "rules",
      "objects",
      "standingRules",
      "changes",
      "usage",
      "notJudged",
      "from",
      "warnings",
    ],
    load: async () => (await import("./work/report.ts")).report,
  },
  export: {
    ...QUESTION,
    summary: "Print the configuration as a stable, redacted script",
    options: {
      from: FROM,
      dir: { value: "folder", help: "write <firewall>.sgs there, for each firewall", readsFile: true },
    },
    printsFile: true,
    json: ["script", "path", "from", "warnings"],
    load: async () => (await import("./work/export.ts")).exportScript,
  },
};
