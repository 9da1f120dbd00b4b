import { scanWords } from "@pi-clavister/cos-cli-framing/syntax";
import { REDACTED } from "./text.ts";

/** Whether the property holds free text for people. */
export function isNoteName(property: string): boolean {
  return /^(?:comments?|commentgroup|description)$/i.test(property);
}

/** Masks the free text of a command whole, for a record that is kept: it may repeat a key that is not known yet. */
export function maskNotes(command: string): string {
  let [masked, copied, isInNote] = ["", 0, false];
  for (const { kind, name = "", value, end } of scanWords(command)) {
    // A note without quotes runs on as plain words.
    if (isInNote && kind === "plain") {
      copied = end;
      continue;
    }
    isInNote = kind === "property" && isNoteName(name);
    if (!isInNote || !value || ["", '""'].includes(command.slice(value.start, value.end))) continue;
    masked += command.slice(copied, value.start) + REDACTED;
    copied = end;
  }
  return masked + command.slice(copied);
}
