import { isErrorLine } from "@pi-clavister/cos-cli-framing";
import { Policy } from "@pi-clavister/cos-model";
import { WRONG_READ } from "../../connection/error-wording.ts";
import { parseFirmware } from "../../reading/vitals.ts";
import { Fault } from "../../safety/fault.ts";
import type { Finding } from "./check.ts";
import type { Examination } from "./examination.ts";

/** Long enough to wrap on a narrow terminal. The spaces keep it a valid command. */
export const LONG_LINE: string = `help${" ".repeat(291)}about`;
export const PAGED_HELP = "help userauth";

/** A refusal is an answer too. */
function keepRefusal(error: unknown): Fault {
  if (error instanceof Fault && error.outcome === "rejected") return error;
  throw error;
}

/** Read-only commands whose answers show how the firmware behaves. */
export const PROBES: [name: string, probe: (examination: Examination) => Promise<Finding>][] = [
  [
    "Echo",
    async (examination): Promise<Finding> => {
      const { exactEcho } = await examination.send(LONG_LINE);
      return exactEcho
        ? { detail: "exact on a 300-character line" }
        : { status: "warning", detail: "clipped or rewritten on a 300-character line" };
    },
  ],
  [
    "Firmware",
    async (examination): Promise<Finding> => {
      const version = parseFirmware((await examination.send("about")).output);
      return version ? { detail: version } : { status: "warning", detail: 'no version found in "about"' };
    },
  ],
  [
    "Pager",
    async (examination): Promise<Finding> => {
      const { output, pagerMarker, pagesAdvanced } = await examination.send(PAGED_HELP);
      const pager = pagerMarker ? `"${pagerMarker}" advanced ${pagesAdvanced} time(s)` : "no pager";
      return { detail: `${pager} in ${output.split("\n").length} lines of help` };
    },
  ],
  [
    "Error wording",
    async (examination): Promise<Finding> => {
      const answer = await examination.send(WRONG_READ).catch(keepRefusal);
      // A wording that was learnt earlier is refused too.
      const known = answer instanceof Fault && answer.output.split("\n").some(isErrorLine);
      // Any other line may be a stray log line.
      const lines = examination.hide(answer.output).split("\n");
      const line = lines.find((each) => each.includes("NoSuchType")) ?? (lines.length === 1 ? lines[0] : undefined);
      const verdict = known ? "recognised" : "not a known one, so it is learnt from this answer before changes";
      const describe = (text: string | undefined): string =>
        `${verdict}: ${text === undefined ? `${lines.length} lines that are not shown` : JSON.stringify(text.slice(0, 200))}`;
      await examination.saved();
      return {
        status: known ? "ok" : "warning",
        detail: describe(line),
        shareable: describe(line && examination.shape(line)),
      };
    },
  ],
  [
    "Model",
    async (examination): Promise<Finding> => {
      const { configuration, problem = "", fault } = await examination.saved();
      if (fault) throw fault;
      if (!configuration) return { status: "warning", detail: problem };
      const { known, unknown, unknownProperties } = new Policy(configuration).understood();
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
    async ({ transaction }): Promise<Finding> => {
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
