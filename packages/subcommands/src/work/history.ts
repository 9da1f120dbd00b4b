import type { CallOptions, Change, ListedVersion } from "@pi-clavister/cos-client";
import {
  describeChange,
  describeEffects,
  type Firewall,
  findFlips,
  formatPath,
  localTime,
  parseTraffic,
  readHistory,
  readVersion,
  shorten,
} from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Output, Visit, Work } from "../host.ts";
import { parsed } from "./flows.ts";
import { parseSince } from "./times.ts";
import { trafficFields } from "./traffic-fields.ts";

const MOST_LINES = 20;
const MOST_CAUSES = 3;
const LONGEST_SUMMARY = 200;

/** Such as `printers lost printer1`. */
function describeBriefly(change: Change): string {
  const { kind, path, name, properties } = change;
  if (kind !== "changed") return `${formatPath(path)} was ${kind}`;
  const [members] = properties;
  if (properties.length > 1 || members?.name !== "Members")
    return describeChange(change).slice(2).replace(/\n\s*/, ": ").replace(/\n\s*/g, ", ");
  const [old, current] = [members.from, members.to].map((list) => new Set(list?.split(","))) as [
    Set<string>,
    Set<string>,
  ];
  const parts = [
    ["lost", old.difference(current)],
    ["gained", current.difference(old)],
  ] as const;
  return `${name} ${parts.flatMap(([verb, items]) => (items.size > 0 ? `${verb} ${[...items].join(", ")}` : [])).join(" and ")}`;
}

function describeSome(changes: Change[]): string {
  const more = changes.length - MOST_CAUSES;
  return changes.slice(0, MOST_CAUSES).map(describeBriefly).join("; ") + (more > 0 ? `; and ${more} more` : "");
}

function summaryOf({ counts, traffic, changes, uncertain }: ListedVersion): string {
  const amounts = Object.entries(counts)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(", ");
  if (!amounts) return uncertain ? "not known" : "no difference can be seen";
  const more = traffic && traffic.lines > 1 ? `, and ${traffic.lines - 1} more` : "";
  return `${amounts}: ${traffic?.first ? traffic.first + more : describeSome(changes)}`;
}

function formatLines<Row extends ListedVersion>(rows: Row[], describe: (row: Row) => string, full: boolean): string[] {
  const shown = full ? rows : rows.slice(0, MOST_LINES + 1);
  const widthOf = (text: (row: Row) => unknown): number => Math.max(...shown.map((row) => String(text(row)).length));
  const [numbers, names] = [widthOf(({ number }) => number), widthOf(({ by }) => by)];
  const lines = rows.map((row) => {
    const { number, time, by, message, uncertain, saves, others } = row;
    const text = describe(row);
    const marks = [
      message && JSON.stringify(message),
      saves && `${saves} saves`,
      others && "with others' edits",
      uncertain && "uncertain",
    ].filter(Boolean);
    const summary = full || text.length <= LONGEST_SUMMARY ? text : `${text.slice(0, LONGEST_SUMMARY).toWellFormed()}…`;
    const line = `${String(number).padStart(numbers)}  ${localTime(time)}  ${by.padEnd(names)}  ${summary}${marks.length > 0 ? ` [${marks.join(", ")}]` : ""}`;
    return line.replaceAll("\n", " ");
  });
  return shorten(lines, { full, length: MOST_LINES });
}

async function showOne(
  firewall: Firewall,
  number: number,
  asking: CallOptions,
  output: Output,
  full: boolean,
): Promise<void> {
  const { version, effects } = await readVersion(firewall, number, asking);
  const { time, by, how, message, uncertain, saves, changes } = version;
  output.json.versions = [{ ...version, ...trafficFields(effects) }];
  const lines = [
    `Version ${number}, ${localTime(time)}, by ${by}${how === "elsewhere" ? ", made elsewhere" : `, with ${how}`}.`,
    ...(message ? [`Message: ${message}`] : []),
    ...(saves ? [`It holds ${saves} saves, and only the last is known to be theirs.`] : []),
    ...(version.others
      ? [`Not this computer's, by its log: ${shorten(version.others, { full, length: 10 }).join(", ")}`]
      : []),
    ...(uncertain ? [`Uncertain: ${uncertain}`] : []),
    ...shorten(changes.map(describeChange), { full }),
    ...(effects ? describeEffects(effects, full) : []),
  ];
  output.write({ output: lines.join("\n") });
}

export function parseVersion(text: string): number | undefined {
  return /^@?\d{1,9}$/.test(text) ? Number(text.replace("@", "")) : undefined;
}

export const history: Work = ({ operands: [operand], options }, { signal, actor }): Visit => {
  const since = options.since === undefined ? undefined : parseSince(options.since);
  const flow = options.flow === undefined ? undefined : parsed(() => parseTraffic(options.flow ?? ""));
  const number = operand === undefined ? undefined : parseVersion(operand);
  if ((flow && operand !== undefined) || (since && number !== undefined))
    throw new UsageError(
      'give a number, a name, or --flow with its three words in quotes, as in --flow "10.0.0.5 printer1 tcp/9100".',
    );
  const full = "full" in options;
  const asking = { signal, actor, since };
  const unseen = "What was changed elsewhere since the last backup or commit is not on record yet: diff shows it.";

  return async ({ firewall }, output): Promise<undefined> => {
    if (number !== undefined) return void (await showOne(firewall, number, asking, output, full));
    if (flow) {
      const { flips, unread, verdict = null } = await findFlips(firewall, flow, asking);
      Object.assign(output.json, { versions: flips, verdict, unread });
      const lines = formatLines(flips, ({ from, to, causes }) => `${from} → ${to}: ${describeSome(causes)}`, full);
      const notes = [
        ...(unread.length > 0 ? [`These versions could not be judged: ${unread.join(", ")}.`] : []),
        unseen,
      ];
      const last = verdict
        ? `By the newest configuration on record, it is now: ${verdict}.`
        : "No configuration is on record yet.";
      return void output.write({
        output: [...(lines.length > 0 ? lines : ["No version that could be judged changed its verdict."]), last].join(
          "\n",
        ),
        notes,
      });
    }
    const withTraffic = operand !== undefined ? 0 : full ? Number.POSITIVE_INFINITY : MOST_LINES + 1;
    const { versions } = await readHistory(firewall, { ...asking, name: operand, withTraffic });
    output.json.versions = versions;
    const lines = formatLines(
      versions,
      operand === undefined ? summaryOf : ({ changes }) => describeSome(changes),
      full,
    );
    output.write(
      lines.length > 0 ? { output: lines.join("\n") } : { output: "No such change is on record.", notes: [unseen] },
    );
    return undefined;
  };
};
