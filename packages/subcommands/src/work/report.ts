import { basename } from "node:path";
import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import {
  type Answered,
  counted,
  FirewallError,
  FleetAudit,
  type NamedFirewall,
  type Review,
  type ReviewOptions,
  reviewFirewall,
  reviewInFleet,
  worstFindingsFirst,
} from "@pi-clavister/cos-client";
import { writePrivateFile } from "@pi-clavister/private-files";
import { type Chapter, isReport, toCsv, toHtml } from "@pi-clavister/report";
import { type Invocation, isForFleet, UsageError } from "../definition.ts";
import type { Host, Job, Output, Reporter, Work } from "../host.ts";
import { readFlows } from "./flows.ts";
import { logSourceOf } from "./log-source.ts";
import { outPathOf } from "./out-path.ts";
import { onConfiguration } from "./source.ts";
import { parseSince } from "./times.ts";

type Options = Invocation["options"];
/** Writes the report, and returns what to print. */
type Save = (chapters: Chapter[]) => Promise<string>;

/** Excel reads a file as UTF-8 only if it starts with this. */
const BYTE_ORDER_MARK = "\ufeff";

async function saverFor(options: Options): Promise<Save> {
  const { out } = options;
  const format = options.format ?? (/\.csv$/i.test(out ?? "") ? "csv" : "html");
  if (!out && "json" in options) return () => Promise.resolve("");
  if (!out && format === "csv") return (chapters) => Promise.resolve(toCsv(chapters).trimEnd());
  if (!out) throw new UsageError("say where the page goes, as in --out review.html.");
  if (/\.json$/i.test(out)) throw new UsageError("JSON is printed. Give --json, and redirect the output.");
  const path = await outPathOf(out, "report", isReport);
  return async (chapters) => {
    await writePrivateFile(path, format === "csv" ? BYTE_ORDER_MARK + toCsv(chapters) : toHtml(chapters)).catch(
      (error: Error) => {
        const reason = `The report could not be saved: ${error.message}. Free some space, or name a folder that you can write.`;
        throw new FirewallError("not sent", "save-failed", reason);
      },
    );
    const reviews = chapters.flatMap(({ review }) => review ?? []);
    const total = (field: "rules" | "findings"): number => reviews.reduce((sum, each) => sum + each[field].length, 0);
    const of = chapters.length > 1 ? ` of ${counted(reviews.length, "firewall")}` : "";
    const unread = chapters.length > reviews.length ? ` ${chapters.length - reviews.length} could not be read.` : "";
    return `Saved ${path}: ${counted(total("rules"), "rule")} and ${counted(total("findings"), "finding")}${of}.${unread}`;
  };
}

function remarksOf({ alert, warnings }: Answered): string[] {
  return alert ? [alert, ...warnings] : warnings;
}

function putJson({ json }: Output, answer: Answered & Review): void {
  const { alert: _, ...review } = answer;
  Object.assign(json, review, { warnings: remarksOf(answer) });
}

async function reportOnFleet(
  options: Options,
  asking: ReviewOptions,
  save: Save,
  host: Host,
  tell: Reporter,
): Promise<void> {
  const fleet = await host.fleet();
  const targets = await fleet.all(options.tag);
  const fleetAudit = new FleetAudit(targets);
  const results = new Map<NamedFirewall, (Answered & Review) | FirewallError>();
  await fleet.forEach(async (target) => {
    const result = await reviewInFleet(target, fleetAudit, asking).catch((error: unknown) =>
      error instanceof FirewallError && !host.signal.aborted ? error : Promise.reject(error),
    );
    results.set(target, result);
    host.fleetView?.progress(`${results.size} of ${targets.length} done`);
  }, targets);
  const mismatches = await fleetAudit.tunnelMismatches();
  const chapters = targets.map((target): Chapter => {
    const [{ name }, result] = [target, results.get(target) as (Answered & Review) | FirewallError];
    if (result instanceof FirewallError) return { name, failure: result.reason };
    result.findings = worstFindingsFirst([...result.findings, ...(mismatches.get(name) ?? [])]);
    return { name, review: result };
  });
  // With nothing to show, an earlier report of that name is worth more.
  const text = chapters.some(({ review }) => review) ? await save(chapters) : "";
  for (const [target, result] of results) {
    if (result instanceof FirewallError) await tell(target, () => Promise.reject(result));
    else if ("json" in options) await tell(target, async (output) => void putJson(output, result));
  }
  if (!text || "json" in options) return;
  const notes = [...results].flatMap(([{ name }, result]) =>
    result instanceof FirewallError ? [] : remarksOf(result).map((remark) => `${name}: ${remark}`),
  );
  const label = { name: DEFAULT_FIREWALL, oneOfSeveral: false };
  await tell(label, async (output) => void output.write({ output: text, notes }));
}

export const report: Work = async (invocation, host): Promise<Job> => {
  const { options } = invocation;
  const { from } = options;
  const save = await saverFor(options);
  const asking: ReviewOptions = {
    since: options.since === undefined ? undefined : parseSince(options.since),
    expect: options.expect === undefined ? undefined : await readFlows(options.expect, host),
    log: await logSourceOf(invocation, host),
    signal: host.signal,
    actor: host.actor,
  };
  if (isForFleet(invocation) && from === undefined)
    return { onOperands: (tell) => reportOnFleet(options, asking, save, host, tell) };
  return onConfiguration(invocation, host, [from], async (firewall, output): Promise<undefined> => {
    const review = await reviewFirewall(firewall, { ...asking, from });
    const name = options.firewall ?? review.device.name ?? (firewall ? DEFAULT_FIREWALL : basename(review.from));
    const text = await save([{ name, review: { ...review, from: basename(review.from) } }]);
    if ("json" in options) putJson(output, review);
    output.write({ alert: review.alert, output: text, notes: review.warnings });
  });
};
