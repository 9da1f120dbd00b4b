import { Policy } from "@pi-clavister/cos-model";
import { WRONG_READ } from "../connection/error-wording.ts";
import type { Transaction } from "../connection/transaction.ts";
import { hasXml } from "../history/snapshot.ts";
import { fetchPackage } from "../reading/fetch.ts";
import { LIVE, toConfiguration } from "../reading/load.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import type { Answer } from "../safety/report.ts";

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed" | "skipped";
  /** For the administrator. It may name the host, the user and the device. */
  detail: string;
  /** The same finding without anything that identifies the firewall. */
  shareable: string;
}

export type Finding = Pick<Check, "detail"> & Partial<Check> & { fault?: Fault };

type Hide = (text: string) => string;

const FIRMWARE = /\b(?:cOS Core|CorePlus|NetDefendOS|Firewall) \d[\w.-]{0,30}/;
const ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/gi;

/** A refusal is an answer too. */
async function answerTo(transaction: Transaction, command: string): Promise<Answer | Fault> {
  return transaction.send({ command }).catch((error: unknown) => {
    if (error instanceof Fault && error.outcome === "rejected") return error;
    throw error;
  });
}

/** Returns a function that hides secrets, addresses and this firewall's names. Use it before any cut. */
export function anonymiser({ prompt, settings }: Transaction, redact: Hide): Hide {
  const names = [settings.host, settings.username, prompt?.name].filter((name) => name !== undefined);
  return (text) =>
    names.reduce((rest, name) => rest.replaceAll(name, "<name>"), redact(text).replace(ADDRESS, "<address>"));
}

/** Read-only commands whose answers show how the firmware behaves. */
export const PROBES: [name: string, probe: (transaction: Transaction, hide: Hide) => Promise<Finding>][] = [
  [
    "Echo",
    async (transaction): Promise<Finding> => {
      // Long enough to wrap on a narrow terminal. The spaces keep it a valid command.
      const { exactEcho } = await transaction.send({ command: `help${" ".repeat(291)}about` });
      return exactEcho
        ? { detail: "exact on a 300-character line" }
        : { status: "warning", detail: "clipped or rewritten on a 300-character line" };
    },
  ],
  [
    "Firmware",
    async (transaction): Promise<Finding> => {
      const version = FIRMWARE.exec((await transaction.send({ command: "about" })).output)?.[0];
      return version ? { detail: version } : { status: "warning", detail: 'no version found in "about"' };
    },
  ],
  [
    "Pager",
    async (transaction): Promise<Finding> => {
      const { output, pagerMarker, pagesAdvanced } = await transaction.send({ command: "help userauth" });
      const pager = pagerMarker ? `"${pagerMarker}" advanced ${pagesAdvanced} time(s)` : "no pager";
      return { detail: `${pager} in ${output.split("\n").length} lines of help` };
    },
  ],
  [
    "Error wording",
    async (transaction, hide): Promise<Finding> => {
      const answer = await answerTo(transaction, WRONG_READ);
      const known = answer instanceof Fault;
      // Any other line may be a stray log line, with names in it that we cannot know.
      const lines = hide(answer.output).split("\n");
      const line = lines.find((each) => each.includes("NoSuchType")) ?? (lines.length === 1 ? lines[0] : undefined);
      const wording =
        line === undefined ? `${lines.length} lines that are not shown` : JSON.stringify(line.slice(0, 200));
      const detail = `${known ? "recognised" : "not a known one, so it is learnt from this answer before changes"}: ${wording}`;
      return { status: known ? "ok" : "warning", detail };
    },
  ],
  [
    "Model",
    async (transaction): Promise<Finding> => {
      const snapshot = await fetchPackage(transaction).then((bytes) => ({ package: bytes }), toFault);
      if (snapshot instanceof Fault)
        return { status: "warning", detail: `config.bak could not be fetched (${snapshot.code})` };
      if (!hasXml(snapshot)) return { status: "warning", detail: "no XML was found in config.bak" };
      const { known, unknown, unknownProperties } = new Policy(
        toConfiguration(LIVE, snapshot, transaction),
      ).understood();
      const [understood, others] = [known, unknown].map((counts) =>
        Object.values(counts).reduce((sum, count) => sum + count, 0),
      );
      const types = Object.keys(unknown).join(", ");
      const objects = `${understood} objects are of known types${others ? `, and ${others} are not: ${types}` : ""}`;
      const properties = unknownProperties.join(", ");
      return { detail: properties ? `${objects}. Unknown properties: ${properties}` : objects };
    },
  ],
  [
    "Round trip",
    async (transaction): Promise<Finding> => {
      const times: number[] = [];
      while (times.length < 3) {
        const startedAt = performance.now();
        await transaction.enter();
        times.push(performance.now() - startedAt);
      }
      return { detail: `${Math.min(...times).toFixed(1)} ms` };
    },
  ],
];
