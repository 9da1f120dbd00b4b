export interface ScriptLine {
  /** From 1, as an editor counts. */
  number: number;
  command: string;
}

/** One command for each line. Blank lines and lines that start with `#` are left out. */
export function splitScript(text: string): ScriptLine[] {
  return text
    .split(/\r\n|\r|\n/)
    .map((line, index) => ({ number: index + 1, command: line.trim() }))
    .filter(({ command }) => command !== "" && !command.startsWith("#"));
}
