import { counted, type Resolved, type ReviewedRule } from "@pi-clavister/cos-client";
import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { badge, type Content, detail, html, type Row, table } from "../markup.ts";
import { describeNoHit, figure, itemsOf } from "../words.ts";

/** A longer group is written out once, below the rules. */
const MOST_ITEMS = 8;

function hitsOf(rule: ReviewedRule): Content {
  if (rule.last) return [figure(rule.hits ?? 0), detail(`last ${rule.last.slice(0, 10)}`)];
  return rule.notJudged ? detail(describeNoHit(rule)) : badge("medium", describeNoHit(rule));
}

export function rules({ rules: all, usage }: Reviewed, anchors: Anchors, name: string): Content {
  if (all.length === 0) return html`<p>The configuration has no rule.</p>`;
  const groups: Row[] = [];
  const described = new Map<string, Content>();
  const describe = (resolved: Resolved, kind: string): Content => {
    const key = `${kind} ${resolved.name}`;
    if (described.has(key)) return described.get(key);
    const items = itemsOf(resolved);
    const id = anchors.of(`g${groups.length + 1}`);
    const isLong = items.length > MOST_ITEMS;
    if (isLong) groups.push({ id, cells: [resolved.name, items.join(", ")] });
    const values = isLong
      ? html`${items.slice(0, MOST_ITEMS / 2).join(", ")} <a class="more" href="#${id}">and ${figure(items.length - MOST_ITEMS / 2)} more</a>`
      : items.join(", ") || "nothing";
    described.set(key, html`${resolved.name}${resolved.values !== resolved.name && detail(values)}`);
    return described.get(key);
  };
  const rows = all.map((rule): Row => {
    const { index, verdict, state, effects, dependsOn } = rule;
    const remarks = [
      ...effects,
      ...dependsOn.map((subject) => `depends on ${subject}`),
      ...(rule.isLogged ? [] : ["not logged"]),
    ];
    return {
      id: anchors.ofRule(index),
      ...(state !== "enabled" && { className: "off" }),
      cells: [
        html`${index} <b>${rule.name}</b>${detail(rule.comment)}`,
        [
          badge(state === "enabled" ? verdict : "other", rule.action || rule.type),
          state !== "enabled" && ` ${state}`,
          detail(remarks.join("; ")),
        ],
        html`<i>${rule.sourceInterface}</i> ${describe(rule.source, "address")}`,
        html`<i>${rule.destinationInterface}</i> ${describe(rule.destination, "address")}`,
        describe(rule.service, "service"),
        ...(usage ? [hitsOf(rule)] : []),
      ],
    };
  });
  const headers = ["Rule", "Action", "From", "To", "Service", ...(usage ? ["Hits"] : [])];
  return html`<div class="searchable"><p>The first rule that matches decides. What no rule matches is dropped.</p>
<div class="search" role="search" aria-label="Rules of ${name}" hidden><label>Search by name or address <input type="search" autocomplete="off" spellcheck="false"></label>
<output data-all="${counted(all.length, "rule")}"></output>
<small>An address finds the rules whose networks and groups hold it, apart from those for every address.</small></div>
${table("rules", "Rules", headers, rows)}</div>
${groups.length > 0 && html`<p>The long groups, in full:</p>`}${table("groups", "Long groups", ["Group", "Holds"], groups)}`;
}
