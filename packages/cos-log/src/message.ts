// The firewall's own text: a category, and then fields, which are found by name.

import * as slot from "./layout.ts";
import { Layout, type Step } from "./layout.ts";

/** A `drop` or a `pass` is of one packet, without a connection. */
export type EventKind = "open" | "close" | "drop" | "pass";

/** Only the first counts: a later one stands in a value, such as a URL. */
export const MESSAGE_START: RegExp = /\b[A-Z][A-Z_\d]{1,30} ?: (?=[a-z]+=)/;
const FIELD = /(?<!\w)(\w+)=("[^"]*"?|[^ \t\r\n"\]),;|#\0]*)/g;
const EVENTS = new Map<string, EventKind>([
  ["conn_open", "open"],
  ["conn_open_natsat", "open"],
  ["conn_close", "close"],
  ["conn_close_natsat", "close"],
  ["ruleset_drop_packet", "drop"],
  ["ruleset_reject_packet", "drop"],
  ["ruleset_fwdfast", "pass"],
]);
/** A line about a connection has most of these after `conn`. */
const SLOTS = new Map<string, number>([
  ["rule", slot.RULE],
  ["satsrcrule", slot.SOURCE_SAT],
  ["satdestrule", slot.DESTINATION_SAT],
  ["recvif", slot.IN_INTERFACE],
  ["destif", slot.OUT_INTERFACE],
  ["srcip", slot.SOURCE],
  ["destip", slot.DESTINATION],
  ["newsrcip", slot.NEW_SOURCE],
  ["newdestip", slot.NEW_DESTINATION],
  ["ipproto", slot.PROTOCOL],
  ["destport", slot.PORT],
  ["srcport", slot.SOURCE_PORT],
  ["srcid", slot.SOURCE_PORT],
  ["icmptype", slot.ICMP_TYPE],
]);
/** The same in all lines of a kind, so that a line of another kind differs early. */
const FIXED = new Set(["prio", "id", "rev", "event", "action", "conn"]);

const DECISION = new RegExp(String.raw`\bevent\W{1,4}(?:${[...EVENTS.keys()].join("|")})\b`, "i");

/** For a line that could not be read: the rules that it names, or undefined if it tells of no decision. */
export function rulesInDecision(line: string): string[] | undefined {
  if (!DECISION.test(line)) return undefined;
  return Array.from(line.matchAll(/rule\W{1,4}([\p{L}\w.-]{1,80})/gu), ([, name = ""]) => name);
}

/** A line that lacks the fields which follow its last one was cut, perhaps in the middle of that value. */
function isCutAt(last: number, taken: Set<number>): boolean {
  if (last === slot.NEW_DESTINATION) return true;
  return !taken.has(slot.DESTINATION) || !taken.has(slot.SOURCE);
}

/** Undefined for an event that is no decision of the rules. */
export function learnMessage(message: string): Layout<EventKind> | undefined {
  if (!/^(?:CONN|RULE)\b/.test(message)) return undefined;
  const fields = [...message.matchAll(FIELD)];
  const event = fields.find(([, name]) => name === "event")?.[2] ?? "";
  const kind = EVENTS.get(event.replaceAll('"', "").toLowerCase());
  if (!kind) return undefined;
  const steps: Step[] = [];
  const taken = new Set<number>();
  let from = 0;
  for (const { 0: field, 1: name = "", index } of fields) {
    if (FIXED.has(name)) continue;
    const named = SLOTS.get(name.replace(/^conn/, "")) ?? slot.OTHER;
    // A field that comes again was made up by whoever wrote a value before it.
    const place = taken.has(named) ? slot.OTHER : named;
    taken.add(place);
    const isNumber = (place === slot.PORT || place === slot.SOURCE_PORT) && /=\d+$/.test(field);
    const isUnreadable = !isNumber && (place === slot.PORT || place === slot.SOURCE_PORT);
    steps.push({
      before: message.slice(from, index + name.length + 1),
      slot: isUnreadable ? slot.OTHER : place,
      value: isNumber ? "digits" : "word",
    });
    from = index + field.length;
  }
  const last = steps.at(-1);
  if (last && !message.slice(from).trim() && isCutAt(last.slot, taken)) last.slot = slot.OTHER;
  return new Layout([...steps, { before: `${message.slice(from)}\n`, slot: slot.OTHER, value: "nothing" }], kind);
}
