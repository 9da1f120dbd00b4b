import { CommandLineError, checkLine } from "./line.ts";
import { quote, unquote } from "./quoting.ts";
import { splitWords } from "./words.ts";

/** Returns the CLI to its root context. */
export const RESET_COMMAND = "cc /";

function checkSteps(steps: string[][]): string[][] {
  if (steps.some(([type = "-"]) => type.startsWith("-"))) {
    throw new CommandLineError(
      'A step of the context is empty or an option. Write it like "OSPFProcess p1 > OSPFArea a1".',
    );
  }
  return steps;
}

/** The words of each step, as typed. */
function splitSteps(context: string): string[][] {
  if (["", "/"].includes(context.replaceAll(" ", ""))) return [];
  const steps: string[][] = [[]];
  for (const word of splitWords(checkLine(context, "The context"))) {
    if (word === ">") steps.push([]);
    else steps.at(-1)?.push(word);
  }
  return checkSteps(steps);
}

/** The `cc` commands that lead from the root to a context such as `OSPFProcess p1 > OSPFArea a1`. */
export function contextCommands(context: string): string[] {
  return splitSteps(context).map((words) => checkLine(`cc ${words.join(" ")}`, "The context"));
}

/** The unquoted words of each step, such as `[["OSPFProcess", "p1"], ["OSPFArea", "a1"]]`. The root has no steps. */
export function parseContext(context: string): string[][] {
  return splitSteps(context).map((words) => words.map(unquote));
}

/** The reverse of `parseContext`. The root is `/`. */
export function formatContext(steps: readonly (readonly string[])[]): string {
  const typed = checkSteps(steps.map((words) => words.map(quote)));
  return typed.map((words) => words.join(" ")).join(" > ") || "/";
}

/**
 * Whether the prompt shows the context that the command should have left it in. Only `cc` may change the context.
 * Nobody knows what a failed `cc` prints, so one counts as failed if the prompt stays or moves towards the root.
 */
export function endedInPlace(command: string, before: string, after: string): boolean {
  const [verb = "", target = "/"] = splitWords(command);
  if (verb.toLowerCase() !== "cc" || target.startsWith("-")) return after === before;
  if (target === "/") return after === "/";
  if (target === "..") return after !== before || before === "/";
  return after !== "/" && !`${before}/`.startsWith(`${after}/`);
}
