import {
  auditConfiguration,
  counted,
  FINDING_KINDS,
  type Finding,
  formatPath,
  shorten,
} from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Work } from "../host.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

/** The text is shortened to this, so that a reader or a model takes it in at once. */
const MAX_CHARACTERS = 3500;

function describe(finding: Finding): string {
  return `  ${formatPath(finding.path)}: ${finding.detail}`;
}

/** Each kind shows as many as fit, so that a long list of one kind cannot hide another. */
function listFindings(findings: Finding[], full: boolean): string[] {
  const groups = [...Map.groupBy(findings, ({ kind }) => kind)].map(([kind, found]) => ({
    title: `${kind} (${found.length}):`,
    lines: found.toSorted((a, b) => Number(!a.contradicted) - Number(!b.contradicted)).map(describe),
  }));
  const upTo = (length: number): string[] =>
    groups.flatMap(({ title, lines }) => [title, ...shorten(lines, { full, length })]);
  let length = 1;
  while (!full && length < findings.length && upTo(length + 1).join("\n").length <= MAX_CHARACTERS) length++;
  return upTo(length);
}

export const audit: Work = (invocation, host) => {
  const { from, kind, full } = invocation.options;
  const kinds = kind
    ?.toLowerCase()
    .split(",")
    .map((typed) => FINDING_KINDS.find((known) => known === typed.trim()));
  if (kinds?.includes(undefined)) throw new UsageError(`--kind takes one of: ${FINDING_KINDS.join(", ")}.`);
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const answer = await auditConfiguration(firewall, {
      from,
      kinds: kinds as Finding["kind"][],
      signal: host.signal,
      actor: host.actor,
    });
    const { findings } = answer;
    output.json.findings = findings;
    const lines = listFindings(findings, full !== undefined);
    writeAnswer(
      output,
      answer,
      findings.length > 0
        ? [`${counted(findings.length, "finding")} in ${answer.from}.`, ...lines]
        : [`Nothing was found in ${answer.from}.`],
    );
    return findings.length > 0 ? "found" : undefined;
  });
};
