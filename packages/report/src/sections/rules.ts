import { counted, type Resolved, type ReviewedRule } from "@pi-clavister/cos-client";
import type { Anchors } from "../anchors.ts";
import type { Reviewed } from "../chapter.ts";
import { badge, type Content, detail, html, type Row, table } from "../markup.ts";
import { describeNoHit, figure, itemsOf, split, tellsMore } from "../words.ts";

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
    const members = split(resolved.through);
    if (isLong || members.length > 0) groups.push({ id, cells: [resolved.name, members.join(", "), items.join(", ")] });
    const more = (text: string): Content => html`<a class="more" href="#${id}">${text}</a>`;
    const values = isLong
      ? [`${items.slice(0, MOST_ITEMS / 2).join(", ")} `, more(`and ${figure(items.length - MOST_ITEMS / 2)} more`)]
      : items.join(", ") || "nothing";
    const shown = members.length > 0 ? more(resolved.name) : resolved.name;
    const text =
      kind === "interface"
        ? html`<i>${shown}${tellsMore(resolved) && [" (", values, ")"]}</i>`
        : html`${shown}${tellsMore(resolved) && detail(values)}`;
    described.set(key, text);
    return text;
  };
  const rowOf = (rule: ReviewedRule): Row => {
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
        [describe(rule.sourceInterface, "interface"), " ", describe(rule.source, "address")],
        [describe(rule.destinationInterface, "interface"), " ", describe(rule.destination, "address")],
        describe(rule.service, "service"),
        ...(usage ? [hitsOf(rule)] : []),
      ],
    };
  };
  const headers = ["Rule", "Action", "From", "To", "Service", ...(usage ? ["Hits"] : [])];
  const tables = [...Map.groupBy(all, ({ ruleSet }) => ruleSet)].map(([ruleSet, own]) =>
    ruleSet === "main"
      ? table("rules", "Rules", headers, own.map(rowOf))
      : [
          html`<p>The rule set <b>${ruleSet}</b> sees only what a Goto rule sends to it.</p>`,
          table("rules", `Rules of ${ruleSet}`, headers, own.map(rowOf)),
        ],
  );
  return html`<div class="searchable"><p>The first rule that matches decides, but a SAT rule only translates for a later one.
What no rule matches is dropped.</p>
<div class="search" role="search" aria-label="Rules of ${name}" hidden><label>Search by name or address <input type="search" autocomplete="off" spellcheck="false"></label>
<output data-all="${counted(all.length, "rule")}"></output>
<small>An address finds the rules whose networks and groups hold it, apart from those for every address.</small></div>
${tables}</div>
${groups.length > 0 && html`<p>The groups, in full:</p>`}${table("groups", "Groups", ["Group", "Members", "Holds"], groups)}`;
}
