// Plans as a pull request's comment. All that comes from a configuration or a name stands in code, where nothing is markup.

import { describeChange } from "@pi-clavister/cos-model";
import type { Plan } from "../change/prepare.ts";
import { counted } from "../shorten.ts";
import { describeRisks, describeTraffic } from "./effects.ts";
import { describeBlockers, describeLimits, describeNotes, summariseChanges } from "./plan.ts";
import { describeReplays } from "./replay.ts";

/** GitHub takes 65,536 characters. The rest is for the closing line, and for a word of the caller's. */
const MAX_LENGTH = 64_000;
const MAX_LINE_LENGTH = 1000;
/** Room for a block's title, its fences, and the line that says what was cut. */
const FRAME_LENGTH = 150;
/** With less than this for each, later plans are left out. */
const MIN_PLAN_LENGTH = 4000;
const NAMES_SHOWN = 10;

/** One firewall's plan, or why it has none. */
export interface PlanOutcome {
  name: string;
  plan?: Plan;
  failure?: string;
  warnings?: string[];
}

interface Block {
  title: string;
  lines: string[];
  language?: string;
}

interface Section {
  names: string[];
  verdict: string;
  blocks: Block[];
  /** The lowest comes first. */
  rank: number;
}

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

function codeSpan(name: string): string {
  const text = name.replace(/\s/g, " ").slice(-100).toWellFormed();
  return `${fenceFor(text, 1)} ${text} ${fenceFor(text, 1)}`;
}

function lengthOf({ lines }: Block): number {
  const text = lines.join("\n");
  return FRAME_LENGTH + text.length + 2 * fenceFor(text, 0).length;
}

/** Equal shares, where what one does not need goes to the others. */
function shares(needs: number[], total: number): number[] {
  let left = total;
  for (const [at, need] of needs.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (needs.length - at));
    if (need > share) return needs.map((each) => Math.min(each, share));
    left -= need;
  }
  return needs;
}

function formatBlock({ title, lines, language = "text" }: Block, room: number): string {
  const shown: string[] = [];
  let [length, fence] = [FRAME_LENGTH - 1, ""];
  for (const line of lines) {
    const own = fenceFor(line, 0);
    length += line.length + 1;
    if (length + 2 * Math.max(own.length, fence.length) > room) break;
    if (own.length > fence.length) fence = own;
    shown.push(line);
  }
  fence = fence.padEnd(3, "`");
  const more = lines.length - shown.length;
  const cut = more > 0 ? [`${counted(more, "more line")} did not fit. \`plan --full\` shows them.`] : [];
  return [`### ${title}`, [fence + language, ...shown, fence].join("\n"), ...cut].join("\n\n");
}

function toLines(texts: string[]): string[] {
  return texts
    .flatMap((text) => text.split(/\r\n?|\n/))
    .map((line) =>
      line.length > MAX_LINE_LENGTH
        ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}… and ${line.length - MAX_LINE_LENGTH} more characters`
        : line,
    );
}

function sectionOf({ name, plan, failure = "", warnings = [] }: PlanOutcome): Section {
  const section = (verdict: string, rank: number, blocks: Block[]): Section => ({
    names: [name],
    verdict,
    rank,
    blocks: blocks.map((block) => ({ ...block, lines: toLines(block.lines) })).filter(({ lines }) => lines.length > 0),
  });
  if (!plan) return section("Could not be planned.", 0, [{ title: "Blockers", lines: [failure] }]);
  const { changes, blockers } = plan;
  const [summary, ...traffic] = describeTraffic(plan, true);
  const verdict = changes.length > 0 ? `${summariseChanges(changes)}.` : "Nothing would change.";
  const lines = traffic.length > 0 ? traffic.map((line) => line.slice(2)) : [summary ?? ""];
  return section(
    blockers.length > 0 ? `**Blocked.** ${verdict}` : verdict,
    blockers.length > 0 ? 0 : changes.length > 0 ? 1 : 2,
    [
      { title: "Traffic", lines: changes.length > 0 ? lines : [] },
      { title: "Risks", lines: [...describeRisks(plan, true), ...describeLimits(plan, true)] },
      { title: "Blockers", lines: describeBlockers(blockers, true, []) },
      { title: "Changes", lines: changes.map(describeChange), language: "diff" },
      { title: "Notes", lines: [...describeNotes(plan), ...warnings] },
    ],
  );
}

function headOf({ names, verdict }: Section): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return `## Plan for ${names.slice(0, NAMES_SHOWN).map(codeSpan).join(", ")}${more}\n\n${verdict}`;
}

function needOf(section: Section): number {
  return section.blocks.reduce((sum, block) => sum + lengthOf(block), headOf(section).length + 2);
}

function formatSection(section: Section, room: number): string {
  const head = headOf(section);
  const rooms = shares(section.blocks.map(lengthOf), room - head.length - 2);
  return [head, ...section.blocks.map((block, at) => formatBlock(block, rooms[at] ?? 0))].join("\n\n");
}

/** Firewalls with the same plan share a section, and those that are blocked come first. */
export function formatMarkdown(outcomes: PlanOutcome[]): string {
  const alike = Map.groupBy(
    outcomes.map((outcome) => ({ ...sectionOf(outcome), name: outcome.name, replay: outcome.plan?.replay })),
    ({ verdict, blocks }) => JSON.stringify([verdict, blocks]),
  );
  const sections = [...alike.values()]
    .map((each): Section => {
      const first = each[0] as Section;
      const lines = toLines(describeReplays(each, true));
      const blocks = lines.length > 0 ? first.blocks.toSpliced(1, 0, { title: "Replay", lines }) : first.blocks;
      return { ...first, blocks, names: each.map(({ name }) => name) };
    })
    .sort((a, b) => a.rank - b.rank);
  let least = 0;
  const shown = sections.filter((section) => {
    least += Math.min(needOf(section), MIN_PLAN_LENGTH + headOf(section).length);
    return least <= MAX_LENGTH;
  });
  const rooms = shares(shown.map(needOf), MAX_LENGTH);
  const leftOut = sections.slice(shown.length).flatMap(({ names, rank }) => names.map(() => rank));
  const blocked = leftOut.filter((rank) => rank === 0).length;
  const closing = `**${counted(leftOut.length, "more firewall")} did not fit, ${blocked} of them blocked.** \`plan --full\` shows them.`;
  return [
    ...shown.map((section, at) => formatSection(section, rooms[at] ?? 0)),
    ...(leftOut.length > 0 ? [closing] : []),
  ].join("\n\n");
}
