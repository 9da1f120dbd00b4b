import { type Finding, formatPath, shorten } from "@pi-clavister/cos-client";

/** The text is shortened to this, so that a reader or a model takes it in at once. */
const MAX_CHARACTERS = 3500;

export const SEVERITIES: readonly Finding["severity"][] = ["high", "medium", "low"];

/** The title has the first one's fix. Another fix is said once, where it first applies. */
function describeGroup(found: Finding[]): { title: string; lines: string[] } {
  const sorted = found.toSorted((a, b) => Number(!a.contradicted) - Number(!b.contradicted));
  const { kind, severity, fix } = sorted[0] as Finding;
  const byFix = [...Map.groupBy(sorted, (finding) => finding.fix).values()];
  const lines = byFix.flatMap((alike, group) =>
    alike.map(({ path, detail, fix: own }, at) => {
      const line = `  ${formatPath(path)}: ${detail}`;
      return group > 0 && at === 0 ? `${line} Fix: ${own}` : line;
    }),
  );
  return { title: `${kind} (${found.length}): ${severity}. Fix: ${fix}`, lines };
}

/** Worst first. Each kind shows as many as fit, so that a long list of one kind cannot hide another. */
export function listFindings(findings: Finding[], full: boolean): string[] {
  const worstFirst = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const groups = [...Map.groupBy(worstFirst, ({ kind, severity }) => `${kind} ${severity}`).values()].map(
    describeGroup,
  );
  const upTo = (length: number): string[] =>
    groups.flatMap(({ title, lines }) => [title, ...shorten(lines, { full, length })]);
  let length = 1;
  while (!full && length < findings.length && upTo(length + 1).join("\n").length <= MAX_CHARACTERS) length++;
  return upTo(length);
}
