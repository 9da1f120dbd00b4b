// Enough of the shell's syntax to see which programs a command line runs on which words. It runs and expands nothing.

/** `bare` text is open to `~` and globs. `output` stands for what a nested command prints. */
export type Part = { kind: "bare" | "quoted" | "variable"; text: string } | { kind: "output" };
export type Word = Part[];

/** The shell itself, or a subshell, whose `cd` ends with it. */
export interface Scope {
  parent?: Scope;
}

export interface ShellCommand {
  scope: Scope;
  words: Word[];
  /** The files after `<`. */
  inputs: Word[];
  /** The command that it is piped into. */
  next?: ShellCommand;
  /** Its output goes to a file, or becomes part of another command. */
  isCaptured: boolean;
}

const REDIRECTION = /(\d*|&)(<<<|<<-?|<>|<&|>&|>>|>\||<|>)(?!\()/y;
const SEPARATOR = /\|\||&&|\|&|[|&;\n()]/y;
const BLANKS_OR_COMMENT = /(?:[ \t\r]|\\\n)+|#.*/y;
const VARIABLE = /\$(?:(\w+|[@*#?$!])|\{([^}]*)\})/y;
const SUBSTITUTION = /[$<>]\(|`/y;
const SINGLE_QUOTED = /\$?'([^']*)'?/y;
const ESCAPED = /\\([\s\S]?)/y;
const ESCAPED_IN_QUOTES = /\\([$`"\\\n])/y;
const BARE = /[^\s|&;()<>'"\\$`]+|\$/y;
const IN_QUOTES = /[^"\\$`]+|[\\$]/y;
const REST_OF_LINE = /([^\n]*)\n?/y;

class Parser {
  /** A nested command comes before the one that it is part of. */
  readonly commands: ShellCommand[] = [];
  readonly #text: string;
  #at = 0;
  #scope: Scope = {};
  #hereDocumentEnds: string[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads commands up to `closer`, or to the end. */
  readList(closer?: string): void {
    const start = (): ShellCommand => ({ scope: this.#scope, words: [], inputs: [], isCaptured: closer !== undefined });
    const outer = this.#scope;
    const own: Scope = { parent: outer };
    this.#scope = own;
    let command = start();
    while (this.#at < this.#text.length) {
      if (this.#take(BLANKS_OR_COMMENT)) continue;
      if (this.#scope === own && this.#text[this.#at] === closer) {
        this.#at++;
        break;
      }
      if (this.#readRedirection(command, closer)) continue;
      const separator = this.#take(SEPARATOR)?.[0];
      if (separator === undefined) {
        const word = this.#readWord(closer);
        if (word.length > 0) command.words.push(word);
        else this.#at++;
        continue;
      }
      if (separator === "(") this.#scope = { parent: this.#scope };
      if (separator === ")" && this.#scope !== own) this.#scope = this.#scope.parent ?? own;
      if (separator === "\n") this.#skipHereDocuments();
      const isPipe = separator === "|" || separator === "|&";
      if (!isPipe && !command.isCaptured && command.words.length + command.inputs.length === 0) {
        command.scope = this.#scope;
        continue;
      }
      const next = start();
      if (isPipe) command.next = next;
      this.commands.push(command);
      command = next;
    }
    this.commands.push(command);
    this.#scope = outer;
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #readRedirection(command: ShellCommand, closer: string | undefined): boolean {
    const [, descriptor, operator] = this.#take(REDIRECTION) ?? [];
    if (!operator) return false;
    this.#take(BLANKS_OR_COMMENT);
    const target = this.#readWord(closer);
    if (operator === "<" || operator === "<>") command.inputs.push(target);
    else if (operator === "<<" || operator === "<<-")
      this.#hereDocumentEnds.push(target.map((part) => ("text" in part ? part.text : "")).join(""));
    else if (operator.startsWith(">") && descriptor !== "2") command.isCaptured = true;
    return true;
  }

  #skipHereDocuments(): void {
    for (const end of this.#hereDocumentEnds.splice(0)) {
      while (this.#at < this.#text.length && this.#take(REST_OF_LINE)?.[1]?.trim() !== end);
    }
  }

  #readWord(closer: string | undefined): Word {
    const word: Word = [];
    let inQuotes = false;
    while (this.#at < this.#text.length && (inQuotes || this.#text[this.#at] !== closer)) {
      if (this.#text[this.#at] === '"') {
        this.#at++;
        inQuotes = !inQuotes;
        word.push({ kind: "quoted", text: "" });
        continue;
      }
      const part = this.#readExpansion(inQuotes) ?? this.#readText(inQuotes);
      if (!part) break;
      word.push(part);
    }
    return word;
  }

  #readExpansion(inQuotes: boolean): Part | undefined {
    const variable = this.#take(VARIABLE);
    if (variable) return { kind: "variable", text: variable[1] ?? variable[2] ?? "" };
    if (inQuotes && /[<>]/.test(this.#text.charAt(this.#at))) return undefined;
    const opener = this.#take(SUBSTITUTION)?.[0];
    if (!opener) return undefined;
    this.readList(opener === "`" ? "`" : ")");
    return { kind: "output" };
  }

  #readText(inQuotes: boolean): Part | undefined {
    const escaped = this.#take(inQuotes ? ESCAPED_IN_QUOTES : ESCAPED)?.[1];
    if (escaped !== undefined) return { kind: "quoted", text: escaped === "\n" ? "" : escaped };
    const quoted = inQuotes ? this.#take(IN_QUOTES)?.[0] : this.#take(SINGLE_QUOTED)?.[1];
    if (quoted !== undefined) return { kind: "quoted", text: quoted };
    const bare = this.#take(BARE)?.[0];
    return bare === undefined ? undefined : { kind: "bare", text: bare };
  }
}

/** The simple commands in a command line. Text that the shell would refuse gives what could be read of it. */
export function parseShell(text: string): ShellCommand[] {
  const parser = new Parser(text);
  parser.readList();
  return parser.commands;
}
