import { counted, type Finding, formatPath } from "@pi-clavister/cos-client";
import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { badge, type Content, html, table } from "../markup.ts";
import { figure, startOf, utc } from "../words.ts";

export const SEVERITIES: readonly Finding["severity"][] = ["high", "medium", "low"];
const MOST_SHOWN_AT_ONCE = 30;

export function countOf({ findings }: Reviewed, severity: Finding["severity"]): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

export function describeStanding({ standingRules }: Reviewed): string {
  const holding = standingRules.filter(({ status }) => status === "holds").length;
  return standingRules.length > 0 ? `${holding} of ${standingRules.length} hold` : "None given";
}

export function countChanges({ changes }: Reviewed): string {
  const start = startOf(changes);
  return start ? `${figure(changes.versions.length)} since ${start.slice(0, 10)}` : "No record";
}

function facts(review: Reviewed): Content {
  const { from, device, rules, internet, usage } = review;
  const { ConfigDate, ConfigUser, LocalCfgVersion } = device.saved;
  const off = rules.filter(({ state }) => state !== "enabled").length;
  const ways = new Set(internet.reach.map(({ path }) => JSON.stringify(path))).size;
  const saved = [ConfigDate, ConfigUser && `by ${ConfigUser}`, LocalCfgVersion && `as number ${LocalCfgVersion}`];
  const entries = {
    "Read from": [
      from,
      device.name && `device ${device.name}`,
      device.schemaVersion && `version ${device.schemaVersion}`,
    ]
      .filter(Boolean)
      .join(", "),
    "Last saved": saved.filter(Boolean).join(" "),
    Rules: `${figure(rules.length)}${off > 0 ? `, of which ${figure(off)} disabled or ended` : ""}`,
    "Ways in from the internet": `${internet.complete ? "" : "At least "}${figure(ways)}`,
    "Standing rules": describeStanding(review),
    Changes: countChanges(review),
    Log:
      usage &&
      `${utc(usage.period.from)} to ${utc(usage.period.to)}, with ${counted(usage.unused.length, "unused rule")}`,
  };
  return html`<dl>${Object.entries(entries).map(([term, value]) => value && html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>`;
}

export function summary(review: Reviewed, anchors: Anchors): Content {
  const tiles = SEVERITIES.map((severity) => {
    const count = countOf(review, severity);
    return html`<li class="${count > 0 ? severity : "none"}"><b>${figure(count)}</b> ${severity}</li>`;
  });
  const lists = SEVERITIES.map((severity) => {
    const found = review.findings.filter((finding) => finding.severity === severity);
    const rows = found.map(({ kind, path, detail, fix }) => ({
      cells: [kind, anchors.linkTo(path, formatPath(path)), detail, fix],
    }));
    return (
      found.length > 0 &&
      html`<details${found.length <= MOST_SHOWN_AT_ONCE && html` open`}><summary>${badge(severity)} ${counted(found.length, "finding")}</summary>
${table("findings", `Findings of ${severity} severity`, ["Kind", "Object", "Finding", "Fix"], rows)}</details>`
    );
  });
  return html`<div class="summary"><ul class="tiles" aria-label="Findings by severity">${tiles}</ul>${facts(review)}</div>
${review.findings.length > 0 ? lists : html`<p>The audit found nothing.</p>`}`;
}
