import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import {
  type Answered,
  auditConfiguration,
  counted,
  FINDING_KINDS,
  type Finding,
  type Firewall,
  FleetAudit,
  type NamedFirewall,
  worstFindingsFirst,
} from "@pi-clavister/cos-client";
import { isForFleet, UsageError } from "../definition.ts";
import { type FleetTools, type Job, type Output, runOnFleet, type Together, type Verdict, type Work } from "../host.ts";
import { readBaseline, requireOneOf, withoutKnown } from "./baseline.ts";
import { listFindings } from "./findings-text.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

type Audited = Answered & { findings: Finding[] };
type Asking = Parameters<FleetAudit["audit"]>[1];
type Write = (name: string, answer: Audited, output: Output) => Verdict;

function parseKinds(list: string | undefined): Finding["kind"][] | undefined {
  return list?.split(",").map((typed) => {
    const kind = FINDING_KINDS.find((known) => known === typed.trim().toLowerCase());
    if (!kind) throw new UsageError(`--kind takes one of: ${FINDING_KINDS.join(", ")}.`);
    return kind;
  });
}

/** A firewall with a tunnel gets its result when all have been read. */
async function auditWithTunnels(
  targets: NamedFirewall[],
  tools: FleetTools,
  asking: Asking,
  write: Write,
): Promise<void> {
  const fleetAudit = new FleetAudit(targets);
  const waiting = new Map<NamedFirewall, Audited>();
  await tools.visitAll(targets, async (target) => {
    const audited = fleetAudit.audit(target, asking);
    const answer = await audited.catch(() => undefined);
    if (!answer?.hasTunnels)
      return void (await tools.report(target, async (output) => write(target.name, await audited, output)));
    waiting.set(target, answer);
    tools.countAsDone(target);
  });
  const mismatches = await fleetAudit.tunnelMismatches();
  for (const target of targets) {
    const answer = waiting.get(target);
    if (!answer) continue;
    const findings = worstFindingsFirst([...answer.findings, ...(mismatches.get(target.name) ?? [])]);
    await tools.report(target, async (output) => write(target.name, { ...answer, findings }, output));
  }
}

export const audit: Work = async (invocation, host): Promise<Job> => {
  const { options } = invocation;
  const { from } = options;
  const kinds = parseKinds(options.kind);
  const isFleet = isForFleet(invocation);
  if (!isFleet && kinds?.includes("tunnel-mismatch"))
    throw new UsageError("tunnel-mismatch compares the two ends of a tunnel. Add --all or --tag.");
  const asking = { kinds, signal: host.signal, actor: host.actor };
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline, host);

  const write: Write = (name, answer, output) => {
    const earlier = baseline?.get(name);
    const findings = earlier ? withoutKnown(answer.findings, earlier) : answer.findings;
    const known = answer.findings.length - findings.length;
    Object.assign(output.json, { findings, ...(baseline && { known }) });
    const found =
      findings.length > 0
        ? `${counted(findings.length, earlier ? "new finding" : "finding")} in ${answer.from}.`
        : `Nothing ${earlier ? "new " : ""}was found in ${answer.from}.`;
    const lacking = baseline && !earlier ? ["The baseline has no audit of this firewall, so all is new."] : [];
    writeAnswer(output, { ...answer, warnings: [...answer.warnings, ...lacking] }, [
      known > 0 ? `${found} The baseline has ${known} more.` : found,
      ...listFindings(findings, "full" in options),
    ]);
    return findings.length > 0 ? "found" : undefined;
  };
  const auditOne = async (name: string, firewall: Firewall | undefined, output: Output): Promise<Verdict> =>
    write(name, await auditConfiguration(firewall, { ...asking, from }), output);

  if (isFleet && from === undefined) {
    const together: Together["together"] = (targets, tools) => {
      if (baseline)
        requireOneOf(
          targets.map(({ name }) => name),
          baseline,
        );
      if (!kinds || kinds.includes("tunnel-mismatch")) return auditWithTunnels(targets, tools, asking, write);
      return runOnFleet(({ name, firewall }, output) => auditOne(name, firewall, output), targets, tools);
    };
    return { together };
  }
  return onConfiguration(invocation, host, [from], (firewall, output) => {
    // A file does not say whose it is.
    const [only] = !firewall && baseline?.size === 1 ? baseline.keys() : [];
    const name = only ?? options.firewall ?? DEFAULT_FIREWALL;
    if (baseline) requireOneOf([name], baseline);
    return auditOne(name, firewall, output);
  });
};
