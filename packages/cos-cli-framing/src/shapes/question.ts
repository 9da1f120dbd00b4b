import type { Tail } from "../terminal/screen.ts";

const MAX_QUESTION_LENGTH = 512;
const CHOICE = /\by(?:es)?\]? ?(?:\/|\||or) ?\[?no?\b[^a-z]*(?:\[\w+\]\W*)?$|\bno? ?\/ ?y(?:es)?\W*$|\[confirm\]\W*$/i;
const KEY_REQUEST = /^\W*(?:press|hit) (?:any key|a key|\W?(?:enter|return|space))\b|\bpress any key\b/i;
const INPUT_REQUEST =
  /\?$|\b(?:password|passphrase|passcode|code|login|user ?name|enter|type|confirm|choice|select)\b[^:]*:$/i;

/** Whether a line plainly asks for a key or a choice, such as `(y/n)` or `Press any key`. */
export function isClearQuestion(line: string): boolean {
  return line.length <= MAX_QUESTION_LENGTH && (CHOICE.test(line) || KEY_REQUEST.test(line));
}

/** Whether the device waits for an answer. `Password:` is only `likely`, since it may be half a line of output. */
export function questionAt({ text, linesBelow, interrupted }: Tail): "clear" | "likely" | undefined {
  const isOpen = linesBelow === 0 || interrupted;
  if (isClearQuestion(text)) return isOpen ? "clear" : "likely";
  return isOpen && text.length <= MAX_QUESTION_LENGTH && INPUT_REQUEST.test(text) ? "likely" : undefined;
}
