import { findLookalike } from "./typography.ts";
import { HIDDEN, hideQuotedText } from "./words.ts";

const MAX_COMMAND_LENGTH = 2048;
/** The longest line that a session types. A group of some thousand members fits. */
export const MAX_SCRIPT_LINE_LENGTH = 131_072;
const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028\u2029]/;

/** Text that cannot be typed as one line. Nothing was written. The message never quotes the text. */
export class CommandLineError extends Error {
  override readonly name = "CommandLineError";
}

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Throws if the text holds a character that would act as a key, or that has no encoding. */
export function checkCharacters(text: string, subject: string): void {
  const control = CONTROL.exec(text);
  if (control) {
    throw new CommandLineError(
      `${subject} has a control character (${codeOf(control[0])}) at position ${control.index + 1}. Give one line, without tabs or line breaks.`,
    );
  }
  if (!text.isWellFormed()) throw new CommandLineError(`${subject} has half of a Unicode character. Type it again.`);
}

/** Returns the line without surrounding spaces, or throws if it is not one typeable line that means what it shows. */
export function checkLine(line: string, subject = "The command", maxLength: number = MAX_COMMAND_LENGTH): string {
  if (line.length > maxLength) {
    throw new CommandLineError(
      `${subject} has ${line.length} characters and the limit is ${maxLength}. Split it into shorter commands.`,
    );
  }
  checkCharacters(line, subject);
  const command = line.trim();
  if (!command) throw new CommandLineError(`${subject} is empty. Give one CLI command, such as "help".`);
  const bare = hideQuotedText(command);
  checkBareText(bare, subject, line.length - line.trimStart().length);
  // Text copied from a web page or a document often has no-break spaces between its words.
  return command.replace(/[^\S ]/g, (space, index: number) => (bare[index] === HIDDEN ? space : " "));
}

/** Look-alikes are named first, because a quote often stays open only since its closing one is curly. */
function checkBareText(bare: string, subject: string, indent: number): void {
  const lookalike = findLookalike(bare);
  if (lookalike) {
    const { name, character, index, fix } = lookalike;
    throw new CommandLineError(
      `${subject} has ${name} (${codeOf(character)}) at position ${indent + index + 1}, as text from a word processor or a web page often does. ${fix}. If it is meant, put the value in straight double quotes.`,
    );
  }
  const unclosed = bare.indexOf('"');
  if (unclosed < 0) return;
  throw new CommandLineError(
    `${subject} has a quote at position ${indent + unclosed + 1} that is not closed. Add the closing ". A quote within a quoted value is written \\".`,
  );
}
