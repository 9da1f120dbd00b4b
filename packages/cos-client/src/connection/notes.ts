import type { Prompt, Reply } from "@pi-clavister/cos-cli-framing";

const DOUBTS: Record<NonNullable<Reply["doubt"]>, string> = {
  "ended-on-silence":
    "The reply had no closing line and ended on silence. Anything further comes with the next result.",
  "pages-missing": "The pager announced more pages than it showed, so this output may be incomplete.",
};

/** What a reader must know about a reply beyond its text. Usually nothing. */
export function notesOn(reply: Reply, before: Prompt): string[] {
  const notes = reply.doubt ? [DOUBTS[reply.doubt]] : [];
  if (reply.output.includes("\ufffd")) {
    notes.push(
      'Bytes that are not UTF-8 are shown as \ufffd. If this firewall uses Latin-1, set "encoding": "latin1".',
    );
  }
  if (before.name !== reply.prompt.name) notes.push(`The device is now named ${reply.prompt.name}.`);
  return notes;
}
