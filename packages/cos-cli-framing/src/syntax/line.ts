import { splitWords } from "./words.ts";

const MAX_COMMAND_LENGTH = 2048;
const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028\u2029]/;

/** Text that cannot be typed as one line. Nothing was written. The message never quotes the text. */
export class CommandLineError extends Error {
  override readonly name = "CommandLineError";
}

/** Throws if the text holds a character that would act as a key, or that has no encoding. */
export function checkCharacters(text: string, subject: string): void {
  const control = CONTROL.exec(text);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new CommandLineError(
      `${subject} has a control character (U+${code}) at position ${control.index + 1}. Give one line, without tabs or line breaks.`,
    );
  }
  if (!text.isWellFormed()) throw new CommandLineError(`${subject} has half of a Unicode character. Type it again.`);
}

/** Returns the line without surrounding spaces, or throws if it is not one typeable line. */
export function checkLine(line: string, subject = "The command"): string {
  if (line.length > MAX_COMMAND_LENGTH) {
    throw new CommandLineError(
      `${subject} has ${line.length} characters and the limit is ${MAX_COMMAND_LENGTH}. Split it into shorter commands.`,
    );
  }
  checkCharacters(line, subject);
  if (!line.trim()) throw new CommandLineError(`${subject} is empty. Give one CLI command, such as "help".`);
  return withPlainSpaces(line.trim());
}

/** Text copied from a web page or a document often has no-break spaces between its words. */
function withPlainSpaces(line: string): string {
  let plain = "";
  for (const word of splitWords(line)) plain = plain.padEnd(line.indexOf(word, plain.length)) + word;
  return plain;
}
