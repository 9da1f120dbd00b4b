// The subcommands that say what is wanted, and work out the edits themselves.

import type { Definition, OptionUses } from "./definition.ts";
import { PLAN_FIELDS } from "./json-fields.ts";
import { COMMITTING, TRAFFIC } from "./shared-arguments.ts";
import type { Subcommand } from "./subcommand.ts";

const INTENT: Pick<Definition, "job" | "effect" | "startedBy" | "targets" | "json"> = {
  job: "change",
  effect: "changes",
  startedBy: ["person", "cli", "model"],
  targets: "fleet",
  json: ["status", ...PLAN_FIELDS, "backup", "warnings"],
};

const PLANNING: OptionUses = {
  "dry-run": true,
  from: { detail: "only with --dry-run", notForModel: true },
  ...COMMITTING,
};

const FLOW: Definition["operands"] = { usage: "<source> <destination> <service>", min: 3, max: 3, names: TRAFFIC };

export const INTENTS: Record<string, Subcommand> = {
  allow: {
    ...INTENT,
    summary: "Allow some traffic, and nothing else",
    operands: FLOW,
    options: { until: true, ...PLANNING },
    load: async () => (await import("./work/access.ts")).allow,
  },
  deny: {
    ...INTENT,
    summary: "Deny some traffic, and nothing else",
    operands: FLOW,
    options: PLANNING,
    load: async () => (await import("./work/access.ts")).deny,
  },
  block: {
    ...INTENT,
    summary: "Block addresses, or a threat feed, in both directions",
    operands: { usage: "[<address>...]", min: 0, max: Number.POSITIVE_INFINITY, looksLike: /^\d+\.\d+\.|:/ },
    options: {
      file: { detail: "a feed, with one address or network on each line" },
      name: true,
      remove: true,
      ...PLANNING,
    },
    load: async () => (await import("./work/block.ts")).block,
  },
  publish: {
    ...INTENT,
    summary: "Forward a port from the internet to a host",
    operands: { usage: "<host> <service>", min: 2, max: 2, names: ["places", "services"] },
    options: { as: true, address: true, source: true, ...PLANNING },
    load: async () => (await import("./work/publish.ts")).publish,
  },
  retire: {
    ...INTENT,
    summary: "Remove a host, with the rules and objects that served only it",
    operands: { usage: "<host>", min: 1, max: 1, names: ["places"] },
    options: PLANNING,
    load: async () => (await import("./work/retire.ts")).retire,
  },
  tidy: {
    ...INTENT,
    summary: "Remove needless rules and objects, and change no traffic",
    options: {
      kind: { detail: "expired, shadowed, redundant, duplicate or unused" },
      ...PLANNING,
      log: { detail: "tidy then disables the allowing rules that it shows unused for 30 days" },
    },
    load: async () => (await import("./work/tidy.ts")).tidy,
  },
  tunnel: {
    ...INTENT,
    summary: "Join two firewalls by an IPsec tunnel, with its key, routes and rules",
    targets: "none",
    operands: { usage: "<firewall> <firewall>", min: 2, max: 2, areFirewalls: true },
    options: { local: true, remote: true, service: true, ...PLANNING },
    load: async () => (await import("./work/tunnel.ts")).tunnel,
  },
};
