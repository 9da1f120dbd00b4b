import type { Settings } from "@pi-clavister/config";
import { lifecycleStep, type Prompt, type Reply } from "@pi-clavister/cos-cli-framing";

const DOUBTS: Record<NonNullable<Reply["doubt"]>, string> = {
  "ended-on-silence":
    "The reply had no closing line and ended on silence. Anything further comes with the next result.",
  "pages-missing": "The pager announced more pages than it showed, so this output may be incomplete.",
};

function commitReminder({ validationTimeoutMs }: Settings): string {
  const limit = `${validationTimeoutMs / 1000} s`;
  return `An activation is rolled back unless it is committed. Confirm with a read that the firewall still answers, then send commit within the validation timeout (${limit}).`;
}

/** What a reader must know about a reply beyond its text. Usually nothing. */
export function notesOn(command: string, reply: Reply, before: Prompt | undefined, settings: Settings): string[] {
  const notes = reply.doubt ? [DOUBTS[reply.doubt]] : [];
  if (reply.output.includes("\ufffd")) {
    notes.push(
      'Bytes that are not UTF-8 are shown as \ufffd. If this firewall uses Latin-1, set "encoding": "latin1".',
    );
  }
  if (before && before.name !== reply.prompt.name) notes.push(`The device is now named ${reply.prompt.name}.`);
  if (!reply.error && lifecycleStep(command) === "activate") notes.push(commitReminder(settings));
  return notes;
}
