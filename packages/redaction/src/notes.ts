import { scanWords } from "@pi-clavister/cos-cli-framing/syntax";
import { REDACTED } from "./text.ts";

/** Whether the property holds free text for people. */
export function isNoteName(property: string): boolean {
  return /^(?:comments?|commentgroup|description)$/i.test(property);
}

/** It has a word of eight or more characters that is no plain word, or one that announces a key. */
function mayRepeatKey(note: string): boolean {
  const isOdd = (word: string): boolean => word.length >= 8 && !/^\p{L}\p{Ll}{0,13}[.,:;]?$/u.test(word);
  return /key|psk|pass|pw|secret/i.test(note) || note.split(/[\s"]+/).some(isOdd);
}

/** Masks each note that may repeat a key which is not known yet, for a record that is kept. */
export function maskNotes(command: string): string {
  const notes: { start: number; end: number }[] = [];
  let open: (typeof notes)[number] | undefined;
  for (const { kind, name = "", value, end } of scanWords(command)) {
    // A note without quotes runs on as plain words.
    if (open && kind === "plain") open.end = end;
    else {
      open = kind === "property" && isNoteName(name) && value ? { start: value.start, end } : undefined;
      if (open) notes.push(open);
    }
  }
  return notes.reduceRight(
    (text, { start, end }) =>
      mayRepeatKey(command.slice(start, end)) ? text.slice(0, start) + REDACTED + text.slice(end) : text,
    command,
  );
}
