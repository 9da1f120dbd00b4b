import { FirewallError } from "../errors.ts";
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

export type Finding = Pick<Check, "detail"> & Partial<Check>;

type Hide = (text: string) => string;

const FIRMWARE = /\b(?:cOS Core|CorePlus|NetDefendOS|Firewall) \d[\w.-]{0,30}/;
const ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/gi;

/** A refusal is an answer too. */
async function answerTo(operation: Operation, command: string): Promise<CommandResult | FirewallError> {
  return operation.runUnseen({ command }).catch((error: unknown) => {
    if (error instanceof FirewallError && error.outcome === "rejected") return error;
    throw error;
  });
}

/** Returns a function that hides addresses and this firewall's names. */
export function anonymiser({ link, settings }: Operation): Hide {
  const names = [settings.host, settings.username, link.shell?.session.prompt?.name].filter(
    (name) => name !== undefined,
  );
  return (text) => names.reduce((rest, name) => rest.replaceAll(name, "<name>"), text.replace(ADDRESS, "<address>"));
}

/** Read-only commands whose answers show how the firmware behaves. */
export const PROBES: [name: string, probe: (operation: Operation, hide: Hide) => Promise<Finding>][] = [
  [
    "Echo",
    async (operation): Promise<Finding> => {
      // Long enough to wrap on a narrow terminal. The spaces keep it a valid command.
      const { exactEcho } = await operation.runUnseen({ command: `help${" ".repeat(291)}about` });
      return exactEcho
        ? { detail: "exact on a 300-character line" }
        : { status: "warning", detail: "clipped or rewritten on a 300-character line" };
    },
  ],
  [
    "Firmware",
    async (operation): Promise<Finding> => {
      const version = FIRMWARE.exec((await operation.runUnseen({ command: "about" })).output)?.[0];
      return version ? { detail: version } : { status: "warning", detail: 'no version found in "about"' };
    },
  ],
  [
    "Pager",
    async (operation): Promise<Finding> => {
      const { output, pagerMarker, pagesAdvanced } = await operation.runUnseen({ command: "help userauth" });
      const pager = pagerMarker ? `"${pagerMarker}" advanced ${pagesAdvanced} time(s)` : "no pager";
      return { detail: `${pager} in ${output.split("\n").length} lines of help` };
    },
  ],
  [
    "Error wording",
    async (operation, hide): Promise<Finding> => {
      const answer = await answerTo(operation, "show NoSuchType");
      const known = answer instanceof FirewallError;
      const wording = JSON.stringify((known ? answer.report : answer).output.slice(0, 200));
      const detail = `${known ? "recognised" : "not recognised, so errors will look like ordinary output"}: ${wording}`;
      return { status: known ? "ok" : "warning", detail, shareable: hide(detail) };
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
