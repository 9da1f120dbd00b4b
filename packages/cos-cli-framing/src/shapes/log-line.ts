import { parsePager } from "./pager.ts";
import { parsePrompt } from "./prompt.ts";
import { isClearQuestion } from "./question.ts";

const MAX_INTERRUPTED_LENGTH = 1024;
const HINT = /(?:LOG|IkeSnoop): |: prio=/;
const LOG = /(?:LOG|IkeSnoop): |(?:\[[\d :.-]{8,30}\] |\d[\d :.-]{7,29} )?(?:EFW: )?[A-Z_]{2,20}: prio=\w+ id=\d/;

/** Whether the device waits for a key after this text, and so may print a log line right behind it. */
export function awaitsKey(text: string): boolean {
  return (
    parsePrompt(text) !== undefined ||
    parsePager(text) !== undefined ||
    isClearQuestion(text) ||
    /\?$|password:$/i.test(text)
  );
}

/** Where text starts that has the shape of the firewall's own logging or snooping, or -1. */
export function findLogStart(line: string): number {
  const start = line.slice(0, MAX_INTERRUPTED_LENGTH);
  const at = HINT.test(start) ? start.search(LOG) : -1;
  return at <= 0 || awaitsKey(start.slice(0, at).trimEnd()) ? at : -1;
}
