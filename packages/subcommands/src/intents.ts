// The subcommands that say what is wanted, and work out the edits themselves.

import type { Definition } from "./definition.ts";
import { PLAN_FIELDS } from "./json-fields.ts";
import { COMMITTING, DRY_RUN, LOG, TRAFFIC } from "./shared-arguments.ts";
import type { Subcommand } from "./subcommand.ts";

const INTENT: Pick<Definition, "effect" | "startedBy" | "targets" | "json"> = {
  effect: "changes",
  startedBy: ["person", "cli", "model"],
  targets: "fleet",
  json: ["status", ...PLAN_FIELDS, "backup", "warnings"],
};

const PLANNING: NonNullable<Definition["options"]> = {
  "dry-run": DRY_RUN,
  from: { value: "backup", help: "with --dry-run, plan on this backup or file instead", readsFile: true },
  ...COMMITTING,
};

const FLOW: Definition["operands"] = { usage: "<source> <destination> <service>", min: 3, max: 3, names: TRAFFIC };

export const INTENTS: Record<string, Subcommand> = {
  allow: {
    ...INTENT,
    summary: "Allow some traffic, and nothing else",
    operands: FLOW,
    options: {
      until: { value: "day", help: "the firewall ends the access at the end of this day, as in 2027-01-31" },
      ...PLANNING,
    },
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
      file: { value: "path", help: "a feed, with one address or network on each line", readsFile: true },
      name: { value: "feed", help: "the feed's name, in place of its file's", readsFile: true },
      remove: { help: "unblock the addresses, or the whole feed" },
      ...PLANNING,
    },
    load: async () => (await import("./work/block.ts")).block,
  },
  publish: {
    ...INTENT,
    summary: "Forward a port from the internet to a host",
    operands: { usage: "<host> <service>", min: 2, max: 2, names: ["places", "services"] },
    options: {
      as: { value: "service", help: "the outside port, if it is not the host's" },
      address: { value: "address", help: "one outside address or line, and not all" },
      source: { value: "sources", help: "only for these, and not the whole internet" },
      ...PLANNING,
    },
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
      kind: { value: "kinds", help: "only expired, shadowed, redundant, duplicate or unused" },
      ...PLANNING,
      log: {
        ...LOG.log,
        help: "instead, disable the allowing rules that this syslog shows unused for 30 days",
        helpFor: {},
      },
    },
    load: async () => (await import("./work/tidy.ts")).tidy,
  },
  tunnel: {
    ...INTENT,
    summary: "Join two firewalls by an IPsec tunnel, with its key, routes and rules",
    targets: "none",
    operands: { usage: "<firewall> <firewall>", min: 2, max: 2, areFirewalls: true },
    options: {
      local: { value: "networks", help: "those of the first firewall; its LAN by default" },
      remote: { value: "networks", help: "those of the second firewall; its LAN by default" },
      service: { value: "services", help: "what may pass in both directions; any by default" },
      "dry-run": DRY_RUN,
      from: {
        value: "backup",
        help: "with --dry-run, once for each end: a backup or file",
        repeats: true,
        readsFile: true,
      },
      yes: COMMITTING.yes,
      "without-peer": COMMITTING["without-peer"],
      message: COMMITTING.message,
      log: { ...LOG.log, helpFor: {} },
      full: COMMITTING.full,
    },
    load: async () => (await import("./work/tunnel.ts")).tunnel,
  },
};
