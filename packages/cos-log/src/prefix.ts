// What stands before the firewall's own text: any mix of a priority, times, a host, a facility and a tag.

import { HOST, Layout, OTHER, REPEATS, type Step, YEAR } from "./layout.ts";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
/** A server that takes the first colon for the end of a tag puts a space behind it. */
const CLOCK = String.raw`(?<hour>\d\d): ?(?<minute>\d\d):(?<second>\d\d)`;
const DATED = String.raw`(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)[T \t,;]${CLOCK}`;
/** The firewall's own time, which its manual gives as UTC. */
const OWN = new RegExp(String.raw`\[${DATED}\]`, "dg");
const ISO = new RegExp(
  String.raw`${DATED}(?:[.,]\d+)?(?<zone>Z|(?<sign>[+-])(?<zoneHours>\d\d)(?::(?<zoneMinutes>\d\d)|(?<unparted>\d\d)))?`,
  "dg",
);
const BSD = new RegExp(String.raw`(?<name>${MONTHS.join("|")}) +(?<day>\d\d?) (?:(?<year>\d{4}) )?${CLOCK}`, "dg");
const TIME_PARTS = ["year", "month", "day", "hour", "minute", "second", "zoneHours", "zoneMinutes"];
const REPEATED = /message repeated (\d{1,9}) times: \[/d;
const NO_WORDS = [OWN, ISO, BSD, /<\d+>|\[[^[\]=]*=[^[\]]*\]/g, new RegExp(REPEATED, "g")];
const LEVEL = "emerg|emergency|alert|crit|critical|err|error|warn|warning|notice|info|debug";
/** Numbers, dates, a facility or a level, a transport, and the firewall's own tag. */
const NO_HOST = new RegExp(
  String.raw`^(?:(?!.*::)\.?[\d/:-]*|EFW(?:\[\d*)?:?|local\d|(?:\w+[.:])?(?:${LEVEL})|udp|tcp|syslog|[AP]M)$`,
  "i",
);
const WORD = /[^\s,;|="[\]()\0][^\s,;|="\]()\0]*/g;
const HOST_NAME = /^[\w.:/@%-]*\w$/;
/** RFC 5424 gives each field a place: the version, the time, the host, the program, two ids and data. */
const RFC_5424 = /(?:^|[\s>])1 \d{4}-\S+ (?<host>\S+) \S+ \S+ \S+ (?:-|(?:\[[^[\]]*\])+) /d;

/** How a prefix's numbers make a time. */
export interface Clock {
  /** From 1, where the month is a word. */
  month: number | undefined;
  /** The sign of the offset from UTC. Undefined if the zone is not named. */
  zone: -1 | 0 | 1 | undefined;
  /** The offset is one number, as in +0530. */
  isZoneUnparted: boolean;
}

type Span = [start: number, end: number];

function spanOf({ 0: word, index }: RegExpExecArray): Span {
  return [index, index + word.length];
}

/** Null for another program's line that only quotes a firewall, as a web server does with what its visitors send. */
function hostIn(prefix: string): Span | undefined | null {
  const header = RFC_5424.exec(prefix);
  const blank = ({ length }: string): string => " ".repeat(length);
  const blanked = NO_WORDS.reduce((text, each) => text.replace(each, blank), prefix.replace(RFC_5424, blank));
  const words = [...blanked.matchAll(WORD)].filter(([word]) => !NO_HOST.test(word));
  if (header && header.groups?.host !== "-") {
    // A relay's header may be followed by the firewall's own. More words are another program's text.
    const [inner, ...more] = words.filter(({ 0: word, index }) => index > header.index && HOST_NAME.test(word));
    if (more.length > 0) return null;
    return inner ? spanOf(inner) : header.indices?.groups?.host;
  }
  const tag = words.findIndex(([word], at) => at > 0 && /^[\w./-]+(?::|\[\d+)$/.test(word));
  if (tag >= 0 && tag < words.length - 1) return null;
  const host = words.slice(0, tag < 0 ? undefined : tag).findLast(([word]) => HOST_NAME.test(word));
  return host && spanOf(host);
}

/** Undefined if it holds no time, or is not a firewall's. */
export function learnPrefix(prefix: string): Layout<Clock> | undefined {
  const times = [OWN, ISO, BSD].map((form) => [...prefix.matchAll(form)].at(-1));
  const time = times.find(Boolean);
  const host = hostIn(prefix);
  if (!time?.groups || host === null) return undefined;
  const slots = new Map<number | undefined, number>([
    ...TIME_PARTS.map((part, at) => [time.indices?.groups?.[part]?.[0], YEAR + at] as const),
    [REPEATED.exec(prefix)?.indices?.[1]?.[0], REPEATS],
  ]);
  const digitsIn = (start: number, end: number): Span[] =>
    [...prefix.slice(start, end).matchAll(/\d+/g)].map(({ 0: digits, index }) => [
      start + index,
      start + index + digits.length,
    ]);
  const spans = host
    ? [...digitsIn(0, host[0]), host, ...digitsIn(host[1], prefix.length)]
    : digitsIn(0, prefix.length);
  const steps = spans.map((span, at): Step => {
    const before = prefix.slice(spans[at - 1]?.[1] ?? 0, span[0]);
    if (span !== host) return { before, slot: slots.get(span[0]) ?? OTHER, value: "digits" };
    return { before, slot: HOST, value: "word" };
  });
  const { name, zone, sign, unparted } = time.groups;
  return new Layout([...steps, { before: prefix.slice(spans.at(-1)?.[1]), slot: OTHER, value: "nothing" }], {
    month: name === undefined ? undefined : MONTHS.indexOf(name) + 1,
    zone: time === times[0] || zone === "Z" ? 0 : sign === undefined ? undefined : sign === "-" ? -1 : 1,
    isZoneUnparted: unparted !== undefined,
  });
}
