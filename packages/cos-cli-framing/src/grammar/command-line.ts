const MAX_COMMAND_LENGTH = 2048;

/** Returns the CLI to its root context. */
export const RESET_COMMAND = "cc /";

const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028\u2029]/;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const QUOTED_OR_SPACE = new RegExp(`${QUOTED.source}|[^\\S ]`, "g");
const WORD = /(?:"(?:[^"\\]|\\.)*"|\S)+/g;

/** Text that cannot be typed as one line. Nothing was written. The message never quotes the text. */
export class CommandLineError extends Error {
  override readonly name = "CommandLineError";
}

/** Returns the line without surrounding spaces, or throws if it is not one typeable line. */
export function checkLine(line: string, subject = "The command"): string {
  if (line.length > MAX_COMMAND_LENGTH) {
    throw new CommandLineError(
      `${subject} has ${line.length} characters and the limit is ${MAX_COMMAND_LENGTH}. Split it into shorter commands.`,
    );
  }
  const control = CONTROL.exec(line);
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new CommandLineError(
      `${subject} has a control character (U+${code}) at position ${control.index + 1}. Give one line, without tabs or line breaks.`,
    );
  }
  if (!line.isWellFormed()) throw new CommandLineError(`${subject} has half of a Unicode character. Type it again.`);
  if (!line.trim()) throw new CommandLineError(`${subject} is empty. Give one CLI command, such as "help".`);
  // Text copied from a web page or a document often has no-break spaces between its words.
  return line.trim().replace(QUOTED_OR_SPACE, (match) => (match.startsWith('"') ? match : " "));
}

/** The words of a line, as typed. Spaces inside double quotes do not separate words. */
export function splitWords(line: string): string[] {
  return line.match(WORD) ?? [];
}

/** A `?` outside quotes may act as a help key the moment it is typed. */
export function hasBareQuestionMark(line: string): boolean {
  return line.includes("?") && line.replace(QUOTED, "").includes("?");
}

/** The `cc` commands that lead from the root to a context such as `OSPFProcess p1 > OSPFArea a1`. */
export function contextCommands(context: string): string[] {
  if (/^ *\/? *$/.test(context)) return [];
  const steps: string[][] = [[]];
  for (const word of splitWords(checkLine(context, "The context"))) {
    if (word === ">") steps.push([]);
    else steps.at(-1)?.push(word);
  }
  if (steps.some(([type = "-"]) => type.startsWith("-"))) {
    throw new CommandLineError(
      'A step of the context is empty or an option. Write it like "OSPFProcess p1 > OSPFArea a1".',
    );
  }
  return steps.map((words) => checkLine(`cc ${words.join(" ")}`, "The context"));
}

/**
 * Whether the prompt's context went where the command should have taken it: nowhere, unless it is a `cc`.
 * The wording of a failed `cc` is unknown, but a prompt that stays put or falls back towards the root is plain.
 */
export function endedInPlace(command: string, before: string, after: string): boolean {
  const [verb = "", target = "/"] = splitWords(command);
  if (verb.toLowerCase() !== "cc" || target.startsWith("-")) return after === before;
  if (target === "/") return after === "/";
  if (target === "..") return after !== before || before === "/";
  return after !== "/" && !`${before}/`.startsWith(`${after}/`);
}
