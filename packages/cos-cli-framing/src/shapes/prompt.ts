import type { Tail } from "../terminal/screen.ts";

/** A prompt such as `fw1:/main>`. */
export interface Prompt {
  text: string;
  /** The device's name. */
  name: string;
  /** `/` at the root. It shows identifiers only, so two contexts can look the same. */
  context: string;
}

/** A prompt and the white space around it. The real prompt keeps its spacing, and one quoted in output may not. */
export interface ShownPrompt {
  prompt: Prompt;
  /** The indent, the spaces after it and the line ends below it. Only ever compared. */
  spacing: string;
}

const MAX_PROMPT_LENGTH = 1024;
// Neither a URL (`://`) nor an example command after a prompt (`> `) is a prompt.
const PROMPT = /^([^<>]+?):(\/(?!\/)(?:(?!> ).)*)>$/;
const LEADING_PROMPT = /^[^<>]{1,200}?:\/(?!\/).{0,800}?>/;

export function parsePrompt(line: string): Prompt | undefined {
  if (!line.endsWith(">") || line.length > MAX_PROMPT_LENGTH) return undefined;
  const [text, name, context] = PROMPT.exec(line.trimStart()) ?? [];
  return text && name && context ? { text, name, context } : undefined;
}

/** Whether the name is one plain word. If not, the line may be other text that runs straight into a prompt. */
export function hasPlainName({ name }: Prompt): boolean {
  return /^[\w.()+-]+$/.test(name);
}

export function promptAt(tail: Tail): ShownPrompt | undefined {
  const prompt = parsePrompt(tail.text);
  const indent = tail.text.length - (prompt?.text.length ?? 0);
  return prompt && { prompt, spacing: `${indent} ${tail.padding} ${tail.linesBelow}` };
}

/** What follows a prompt of any name at the start of the line, if there is one. */
export function afterAnyPrompt(line: string): string | undefined {
  const prefix = LEADING_PROMPT.exec(line)?.[0];
  return prefix === undefined ? undefined : line.slice(prefix.length);
}

/** What follows this very prompt at the start of the line, if it is there. */
export function afterPrompt(line: string, prompt: Prompt): string | undefined {
  const text = line.trimStart();
  return text.startsWith(prompt.text) ? text.slice(prompt.text.length).trimStart() : undefined;
}
